import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { connect } from "./connect.ts";

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "chandler-connect-"));
  jest.useFakeTimers({ now: Date.parse("2030-01-01T00:00:00Z"), doNotFake: ["nextTick", "setImmediate"] });
});
afterEach(() => (jest.useRealTimers(), rmSync(folder, { recursive: true })));

function write(user, server = "https://api.test") {
  const config = {
    ...{ "current-context": "a", contexts: [{ name: "a", context: { cluster: "a", user: "a" } }] },
    clusters: [{ name: "a", cluster: { server, "insecure-skip-tls-verify": true } }],
    users: [{ name: "a", user }],
  };
  writeFileSync(join(folder, "config"), JSON.stringify(config));
  return { kubeconfig: join(folder, "config") };
}

/** Its token is the number of its runs. */
function counting(more = "") {
  const script = `echo >>"$0"; echo '{"status":{"token":"'$(wc -l <"$0")'"${more}}}'`;
  return { exec: { command: "sh", args: ["-c", script, join(folder, "runs")] } };
}

const tokenOf = async (connection, refused) => (await connection.credentials(refused)).headers.Authorization;

test("a plugin's token with no expiry is kept until it is refused, and then renewed once", async () => {
  const connection = await connect(write(counting()));
  const first = await connection.credentials();
  jest.advanceTimersByTime(86_400_000);
  expect(await tokenOf(connection)).toBe("Bearer 1");
  expect(await Promise.all([1, 2, 3].map(() => tokenOf(connection, first)))).toEqual(Array(3).fill("Bearer 2"));
  expect(await tokenOf(connection, first)).toBe("Bearer 2");
});

test("a plugin's token is renewed as soon as it expires, once for all who wait", async () => {
  const connection = await connect(write(counting(',"expirationTimestamp":"2030-01-01T00:00:10Z"')));
  jest.advanceTimersByTime(9_000);
  expect(await tokenOf(connection)).toBe("Bearer 1");
  jest.advanceTimersByTime(2_000);
  expect(await Promise.all([1, 2, 3].map(() => tokenOf(connection)))).toEqual(Array(3).fill("Bearer 2"));
  expect(readFileSync(join(folder, "runs"), "utf8")).toBe("\n\n");
});

test("a rewritten file gives its token on the same connections, unless it is broken or for another server", async () => {
  const connection = await connect(write({ token: "first" }));
  const { agent } = await connection.credentials();
  for (const [change, token] of [
    [() => write({ token: "second" }), "second"],
    [() => writeFileSync(join(folder, "config"), "["), "second"],
    [() => write({ tokenFile: "gone" }), "second"],
    [() => write({ token: "foreign" }, "https://other.test"), "second"],
    [() => write({ token: "third" }), "third"],
  ]) {
    change();
    jest.advanceTimersByTime(31_000);
    expect(await tokenOf(connection)).toBe(`Bearer ${token}`);
  }
  expect((await connection.credentials()).agent).toBe(agent);
});
