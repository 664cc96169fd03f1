// Real crane and chandler meet the same faults, each at a front of its own before one real registry.
import { join } from "node:path";
import { openSource, pushFolder } from "@chandler/channels";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { execa } from "execa";
import { parseReference } from "../../packages/channels/src/oci/reference.ts";
import { Registry as Client } from "../../packages/channels/src/oci/registry.ts";
import { hasProgram } from "../support/debian.ts";
import { longTest } from "../support/long.ts";
import { Publisher, useScratch, versionIn } from "../support/publisher.ts";
import { RegistryFront } from "../support/registry-front.ts";
import { Registry } from "../support/registry.ts";
import { until } from "../support/world.ts";

const { folder, file, keep } = useScratch();
const TAGS = ["a", "b", "c", "d", "prod"];
const [TOKEN, MANIFEST, BLOB, LIST] = [/ \/token/, /^GET .*manifests/, /^GET .*blobs/, /tags\/list/];
const [START, UPLOAD, TAG] = [/^POST .*uploads/, /^PUT .*uploads/, /^PUT .*manifests/];

/** Fields of a front, at which the first `times` requests that match meet the fault. */
function at(pattern, times, fault) {
  return () => {
    let met = 0;
    return {
      intercept: (exchange) => {
        const { method, path, identity, front } = exchange;
        if (!pattern.test(`${method} ${path}`) || !identity || met++ >= times) return false;
        front.hasMet = true;
        return fault(exchange);
      },
    };
  };
}
const status = (code, headers) => (exchange) => exchange.send(code, headers);
const reset = ({ response }) => !!response.socket.resetAndDestroy();
const lostAnswer = async (exchange) => (await exchange.forward()) && reset(exchange);
async function cutShort({ forward, response }) {
  const { status, headers, body } = await forward();
  response.writeHead(status, headers).write(body.subarray(0, 20), () => response.destroy());
  return true;
}
const expiry = ({ front }) => void (front.oldestToken = front.tokens);
const outage = (ms) => (exchange) =>
  exchange.at < (exchange.front.outageEnds ??= exchange.at + ms) && exchange.send(503);
async function pages({ url, forward, send }) {
  url.searchParams.delete("n");
  const rest = JSON.parse((await forward()).body)
    .tags.sort()
    .filter((tag) => tag > (url.searchParams.get("last") ?? ""));
  const link = rest.length > 2 ? { link: `<${url.pathname}?last=${rest[1]}>; rel="next"` } : {};
  return send(200, link, JSON.stringify({ tags: rest.slice(0, 2) }));
}

