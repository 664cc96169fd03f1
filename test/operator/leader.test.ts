import { eventually } from "@chandler/testkit";
import { afterEach, expect, test } from "@jest/globals";
import { account, binding, configMap, inNamespace, namespace, object, role } from "../support/objects.ts";
import { longTest } from "../support/long.ts";
import { FaultProxy } from "../support/proxy.ts";
import { until, useWorld } from "../support/world.ts";

const world = useWorld({ operator: false });
const lease = object("coordination.k8s.io/v1", "Lease", "chandler");
const proxies = [];
const isWrite = ({ method, url }) => method !== "GET" && !url.includes("/leases");

/** Each replica has a proxy of its own, which tells their requests apart. */
async function replica(duration) {
  const proxy = await FaultProxy.start(world.plane);
  proxies.push(proxy);
  const operator = await world
    .startOperator(["--leader-elect", `--leader-elect-lease-duration=${duration}`], { server: proxy.url })
    .ready();
  return { proxy, operator, writes: () => proxy.requests.filter(isWrite) };
}

async function pair(duration) {
  const leader = await replica(duration);
  await leader.operator.logged("reconciling");
  return [leader, await replica(duration)];
}

afterEach(async () => {
  for (const operator of world.operators) await operator.stop("SIGKILL");
  for (const proxy of proxies.splice(0)) proxy.stop();
  await world.client.delete(world.ref(lease, "chandler-system"));
});

test("only the leader writes, and a clean stop hands over at once", async () => {
  // With a lease of an hour, the standby neither outwaits it nor polls in time: only the release, seen by its watch, will do.
  const [leader, standby] = await pair("1h");
  await (await world.create("Memcached", {})).ready();
  expect(standby.writes()).toEqual([]);
  expect(await standby.operator.metric("leader_election_master_status")).toBe(0);

  expect(await leader.operator.stop()).toBe(0);
  await (await world.create("Memcached", {})).ready();
  expect(standby.writes()[0].at).toBeGreaterThan(leader.writes().at(-1).at);
});

test.each(["cut off from its lease", "paused"])(
  "a leader that is %s in the middle of an apply stops writing, and the next finishes",
  async (fault) => {
    const [leader, standby] = await pair("6s");
    const held = [];
    leader.proxy.intercept = ({ method, url }, response, forward) => {
      if (method === "PATCH" && url.includes("/configmaps/")) held.push(forward);
      else if (fault !== "paused" && held.length > 0 && url.includes("/leases")) response.destroy();
      else forward();
    };
    const addon = await world.install([
      configMap("first"),
      object("v1", "Service", "second", { spec: { clusterIP: "None" } }),
    ]);
    await eventually(() => held.length > 0);
    if (fault === "paused") {
      leader.operator.process.kill("SIGSTOP");
      // The answer waits in its socket, so that its next write is the first thing that it tries on waking.
      held[0]();
    }
    await addon.ready();
    leader.operator.process.kill("SIGCONT");
    expect(await leader.operator.exited).toBe(1);
    expect(leader.operator.lines.join()).toContain("the lease was lost");
    expect(standby.writes()[0].at).toBeGreaterThan(leader.writes().at(-1).at);
  },
);

const notReady = (operator, cause) =>
  until(async () => {
    const response = await operator.fetch("/readyz");
    expect([response.status, await response.text()]).toEqual([503, expect.stringMatching(cause)]);
  });

longTest("without its namespace, a replica is not ready and says why, until there is one", async () => {
  const token = await world.kubectl("config", "view", "--raw", "-o=jsonpath={.users[0].user}");
  const operator = world.startOperator(["--leader-elect"], {
    env: { CHANDLER_NAMESPACE: "later" },
    user: JSON.parse(token),
  });
  await notReady(operator, 'cannot take the lease later/chandler: .*namespaces "later" not found');
  await world.apply(namespace("later"));
  await operator.ready();
});

longTest("a replica that may not read the lease, or take it, or list addons, is not ready and says why", async () => {
  const leader = await replica("15s");
  await leader.operator.logged("reconciling");
  const apply = (object) => world.apply(inNamespace(object, "chandler-system"));
  const allow = (...verbs) =>
    apply(role("weak", [{ apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs }]));
  await apply(account("weak"));
  await apply(binding("RoleBinding", "weak", "Role", "weak", { name: "weak", namespace: "chandler-system" }));
  const token = await world.kubectl("-n", "chandler-system", "create", "token", "weak");
  const standby = world.startOperator(["--leader-elect"], { user: { token } });

  await notReady(standby, 'cannot take the lease .*cannot get resource "leases"');
  await allow("get", "list", "watch");
  await notReady(standby, 'cannot take the lease .*cannot patch resource "leases"');
  await allow("get", "list", "watch", "patch");
  await standby.ready();
  await leader.operator.stop();
  await notReady(standby, "cannot list addons: .*forbidden");
});
