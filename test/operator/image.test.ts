import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHash } from "node:crypto";
import { Daemon, NODE_VERSION } from "@chandler/testkit";
import { expect, test } from "@jest/globals";
import { execa } from "execa";
import { ROOT } from "../support/cli.ts";
import { longTest } from "../support/long.ts";
import { Publisher, useScratch } from "../support/publisher.ts";
import { startSshServer } from "../support/ssh.ts";
import { WebServer, certify } from "../support/web.ts";
import { useWorld } from "../support/world.ts";

const world = useWorld({ operator: false, extraRights: false });
const { folder: scratch, file, keep } = useScratch();

const cannotUnshare =
  spawnSync("unshare", [process.getuid() === 0 ? "-m" : "-rm", "true"]).status !== 0 && !process.env.CI;
if (cannotUnshare)
  console.warn("skipping the test of the image, which needs root or user namespaces; try: sudo hack/test --long image");

(cannotUnshare ? test.skip : longTest)(
  "the operator runs from the unpacked image, as its user, with a pod's account and nothing of the host's, and reads git over HTTPS and SSH",
  async () => {
    const [archive, layout, root] = ["image.tar", "layout", "root"].map((name) => join(world.plane.folder, name));
    await execa(process.execPath, ["--import", "tsx", "hack/image.ts", archive], { cwd: ROOT });
    for (const folder of [layout, root]) mkdirSync(folder);
    await execa("tar", ["-xf", archive, "-C", layout]);
    const blob = ({ digest, size }) => {
      const content = readFileSync(join(layout, "blobs", digest.replace(":", "/")));
      expect([`sha256:${createHash("sha256").update(content).digest("hex")}`, content.length]).toEqual([digest, size]);
      return content;
    };
    const manifest = JSON.parse(blob(JSON.parse(readFileSync(join(layout, "index.json"))).manifests[0]));
    for (const layer of manifest.layers) await execa("tar", ["-xzpf", "-", "-C", root], { input: blob(layer) });
    const { Entrypoint, Env, User } = JSON.parse(blob(manifest.config)).config;
    expect(User).toBe("65532:65532");

    // In a user namespace the operator is root, and ssh wants a name for its user.
    if (process.getuid() !== 0)
      writeFileSync(join(root, "etc/passwd"), "root:x:0:0::/tmp:/sbin/nologin\n", { flag: "a" });
    const account = join(root, "var/run/secrets/kubernetes.io/serviceaccount");
    mkdirSync(account, { recursive: true });
    writeFileSync(join(account, "token"), await world.token());
    writeFileSync(join(account, "ca.crt"), readFileSync(world.plane.certificateFile));
    // Only root can become the image's user; anyone else is root in a user namespace, and still has no permissions outside it.
    const [namespaces, user] = process.getuid() === 0 ? ["--mount", `--userspec=${User}`] : ["-rm", ""];
    const enter = `mount --rbind /dev "$0/dev" && mount --rbind /proc "$0/proc" && c=$(command -v chroot) && exec env -i $VARS "$c" ${user} "$0" "$@"`;
    const variables = [
      ...Env,
      "KUBERNETES_SERVICE_HOST=127.0.0.1",
      `KUBERNETES_SERVICE_PORT=${new URL(world.plane.server).port}`,
    ];
    const inImage = (...command) => [
      namespaces,
      "sh",
      "-c",
      `PATH="$PATH:/usr/sbin"; VARS='${variables.join(" ")}'; ${enter}`,
      root,
      ...command,
    ];

    for (const program of ["git", "helm", "kustomize"])
      expect((await execa("unshare", inImage(program, "version"))).stdout).toMatch(/\d+\.\d+/);
    expect((await execa("unshare", inImage("node", "--version"))).stdout).toBe(`v${NODE_VERSION}`);
    const flags = ["--leader-elect", "--metrics-bind-address=0", "--health-probe-bind-address=0"];

    // CoreDNS comes from the built-in channels, which count only once both of these have answered.
    const repository = keep(new Publisher()).release("1.0.0");
    repository.commit();
    const tls = certify(scratch);
    const [web, ssh] = [keep(await WebServer.start(repository.path, tls)), keep(await startSshServer(scratch))];
    web.authorization = `Basic ${btoa("ada:hush")}`;
    const secrets = {
      ca: readFileSync(tls.certificate),
      "ssh-key": readFileSync(ssh.user),
      "known-hosts": ssh.knownHosts(ssh.host),
    };
    for (const [name, content] of Object.entries(secrets)) {
      file(content, join(root, name));
      flags.push(`--channel-${name}=/${name}`);
    }
    flags.push(
      `--channel=git+https://ada:hush@${web.host}/.git`,
      `--channel=git+ssh://${ssh.login}:${ssh.port}${repository.path}`,
    );
    const operator = new Daemon(
      "unshare",
      inImage(...Entrypoint, "run", ...flags),
      join(world.plane.folder, "image.log"),
    );
    await operator.start();
    await (await world.create("CoreDNS", {}, { namespace: "kube-system" })).ready().finally(() => operator.stop());
  },
);
