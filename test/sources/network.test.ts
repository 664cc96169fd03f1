// What all remote sources share: trust in a CA, and retries.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openSource, pushFolder } from "@chandler/channels";
import { writeYaml } from "@chandler/input";
import { beforeAll, expect, test } from "@jest/globals";
import { hasProgram } from "../support/debian.ts";
import { Publisher, resolve, useScratch, versionIn } from "../support/publisher.ts";
import { Registry } from "../support/registry.ts";
import { WebServer, certify } from "../support/web.ts";

const { folder, file, keep } = useScratch();
let channels, intermediate, sibling, tls;

function issue(name, issuer, extension) {
  const [certificate, key] = ["crt", "key"].map((end) => join(folder, `${name}.${end}`));
  const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(" ");
  const fields = ["-subj", `/CN=${name}`, "-CA", issuer.certificate, "-CAkey", issuer.key, "-addext", extension];
  execFileSync("openssl", [...kind, ...fields, "-out", certificate, "-keyout", key], { stdio: "ignore" });
  return { certificate, key };
}

beforeAll(() => {
  const root = certify(folder, "root");
  [intermediate, sibling] = ["intermediate", "sibling"].map((name) => issue(name, root, "keyUsage=keyCertSign"));
  const leaf = issue("leaf", intermediate, "subjectAltName=IP:127.0.0.1");
  tls = { ...leaf, certificate: file([leaf, intermediate].map((each) => readFileSync(each.certificate)).join("")) };

  channels = keep(new Publisher()).release("1.0.0");
  const chart = { apiVersion: "v2", name: "web", version: "1.0.0" };
  mkdirSync(join(channels.path, "web"));
  channels.write("web/Chart.yaml", writeYaml(chart));
  execFileSync("tar", ["-czf", "web.tgz", "web"], { cwd: channels.path });
  channels.write("index.yaml", writeYaml({ apiVersion: "v1", entries: { web: [{ ...chart, urls: ["web.tgz"] }] } }));
  channels.commit();
});

async function expectTrust(address, options) {
  expect(await versionIn(address, { ...options, caFiles: [intermediate.certificate] })).toBe("1.0.0");
  await expect(versionIn(address, { ...options, caFiles: [sibling.certificate] })).rejects.toThrow("--channel-ca");
}

test.each(["URL", "helm+URL", "git+URL/.git"])("an intermediate CA is trusted, and no other: %s", async (form) => {
  await expectTrust(form.replace("URL", keep(await WebServer.start(channels.path, tls)).url));
});

(hasProgram("docker-registry") ? test : test.skip)("an intermediate CA is trusted for a registry", async () => {
  const { host, folder: dockerConfig } = keep(await Registry.start({ tls }));
  await pushFolder(channels.path, `oci://${host}/addons`, { dockerConfig, caFiles: [intermediate.certificate] });
  await expectTrust(`oci://${host}/addons`, { dockerConfig });
});

test.each([
  ["", "/stable", 429],
  ["", "/packages/web/1.0.0/manifest.yaml", 503],
  ["helm+", "/index.yaml", 429],
  ["helm+", "/web.tgz", 502],
])("%shttp tries %s again after a %i", async (prefix, path, status) => {
  const web = keep(await WebServer.start(channels.path));
  let asked = 0;
  web.intercept = ({ url }, response) => url === path && asked++ === 0 && response.writeHead(status).end();
  expect([await versionIn(prefix + web.url), asked]).toEqual(["1.0.0", 2]);
});

test("in an outage, a poll of many files does not try each of them again", async () => {
  const web = keep(await WebServer.start(channels.path));
  const source = openSource(web.url, { timeoutMs: 1000 });
  await resolve(source);
  for (let index = 0; index < 100; index++) await source.readChannel(`channel${index}`);
  web.intercept = (_, response) => response.writeHead(503).end();
  web.authorizations = [];
  await expect(source.revision()).rejects.toThrow("503 Service Unavailable");
  expect(web.authorizations.length).toBeLessThan(130);
});
