// Each kubeconfig goes to real kubectl and to chandler's client, and a real API server says whom it sees.
import { existsSync, rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { KubeClient, connect, withoutCertificate } from "@chandler/kube";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";
import { longDescribe } from "../support/long.ts";
import { Bench } from "./bench.ts";
import { ACCOUNT, OTHERS, SELF_CONTAINED, TOLERATED, V1, afar, plugin, runOf } from "./rows.ts";

longDescribe("beside kubectl", () => {
  let b;
  beforeAll(() => (b = new Bench()).start());
  afterAll(() => b.stop());

  const fromSecret = (run) => b.ask("chandler", { ...run, args: [...run.args, "--secret"] });
  const connectTo = (fields) => connect({ kubeconfig: b.write("config", b.config(fields)) });
  const whoIs = async (connection) => {
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview", metadata: {} };
    return (await new KubeClient(connection).create(review)).status.userInfo.username;
  };

  async function compare(expected, run, ...others) {
    const theirs = await b.ask("kubectl", run);
    expect(theirs).toMatchObject({ user: typeof expected === "string" ? { username: expected } : undefined });
    for (const ask of [(run) => b.ask("chandler", run), ...others]) {
      const stderr = typeof expected === "string" ? "" : expect.stringMatching(expected);
      expect(await ask(run)).toEqual({ ...theirs, stderr });
    }
  }

  test.each(SELF_CONTAINED)("%s, in a file and in a Secret", (_, expected, make) =>
    compare(expected, runOf(b, make(b)), fromSecret),
  );

  test.each(OTHERS)("%s", (_, expected, make) => compare(expected, runOf(b, make(b))));

  test.each(TOLERATED)("only chandler takes %s", async (_, make) => {
    const run = runOf(b, make(b));
    expect((await b.ask("kubectl", run)).user).toBeUndefined();
    expect(await b.ask("chandler", run)).toMatchObject({ user: { username: "admin" } });
  });

  test.each([false, true])(
    "a plugin is told and shows the same, with provideClusterInfo %s",
    async (provideClusterInfo) => {
      const record = `echo "$KUBERNETES_EXEC_INFO" >${b.path("told")}; echo 'Enter the code ABCD' >&2`;
      const user = plugin(b, { token: b.accountToken }, { provideClusterInfo }, record);
      const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "us", tries: 2 } }];
      const run = runOf(b, { user, cluster: { extensions, "tls-server-name": "127.0.0.1", "proxy-url": b.proxy.url } });
      const theirs = [await b.ask("kubectl", run), JSON.parse(b.read("told"))];
      rmSync(b.path("told"));
      expect([await b.ask("chandler", run), JSON.parse(b.read("told"))]).toEqual(theirs);
      expect(theirs).toMatchObject([{ stderr: "Enter the code ABCD" }, { apiVersion: V1 }]);
    },
  );

  test.each([
    ["Never", "false "],
    ["IfAvailable", "true typed"],
    ["Always", "true typed"],
  ])("in a terminal, a plugin with interactiveMode %s sees: %s", async (interactiveMode, seen) => {
    const record = `read line; echo "$(echo "$KUBERNETES_EXEC_INFO" | grep -oE 'true|false') $line" >${b.path("told")}`;
    const run = runOf(b, { user: plugin(b, { token: b.accountToken }, { interactiveMode }, record) });
    for (const client of ["kubectl", "chandler"]) {
      rmSync(b.path("told"), { force: true });
      const { user } = await b.ask(client, { ...run, terminal: "typed\n" });
      expect([client, user?.username, b.read("told")]).toEqual([client, ACCOUNT, `${seen}\n`]);
    }
  });

  test("an expired id-token is refreshed once, and the other client finds the new one in the file", async () => {
    const grants = [];
    b.web.intercept = (request, response) => {
      const tokens = { access_token: "x", token_type: "Bearer", id_token: b.accountToken, refresh_token: "second" };
      const answer = request.method === "GET" ? { token_endpoint: `${b.web.url}/token` } : tokens;
      return text(request).then((form) => {
        if (form) grants.push([Object.fromEntries(new URLSearchParams(form)), request.headers.authorization]);
        response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(answer));
      });
    };
    const config = {
      ...{ "idp-issuer-url": b.web.url, "idp-certificate-authority-data": b.data("middle.crt") },
      ...{ "client-id": "us", "client-secret": "a+b", "refresh-token": "first" },
      "id-token": `e30.${Buffer.from('{"exp":1}').toString("base64url")}.x`,
    };
    for (const order of [
      ["kubectl", "chandler"],
      ["chandler", "kubectl"],
    ]) {
      const run = runOf(b, { user: { "auth-provider": { name: "oidc", config } } });
      for (const client of order) expect(await b.ask(client, run)).toMatchObject({ user: { username: ACCOUNT } });
      expect(b.read("config")).toMatch(/refresh-token"?: ?"?second/);
    }
    expect(grants).toEqual([grants[0], grants[0]]);
  });

  test("an addon's account gets none of the groups that the kubeconfig impersonates", async () => {
    const user = { token: b.plane.token, as: "ann", "as-uid": "7", "as-groups": ["system:masters"] };
    const { user: seen } = await b.ask("chandler", runOf(b, { user, args: ["--as", "tenant"] }));
    expect(seen).toEqual({ username: "tenant", groups: ["system:authenticated"] });
  });

  test("HTTPS_PROXY applies to a member, and not to the pod's own server", async () => {
    const run = runOf(b, { cluster: afar(b), env: { HTTPS_PROXY: b.proxy.url } });
    expect(await fromSecret(run)).toMatchObject({ user: { username: "admin" }, proxied: true });
    run.env.KUBERNETES_SERVICE_HOST = "0.0.0.0";
    expect(await b.ask("chandler", run)).toMatchObject({ user: { username: "admin" }, proxied: false });
  });

  test("without its certificate, an agent keeps its proxy and its intermediate CA", async () => {
    const cluster = { server: `https://api.test:${b.port}`, "proxy-url": b.proxy.url };
    const own = await connectTo({
      cluster: { ...cluster, "certificate-authority-data": b.data("middle.crt") },
      user: { "client-certificate": "carol.crt", "client-key": "carol.key" },
    });
    expect(await whoIs(own)).toBe("carol");
    const agent = withoutCertificate((await own.credentials()).agent);
    const headers = { Authorization: `Bearer ${b.accountToken}` };
    expect(await whoIs({ server: own.server, credentials: async () => ({ agent, headers }) })).toBe(ACCOUNT);
    for (const each of [agent, (await own.credentials()).agent]) each.destroy();
  });

  test("many requests that are refused at once cost one more run of the plugin", async () => {
    const stale = `echo >>${b.path("runs")}; [ "$(wc -l <${b.path("runs")})" = 1 ] && exec echo '{"status":{"token":"x"}}'`;
    const connection = await connectTo({ user: plugin(b, { token: b.plane.token }, {}, stale) });
    const names = await Promise.all(Array.from({ length: 20 }, () => whoIs(connection)));
    expect([new Set(names), b.read("runs")]).toEqual([new Set(["admin"]), "\n\n"]);
    (await connection.credentials()).agent.destroy();
  });

  test("the command shows a plugin's prompt and nothing else, through a SOCKS proxy", async () => {
    const user = plugin(b, { token: b.plane.token }, {}, `echo 'Enter the code ABCD' >&2; touch ${b.path("ran")}`);
    const kubeconfig = b.write("config", b.config({ user, cluster: { "proxy-url": b.socks.url } }));
    b.proxy.tunnels.length = 0;
    const env = { NODE_OPTIONS: "--pending-deprecation" };
    const { stderr } = await chandler(["status", "-A", "--kubeconfig", kubeconfig], { env });
    expect([existsSync(b.path("ran")), b.proxy.tunnels[0]]).toEqual([true, `socks:${b.port}`]);
    expect(stderr).toMatch(/^Enter the code ABCD/);
    expect(stderr).not.toMatch(/punycode|cannot reach/);
  });
});
