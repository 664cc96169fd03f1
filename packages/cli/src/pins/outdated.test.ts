import { expect, test } from "@jest/globals";
import { drawTable } from "./outdated.ts";

test("a channel's note cannot send control characters to the terminal", () => {
  const report = { file: "a.yaml", kind: "Addon", name: "web", channel: "stable", current: "1.0.0", latest: "1.0.1" };
  expect(drawTable([{ ...report, status: "withdrawn", note: "loses\ndata\u001b[2Ksee\u202enotes" }])).toBe(
    "FILE     KIND    NAME   CHANNEL   CURRENT   LATEST   STATUS\n" +
      "a.yaml   Addon   web    stable    1.0.0     1.0.1    withdrawn: loses data [2Ksee notes\n",
  );
});
