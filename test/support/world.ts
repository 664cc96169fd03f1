import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { refOf } from "@chandler/object";
import { eventually, simulateRollouts } from "@chandler/testkit";
import { afterAll, beforeAll, expect } from "@jest/globals";
import { allKinds } from "../../packages/cli/src/chandler.ts";
import { Channels } from "./channel.ts";
import { clusterRole } from "./objects.ts";
import { Operator } from "./operator.ts";
import { BorrowedPlane } from "./pool/borrowed-plane.ts";

/** What the packages under test need beyond role.yaml, granted as a user would: by aggregation. */
const TEST_RIGHTS = Object.entries({
  "": ["namespaces"],
  apps: ["statefulsets"],
  batch: ["jobs"],
  autoscaling: ["horizontalpodautoscalers"],
  "apiextensions.k8s.io": ["customresourcedefinitions"],
  "apiregistration.k8s.io": ["apiservices"],
  "admissionregistration.k8s.io": ["validatingwebhookconfigurations"],
  "example.com": ["*"],
}).map(([group, resources]) => ({
  apiGroups: [group],
  resources,
  verbs: ["get", "list", "watch", "create", "patch", "delete"],
}));

/** One addon resource, and the waits that tests make on it. */
export class Handle {
  constructor(world, ref) {
    Object.assign(this, { world, ref, namespace: ref.namespace });
  }

  get = () => this.world.client.get(this.ref);
  update = (spec) => this.world.client.patch(this.ref, { spec }, { fieldManager: "test" });
  delete = () => this.world.client.delete(this.ref);
  retry = () =>
    this.world.client.patch(this.ref, {
      metadata: { annotations: { "addons.x-k8s.io/retry": this.world.unique("try") } },
    });
  gone = () => eventually(async () => expect((await this.get())?.status).toBeUndefined() ?? true);
  /** A live object in the addon's namespace, by a sample of it. */
  object = (sample) => this.world.get(sample, this.namespace);
  inventory = async () => (await this.get()).status.inventory.map(({ kind, name }) => `${kind}/${name}`);

  /** The status, once it speaks of the current generation and matches. */
  status(expected = {}, timeoutMs) {
    let mismatch;
    return eventually(async () => {
      const { status, metadata } = await this.get();
      // To word a mismatch costs more than the request.
      if (metadata.resourceVersion === mismatch?.at) throw mismatch.error;
      const [Ready, Reconciling, Stalled] = status.conditions ?? [];
      const view = {
        ...status,
        reason: Ready?.reason,
        message: Ready?.message,
        stalled: Stalled?.status === "True",
        reconciling: Reconciling?.status === "True",
      };
      try {
        expect(view).toMatchObject({ observedGeneration: metadata.generation, ...expected });
      } catch (error) {
        error.message += `\n\n${view.reason}: ${view.message}`;
        mismatch = { at: metadata.resourceVersion, error };
        throw error;
      }
      return view;
    }, timeoutMs);
  }

  ready = (version, timeoutMs) => this.status({ healthy: true, ...(version && { version }) }, timeoutMs);
  stalled = (reason) => this.status({ stalled: true, reconciling: false, healthy: false, reason });
  waiting = (reason) => this.status({ stalled: false, reconciling: true, healthy: false, reason });

  /** The first event with this reason. Events are sent in the background, after the status. */
  event = (reason) =>
    eventually(async () => {
      const events = await this.events();
      expect(events.map((each) => each.reason)).toContain(reason);
      return events.find((each) => each.reason === reason);
    });

  /** Those sent so far. */
  async events() {
    const events = await this.world.client.list({ apiVersion: "v1", kind: "Event", namespace: this.namespace });
    return events.filter(
      ({ involvedObject }) => involvedObject.name === this.ref.name && involvedObject.kind === this.ref.kind,
    );
  }
}

class World {
  operators = [];
  count = 0;
  stopping = new AbortController();

