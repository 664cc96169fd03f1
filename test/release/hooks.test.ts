// Release 0.1.0 applied install and upgrade hooks as ordinary objects. What it installed counts as revision 1.
import { afterAll, expect } from "@jest/globals";
import { Channels } from "../support/channel.ts";
import { ROOT, chandler } from "../support/cli.ts";
import { app, charts, hook, hookJob } from "../support/hook-charts.ts";
import { Journal, end } from "../support/journal.ts";
import { longTest } from "../support/long.ts";
import { clusterRole, object, secret } from "../support/objects.ts";
import { Operator } from "../support/operator.ts";
import { until } from "../support/world.ts";
import { Cluster } from "./cluster.ts";
import { installedByRelease } from "./installed-by-release.ts";
import { buildRelease } from "./released.ts";

const [cluster, channels] = [new Cluster(), new Channels()];
const addon = { apiVersion: "addons.x-k8s.io/v1alpha1", kind: "Addon", namespace: "place", name: "main" };
let operator, journal;

afterAll(async () => {
  journal?.stop();
  await operator?.stop("SIGKILL");
  await cluster.stop();
  channels.remove();
});

longTest(
  "no hook runs at the takeover, and Helm's meaning begins with the next revision",
  async () => {
    const jobs = ["pre-install", "pre-upgrade", "post-upgrade", "pre-delete"].map((event) => hookJob(event, event));
    const login = hook(secret("login", { password: "{{ randAlphaNum 20 }}" }), "pre-install");
    const onlyAtInstall = `{{ if .Release.IsInstall }}\n${JSON.stringify(login)}\n{{ end }}`;
    const [files] = Object.values(charts([app(), ...jobs]));
    channels.add("hooked", "1.0.0", { ...files, "templates/login.yaml": onlyAtInstall });

    const root = await buildRelease();
    await cluster.start(root, { member: false });
    const rules = [{ apiGroups: ["batch"], resources: ["jobs"], verbs: ["*"] }];
    const metadata = { name: "jobs", labels: { "addons.x-k8s.io/aggregate-to-chandler": "true" } };
    await cluster.apply({ ...clusterRole("jobs", rules), metadata });
    journal = await Journal.start(cluster.client, [{ apiVersion: "batch/v1", kind: "Job" }], async (change) => {
      if (change.type === "ADDED") await end(cluster.client, change.object);
    });
    const made = () =>
      journal.in("place").flatMap(({ type, object }) => (type === "ADDED" ? object.metadata.name : []));
    const password = async () =>
      (await cluster.client.get({ apiVersion: "v1", kind: "Secret", namespace: "place", name: "login" }))?.data
        .password;

    const flags = ["--kubeconfig", cluster.kubeconfig, "--channel", channels.path];
    await installedByRelease(cluster, root, flags, addon, { package: "hooked", version: "1.0.0" });
    const first = await password();
    expect(atob(first)).toHaveLength(20);
    expect(made().sort()).toEqual(["post-upgrade", "pre-install", "pre-upgrade"]);

    await cluster.install(ROOT);
    const before = cluster.writes().length;
    operator = new Operator(flags);
    await operator.ready();
    const taken = await cluster.reaches(addon, "Healthy", ({ chartRelease }) => chartRelease);
    expect(taken.chartRelease).toMatchObject({ action: "Takeover", revision: 1, pending: [] });
    expect(cluster.writes().slice(before).join("\n")).not.toMatch(/place\/(jobs|deployments|secrets)/);

    const parameters = { changed: true };
    const changed = object(addon.apiVersion, addon.kind, addon.name, {
      metadata: { namespace: addon.namespace },
      spec: { package: "hooked", version: "1.0.0", parameters },
    });
    const diff = await chandler(["diff", "-f", "-", ...flags], { input: JSON.stringify(changed) });
    expect(diff.stdout + diff.stderr).toContain("Secret place/login leaves the addon, and is kept");

    await cluster.patch(addon, { spec: { parameters } });
    expect((await cluster.reaches(addon, "Healthy")).chartRelease).toMatchObject({ action: "Upgrade", revision: 2 });
    expect(await password()).toBe(first);
    await cluster.client.delete(addon);
    await until(async () => (await cluster.client.get(addon)) === undefined);
    await until(() => expect(made().slice(3)).toEqual(["pre-upgrade", "post-upgrade", "pre-delete"]));
  },
  600_000,
);