(hasProgram("docker-registry") ? describe : describe.skip)("a registry with faults", () => {
  let registry, channels;
  let count = 0;
  const layer = join(folder, "layer.tgz");
  const start = async (fields) => keep(await RegistryFront.start(registry, fields));
  const loginAt = ({ host }) => ({ auths: { [host]: { auth: btoa("eve:hush") } } });
  const optionsAt = (front) => ({ dockerConfig: file(JSON.stringify(loginAt(front))) });
  const pull = (front, more) => versionIn(`oci://${front.host}/addons:prod`, { ...optionsAt(front), ...more });
  function crane(front, ...args) {
    const env = { PATH: process.env.PATH, HOME: folder, REGISTRY_AUTH_FILE: optionsAt(front).dockerConfig };
    return execa("crane", args, { env, extendEnv: false });
  }
  const inRegistry = { HOME: folder };
  const isStored = (name) => execa("crane", ["export", `${registry.host}/${name}`, "-"], { env: inRegistry });

  /** Each throws unless its result is right. */
  const CLIENTS = {
    pull: {
      crane: async (front) =>
        expect((await crane(front, "export", `${front.host}/addons:prod`, "-")).stdout).toContain("value: 1.0.0"),
      chandler: async (front) => expect(await pull(front)).toBe("1.0.0"),
    },
    list: {
      crane: async (front) => expect((await crane(front, "ls", `${front.host}/addons`)).stdout).toBe(TAGS.join("\n")),
      chandler: async (front) =>
        expect(await new Client(parseReference(`oci://${front.host}/addons`), optionsAt(front)).tags()).toEqual(TAGS),
    },
    push: {
      crane: (front, name) =>
        crane(front, "append", "-f", layer, "-t", `${front.host}/${name}`).then(() => isStored(name)),
      chandler: (front, name) =>
        pushFolder(channels.path, `oci://${front.host}/${name}`, optionsAt(front)).then(() => isStored(name)),
    },
  };

  /** Cases are `[name, fields of the front, who manages]`. They run side by side, since most of their time is pauses. */
  async function compare(action, cases) {
    const outcomeOf = async ([name, fields]) => {
      const managed = Object.entries(CLIENTS[action]).map(async ([client, run]) => {
        const front = await start(fields());
        const error = await run(front, `pushed${++count}`).then(
          () => undefined,
          (error) => error,
        );
        expect([name, client, front.hasMet]).toEqual([name, client, true]);
        return error ? [] : [client];
      });
      return [name, (await Promise.all(managed)).flat().join(" and ")];
    };
    const expected = cases.map(([name, , who = "crane and chandler"]) => [name, who]);
    expect(Object.fromEntries(await Promise.all(cases.map(outcomeOf)))).toEqual(Object.fromEntries(expected));
  }

  beforeAll(async () => {
    registry = keep(await Registry.start());
    Object.assign(inRegistry, registry.env);
    channels = keep(new Publisher()).release("1.0.0");
    for (const tag of TAGS)
      await pushFolder(channels.path, `oci://${registry.host}/addons:${tag}`, { dockerConfig: registry.folder });
    await execa("tar", ["-czf", layer, "-C", channels.path, "."]);
  });

  longTest("whatever crane pulls, chandler pulls", async () => {
    const [store, other] = [await start({ scheme: "none" }), await start()];
    const to = (front) => (exchange) => exchange.send(307, { location: front.url + exchange.path });
    const challenging = (header) => () => ({
      hasMet: true,
      challenge() {
        return header.replace("REALM", `${this.url}/token`);
      },
      intercept: ({ path, url, send }) =>
        path === "/token" && /scope/.test(header) && !url.search.includes("upstream") && send(401),
    });
    await compare("pull", [
      ...[408, 429, 499, 500, 502, 503, 504, 522].map((code) => [`${code} twice`, at(MANIFEST, 2, status(code))]),
      ["429 with Retry-After", at(MANIFEST, 2, status(429, { "retry-after": "1" }))],
      ["503 with Retry-After", at(BLOB, 1, status(503, { "retry-after": "2" }))],
      ["503 with a Retry-After that is no time", at(BLOB, 1, status(503, { "retry-after": "soon" }))],
      ["503 for three seconds", at(MANIFEST, Infinity, outage(3000))],
      ["429 from the token service", at(TOKEN, 2, status(429))],
      ["a reset at the token service", at(TOKEN, 2, reset)],
      ["a reset at the manifest", at(MANIFEST, 2, reset)],
      ["a reset at the blob", at(BLOB, 2, reset)],
      ["a manifest cut short", at(MANIFEST, 2, cutShort), "chandler"],
      ["a blob cut short", at(BLOB, 2, cutShort), "chandler"],
      ["a token that expires", at(BLOB, 1, expiry)],
      ["a token that expires twice", at(BLOB, 2, expiry), "chandler"],
      ["a blob in a store", at(BLOB, Infinity, to(store))],
      ["a blob in another registry", at(BLOB, Infinity, to(other)), "chandler"],
      ["a challenge in another form", challenging('bearer service=front, Realm="REALM"')],
      [
        "a challenge with another scope",
        challenging('Bearer realm="REALM",scope="repository:upstream:pull"'),
        "chandler",
      ],
      ["503 for good", at(MANIFEST, Infinity, status(503)), ""],
      ["resets for good", at(BLOB, Infinity, reset), ""],
      ["501", at(MANIFEST, 1, status(501)), ""],
      // crane comes back after a second, whatever the server asks.
      ["429 that asks for an hour", at(MANIFEST, 1, status(429, { "retry-after": "3600" })), "crane"],
    ]);
    expect(new Set(store.requests.map(({ identity }) => identity))).toEqual(new Set([undefined]));
    expect(new Set(other.requests.map(({ identity }) => identity))).toEqual(new Set([undefined, "anonymous"]));
  });

  longTest("whatever crane pushes, chandler pushes", () =>
    compare("push", [
      ["429 at the start of an upload", at(START, 2, status(429, { "retry-after": "1" }))],
      ["503 at its end", at(UPLOAD, 2, status(503))],
      ["502 at the tag, four times", at(TAG, 4, status(502)), "chandler"],
      ["a reset at the start of an upload", at(START, 1, reset)],
      ["a reset at its end", at(UPLOAD, 1, reset)],
      ["a lost answer to an upload", at(UPLOAD, 1, lostAnswer)],
      ["a lost answer to the tag", at(TAG, 1, lostAnswer)],
      // crane uploads two blobs at once, and whether it survives depends on how far the other one is.
      ["a token that expires in an upload", at(UPLOAD, 1, expiry), expect.stringMatching(/^(crane and )?chandler$/)],
      ["a token that expires at the tag", at(TAG, 1, expiry)],
      ["400 for good", at(UPLOAD, Infinity, status(400)), ""],
    ]),
  );

  longTest("whatever crane lists, chandler lists", () => {
    const second = (fault) => (exchange) => {
      if (!exchange.url.searchParams.has("last") || exchange.front.hasFailed) return pages(exchange);
      exchange.front.hasFailed = true;
      return fault(exchange);
    };
    return compare("list", [
      ["pages", at(LIST, Infinity, pages)],
      ["429 on the second page", at(LIST, Infinity, second(status(429)))],
      ["a token that expires on the second page", at(LIST, Infinity, second(expiry))],
    ]);
  });

  test("a retry comes no sooner than Retry-After says", async () => {
    const front = await start(at(BLOB, 1, status(429, { "retry-after": "1" }))());
    expect(await pull(front)).toBe("1.0.0");
    const [first, second] = front.requests.filter(({ path }) => path.includes("blobs"));
    expect(second.at - first.at).toBeGreaterThan(990);
  });

  test("a wait that is longer than the timeout is not begun, and a stop ends one", async () => {
    const front = await start(at(BLOB, Infinity, status(429, { "retry-after": "20" }))());
    const asked = () => front.requests.filter(({ path }) => path.includes("blobs")).length;
    await expect(pull(front, { timeoutMs: 10_000 })).rejects.toThrow("429 Too Many Requests, and asks to try again");
    expect(asked()).toBe(1);
    const stopping = new AbortController();
    const poll = openSource(`oci://${front.host}/addons:prod`, { ...optionsAt(front), signal: stopping.signal });
    const outcome = poll.revision().catch(String);
    await until(() => asked() === 2);
    stopping.abort();
    expect(await outcome).toContain("was stopped");
  });

  test("an identity token follows no redirect to another host", async () => {
    const other = await start();
    const intercept = ({ path, send }) => path === "/token" && send(307, { location: `${other.url}/token` });
    const front = await start({ intercept });
    const dockerConfig = file(JSON.stringify({ auths: { [front.host]: { identitytoken: "hush" } } }));
    await expect(pull(front, { dockerConfig })).rejects.toThrow("redirects to another host");
    expect(other.requests).toEqual([]);
  });
});
