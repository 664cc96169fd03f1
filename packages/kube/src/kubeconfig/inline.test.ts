import { expect, test } from "@jest/globals";
import { readInline } from "./inline.ts";

const config = (cluster, user = "") => `
outside: &outside { exec: { command: sh } }
contexts: [{ name: a, context: { cluster: a, user: a } }]
clusters: [{ name: a, cluster: { server: "https://api.test", ${cluster} } }]
users: [{ name: a, user: { token: t, ${user} } }]`;

test.each([
  ["exec", "", "exec: { command: sh }"],
  ["exec", "", "<<: *outside"],
  ["auth-provider", "", "auth-provider: { name: oidc }"],
  ["tokenFile", "", "tokenFile: token"],
  ["client-certificate", "", "client-certificate: a.crt"],
  ["client-key", "", "client-key: a.key"],
  ["as", "", "as: ann"],
  ["as-uid", "", "as-uid: '7'"],
  ["as-groups", "", "as-groups: [ops]"],
  ["as-user-extra", "", "as-user-extra: { a: [b] }"],
  ["certificate-authority", "certificate-authority: ca.crt", ""],
  ["proxy-url", "proxy-url: 'http://proxy.test'", ""],
])("a kubeconfig from a Secret may not use %s", (field, cluster, user) => {
  expect(() => readInline(config(cluster, user))).toThrow(`it may not use ${field};`);
});

test.each(["http://api.test", "api.test:6443", "https://me:x@api.test", "file:///a"])("nor the server %s", (server) => {
  expect(() => readInline(config(`server: "${server}"`))).toThrow("an https:// address");
});

test("without those, it is read", () => {
  expect(readInline(config(""))).toMatchObject({ server: "https://api.test", headers: { Authorization: "Bearer t" } });
});