  async start({ operator = [], rollouts = true, extraRights = true, kubeVersion }) {
    this.channels = new Channels();
    this.plane = await BorrowedPlane.start({ kubeVersion });
    this.client = this.plane.client;
    if (extraRights) await this.grant("tests", TEST_RIGHTS);
    this.tokenFile = join(this.plane.folder, "operator-token");
    writeFileSync(this.tokenFile, await this.token());
    if (rollouts) simulateRollouts(this.client, this.stopping.signal);
    if (operator) await this.startOperator(operator).ready();
  }

  async stop() {
    this.stopping.abort();
    for (const operator of this.operators) await operator.stop("SIGKILL");
    await this.plane?.stop();
    this.channels.remove();
  }

  kubectl = (...args) => this.plane.kubectl(args);
  token = (...flags) => this.kubectl("-n", "chandler-system", "create", "token", "chandler", ...flags);

  /** Runs under the install's account, so with role.yaml's permissions. */
  startOperator(args = [], { server, env, user = { tokenFile: this.tokenFile } } = {}) {
    const own = ["--kubeconfig", this.plane.writeKubeconfig(user, server), "--channel-interval=1s"];
    this.operator = new Operator([...own, ...args, "--channel", this.channels.path], env);
    this.operators.push(this.operator);
    return this.operator;
  }

  async grant(name, rules) {
    const role = clusterRole(name, rules);
    await this.apply({ ...role, metadata: { name, labels: { "addons.x-k8s.io/aggregate-to-chandler": "true" } } });
    await eventually(
      async () =>
        expect((await this.get(clusterRole("chandler-extensions"))).rules).toEqual(expect.arrayContaining(rules)) ??
        true,
    );
  }

  unique = (prefix) => `${prefix}${++this.count}`;

  async namespace({ trusted = true } = {}) {
    const name = this.unique("space");
    await this.apply({
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name, labels: trusted ? { "addons.x-k8s.io/trusted": "true" } : {} },
    });
    return name;
  }

  apply = (object, fieldManager = "test") => this.client.apply(object, { fieldManager });
  ref = (sample, namespace) => ({ namespace, ...refOf(sample) });
  get = (sample, namespace) => this.client.get(this.ref(sample, namespace));
  patch = (sample, namespace, patch, options) =>
    this.client.patch(this.ref(sample, namespace), patch, { fieldManager: "test", ...options });
  gone = (sample, namespace) => eventually(async () => (await this.get(sample, namespace)) === undefined);

  /** Creates a resource, in a new trusted namespace unless one is given. */
  async create(kind, spec, { namespace, name = "main", labels, version } = {}) {
    const metadata = { name, namespace: namespace ?? (await this.namespace()), labels };
    const { group, apiVersion } = allKinds.find((each) => each.kind === kind);
    const resource = { apiVersion: version ? `${group}/${version}` : apiVersion, kind, metadata, spec };
    await this.apply(resource);
    return new Handle(this, refOf(resource));
  }

  /** Publishes a new package with these versions, and creates an Addon pinned to the first. */
  async install(versions, spec = {}, where = {}) {
    const name = this.unique("package");
    const all = Array.isArray(versions) ? { "1.0.0": versions } : versions;
    for (const [version, content] of Object.entries(all)) this.channels.add(name, version, content);
    return Object.assign(await this.create("Addon", { package: name, version: Object.keys(all)[0], ...spec }, where), {
      package: name,
    });
  }

  /** The operator's requests that could change something, dry runs too, as the audit log has them. */
  writes(since = 0) {
    const changing = this.plane
      .auditLog()
      .filter(({ verb, objectRef }) => !["get", "list", "watch"].includes(verb) && objectRef?.resource !== "leases");
    return changing.slice(since).map(({ verb, requestURI }) => `${verb} ${requestURI}`);
  }

  /** Settles once the operator has looked at every addon again. */
  async resync() {
    await this.operator.idle();
    const passes = await this.operator.metric("controller_runtime_reconcile_total");
    const addons = (await this.operator.metrics()).split(/^chandler_addon_ready/m).length - 1;
    this.operator.process.kill("SIGUSR2");
    await this.operator.idle(passes + addons);
  }
}

/** A control plane with the operator installed, for the tests of one file alone. */
export function useWorld(options = {}) {
  const world = new World();
  beforeAll(() => world.start(options));
  afterAll(() => world.stop());
  return world;
}

export { until } from "@chandler/testkit";
