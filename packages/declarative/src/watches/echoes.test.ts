import { expect, test } from "@jest/globals";
import { OWNER } from "@chandler/apply";
import { Echoes } from "./echoes.ts";

const KEY = "App/shop/web";
const at = (resourceVersion, uid = "a") => ({ metadata: { uid, resourceVersion, annotations: { [OWNER]: KEY } } });

test.each([
  ["its own write", [at("2")], [at("2")], []],
  ["someone else's change", [at("2")], [], [KEY]],
  ["a change after its write", [at("2"), at("3")], [at("2")], [KEY]],
  ["a change before its write", [at("1"), at("2")], [at("2")], [KEY]],
  ["another object at the same version", [at("2", "b")], [at("2")], [KEY]],
])("whom a report of %s wakes, once the pass has ended", async (_, reported, answers, expected) => {
  const woken = [];
  const echoes = new Echoes((key) => woken.push(key));
  await echoes.during(KEY, async () => {
    for (const object of reported) expect(echoes.holdsBack(object)).toBe(true);
    for (const answer of answers) echoes.written(answer);
    expect(woken).toEqual([]);
  });
  expect(woken).toEqual(expected);
  expect(echoes.holdsBack(at("9"))).toBe(false);
});

test("a pass that throws loses no report", async () => {
  const woken = [];
  const echoes = new Echoes((key) => woken.push(key));
  await expect(echoes.during(KEY, () => (echoes.holdsBack(at("2")), Promise.reject(new Error())))).rejects.toThrow();
  expect(woken).toEqual([KEY]);
});
