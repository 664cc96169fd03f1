import { expect, test } from "@jest/globals";
import { warningsIn } from "./warnings.ts";

test.each([
  ['299 - "one"', ["one"]],
  ['299 - "a, b", 299 host:443 "c" "Sat, 25 Aug 2012 23:34:45 GMT"', ["a, b", "c"]],
  [String.raw`299 - "field \"a\\b\", 299 - \"x\""`, [String.raw`field "a\b", 299 - "x"`]],
  [Buffer.from('299 - "é\u009b"').toString("latin1"), ["é "]],
  ['110 cache "stale", 299 - ""', []],
  ["nonsense", []],
])("the header %s", (header, texts) => {
  expect(warningsIn(header)).toEqual(texts);
});
