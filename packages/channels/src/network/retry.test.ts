import { expect, test } from "@jest/globals";
import { Backoff, READ_PAUSES_MS, retryAfterMs } from "./retry.ts";

const NOON = "Mon, 01 Jan 2001 12:00:00 GMT";

test.each([
  ["7", 7000],
  ["0", 0],
  ["1.5", 1500],
  ["Mon, 01 Jan 2001 12:00:09 GMT", 9000],
  ["Mon, 01 Jan 2001 11:00:00 GMT", 0],
  ...["-1", "soon", "1, 2", "", undefined].map((text) => [text, undefined]),
])("Retry-After %j at the server's noon is %j ms", (text, ms) => {
  expect(retryAfterMs(text, NOON)).toBe(ms);
});

test.each([
  [30_000, undefined, [250, 1000, 3500]],
  [30_000, 2000, [2000, 2000, 3500]],
  [30_000, 20_000, [20_000]],
  [30_000, 31_000, []],
  [200, undefined, [200]],
])("within %i ms, a server that asks for %j ms gets pauses of %j", (limit, asked, least) => {
  const backoff = new Backoff(READ_PAUSES_MS, limit);
  const pauses = [];
  for (let pause; (pause = backoff.next(asked)) !== undefined;) pauses.push(pause);
  expect(pauses.map((pause, index) => pause >= least[index] && pause <= least[index] * 1.1)).toEqual(
    least.map(() => true),
  );
});
