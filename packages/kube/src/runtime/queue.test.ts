import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { WorkQueue } from "./queue.ts";

beforeEach(() => void jest.useFakeTimers({ doNotFake: ["queueMicrotask"] }));
afterEach(() => void jest.useRealTimers());

function queueOf(concurrency, work = () => ({})) {
  const runs = [];
  const queue = new WorkQueue({ concurrency, work: async (key) => (runs.push(key), work(key)) });
  queue.start();
  return { queue, runs };
}
const taking = (ms) => () => new Promise((resolve) => setTimeout(resolve, ms, {}));

test("adds merge while a key waits, and cause one more run while it runs", async () => {
  const { queue, runs } = queueOf(4, taking(100));
  for (let round = 0; round < 2; round++) {
    for (let add = 0; add < 3; add++) queue.add("a");
    await jest.advanceTimersByTimeAsync(10);
    expect(runs).toEqual(["a"]);
  }
  await jest.advanceTimersByTimeAsync(1000);
  expect(runs).toEqual(["a", "a"]);
});

test("fresh work passes bulk work", async () => {
  const { queue, runs } = queueOf(1, taking(10));
  for (const key of ["a", "b", "c"]) queue.add(key, { background: true });
  await jest.advanceTimersByTimeAsync(1);
  queue.add("c");
  await jest.advanceTimersByTimeAsync(100);
  expect(runs).toEqual(["a", "c", "b"]);
});

test("failures back off up to their bound, and stop with the queue", async () => {
  const times = [];
  const { queue } = queueOf(1, () => (times.push(Date.now()), { failed: true, againInMs: 1600 }));
  queue.add("a");
  await jest.advanceTimersByTimeAsync(10_000);
  const gaps = times.slice(1, 7).map((time, index) => time - times[index]);
  expect(gaps.map((gap) => 100 * 2 ** Math.round(Math.log2(gap / 100)))).toEqual([100, 200, 400, 800, 1600, 1600]);
  await queue.stop();
  expect(jest.getTimerCount()).toBe(0);
});

test("a stuck key gives up its place", async () => {
  const { queue, runs } = queueOf(1, (key) => (key === "stuck" ? new Promise(() => {}) : {}));
  for (const key of ["stuck", "next"]) queue.add(key);
  await jest.advanceTimersByTimeAsync(2001);
  expect(runs).toEqual(["stuck", "next"]);
});

test("a fresh key does not wait behind a flood of urgent ones, and none of those is lost", async () => {
  const order = [];
  const queue = new WorkQueue({ concurrency: 1, work: async (key) => (order.push(key), {}) });
  for (let index = 0; index < 500; index++) queue.add(`bulk${index}`);
  queue.add("fresh");
  queue.start();
  await jest.advanceTimersByTimeAsync(0);
  expect(new Set(order).size).toBe(501);
  expect(order.indexOf("fresh")).toBeLessThan(40);
  await queue.stop();
});

test("a fresh key starts at once, however much bulk work waits", async () => {
  const { queue, runs } = queueOf(16, taking(1000));
  for (let index = 0; index < 100; index++) queue.add(`bulk${index}`, { background: true });
  await jest.advanceTimersByTimeAsync(1);
  queue.add("fresh");
  await jest.advanceTimersByTimeAsync(1);
  expect(runs.slice(13)).toEqual(["bulk13", "fresh"]);
});
