import { expect, test } from "@jest/globals";
import { proxyFor } from "./proxy.ts";

const HTTPS_PROXY = "http://proxy.test:3128";

test.each([
  ["", "https://api.test", true],
  ["*", "https://api.test", false],
  ["api.test", "https://API.test:6443", false],
  ["API.test", "https://eu.api.test", false],
  ["api.test", "https://myapi.test", true],
  [".api.test", "https://api.test", true],
  [".api.test", "https://eu.api.test", false],
  ["*.api.test", "https://eu.api.test", false],
  ["api.test:443", "https://api.test", false],
  ["api.test:443", "https://api.test:6443", true],
  ["a.test, b.test c.test,", "https://c.test", false],
  ["10.0.0.0/8", "https://10.1.2.3:6443", false],
  ["10.0.0.0/8", "https://11.1.2.3", true],
  ["10.0.0.0/99", "https://10.0.0.0", true],
  ["10.1.2.3", "https://10.1.2.3:6443", false],
  ["10.1.2.3:6443", "https://10.1.2.3:6443", false],
  ["2.3", "https://10.1.2.3", true],
  ["fd00::/8", "https://[fd00::1]:6443", false],
  ["fd00:0::1", "https://[fd00::1]", false],
  ["[fd00::1]:6443", "https://[fd00::1]:6443", false],
  ["[fd00::1]:6443", "https://[fd00::1]", true],
  ["", "https://localhost:6443", false],
  ["", "https://127.0.0.9", false],
  ["", "https://[::1]", false],
  ["", "https://main-apiserver.team.svc:6443", false],
  ["", "https://kubernetes.default.svc.cluster.local", false],
  ["", "http://api.test", false],
])("with NO_PROXY=%s, %s is proxied: %s", (NO_PROXY, url, proxied) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY, NO_PROXY })?.origin).toBe(proxied ? HTTPS_PROXY : undefined);
});

test.each([
  ["10.96.0.1", "https://10.96.0.1"],
  ["fd00::1", "https://[fd00::1]"],
  ["cp.test", "https://cp.test:6443"],
])("a pod reaches its own server %s directly", (KUBERNETES_SERVICE_HOST, url) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY, KUBERNETES_SERVICE_HOST })).toBeUndefined();
});

test("a bad proxy is named by its variable, without its password", () => {
  expect(() => proxyFor(new URL("https://api.test"), { https_proxy: "http://me:hunter2@" })).toThrow(
    /^HTTPS_PROXY is not an http, https or socks5 URL, such as http:\/\/proxy.example.com:3128$/,
  );
});
