import { expect, test } from "@jest/globals";
import { readKubeconfig } from "./member-kubeconfig.ts";

test("a Secret made from a file that PowerShell wrote, in UTF-16, is read", async () => {
  const text = `contexts: [{ name: a, context: { cluster: a } }]
clusters: [{ name: a, cluster: { server: "https://api.test" } }]`;
  const secret = { data: { value: Buffer.from(`\uFEFF${text}`, "utf16le").toString("base64") } };
  const client = { get: async () => secret };
  expect(await readKubeconfig(client, { namespace: "team", name: "east", key: "value" })).toBe(text);
});
