import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fetchBytes, openSource } from "@chandler/channels";
import { expect, test } from "@jest/globals";
import { ChartRepository } from "../support/chart-repository.ts";
import { Publisher, renderWeb, resolve, useScratch, versionIn } from "../support/publisher.ts";
import { WebServer, certify, silentServer, tunnellingProxy } from "../support/web.ts";
import { until } from "../support/world.ts";

const { folder, file, keep } = useScratch();
const tls = certify(folder);
const trusting = { caFiles: [tls.certificate] };
const unavailable = (text) => ({ name: "SourceUnavailable", message: expect.stringContaining(text) });

async function site(options = {}) {
  const channels = keep(new Publisher()).release("1.0.0");
  const web = keep(await WebServer.start(channels.path, tls));
  return { channels, web, source: openSource(web.url, { ...trusting, ...options }) };
}

test("many readers share one fetch, and a poll asks only whether files have changed", async () => {
  const { web, source } = await site();
  await Promise.all(Array.from({ length: 50 }, () => resolve(source)));
  const first = ["200 /stable", "404 /packages/web/1.0.0.tar.gz", "200 /packages/web/1.0.0/manifest.yaml"];
  expect(web.answers.splice(0)).toEqual(first);
  expect(await source.revision()).toBe(await source.revision());
  await resolve(source);
  expect(web.answers.sort()).toEqual([...first, ...first].map((line) => line.replace("200", "304")).sort());
});

test("a chart repository offers its charts in every channel, within their kubeVersion", async () => {
  const repository = keep(new ChartRepository());
  const charts = [["v1.0.0"], ["2.0.0", { kubeVersion: ">= 1.35.0-0" }], ["3.0.0-rc.1"]];
  await Promise.all(charts.map((chart) => repository.pack(...chart)));
  await repository.index();
  const web = keep(await WebServer.start(repository.path, tls));
  const source = openSource(`helm+${web.url}`, trusting);
  const versionFor = async (wish) => (await resolve(source, wish)).version;
  const wishes = [{ kubeVersion: "1.34.3" }, { version: "1.0.0" }, { version: "^1", channel: "beta" }];
  expect(await Promise.all(wishes.map(versionFor))).toEqual(["v1.0.0", "v1.0.0", "v1.0.0"]);
  expect(await source.revision()).toBe(await source.revision());
  expect(web.answers).toEqual(["200 /index.yaml", "200 /web-v1.0.0.tgz", "304 /index.yaml", "304 /index.yaml"]);

  expect(await versionFor({ kubeVersion: "1.35.0" })).toBe("2.0.0");
  expect(await versionFor({ version: ">=3.0.0-0" })).toBe("3.0.0-rc.1");
  await expect(versionFor({ version: "2.0.0", kubeVersion: "1.34.3" })).rejects.toThrow("needs Kubernetes >= 1.35.0-0");
  await expect(versionFor({ package: "wep" })).rejects.toThrow('no source has a package "wep"; did you mean "web"?');
});

test("an empty channel file on a web server or in a repository lets no later source stand in", async () => {
  const { channels, source } = await site();
  channels.write("stable", "");
  channels.commit();
  const later = openSource(keep(new Publisher()).release("2.0.0").path);
  for (const first of [source, openSource(`git+file://${channels.path}`)])
    await expect(resolve([first, later])).rejects.toThrow("stable:1: the file is empty");
});

test("a poll finds a new version, new content under a version, and a package that was absent", async () => {
  const { channels, source } = await site();
  channels.list([{ name: "web", version: "1.0.0" }]);
  const { digest } = (await resolve(source)).package;
  const revisions = new Set([await source.revision()]);
  channels.tamper("1.0.0", "changed");
  expect((await resolve(source)).package.digest).toBe(digest);
  revisions.add(await source.revision());
  expect((await resolve(source)).package.digest).not.toBe(digest);

  expect(await source.hasPackage("web", "1.1.0")).toBe(false);
  channels.add("web", "1.1.0", { "a.yaml": "a: 1\n" }, null);
  channels.list([{ name: "web", version: "1.1.0" }]);
  revisions.add(await source.revision());
  await expect(resolve(source)).rejects.toThrow("1.1.0 does not exist; on a web server, a package is VERSION.tar.gz");
  channels.pack("1.1.0");
  revisions.add(await source.revision());
  expect([...(await resolve(source)).package.files.keys()]).toEqual(["a.yaml"]);
  expect(revisions.size).toBe(4);
});

test("a server that has only times is asked by them, but not within the second of a change", async () => {
  const { web, source } = await site();
  const [changedAt, later] = ["Mon, 05 Jan 2026 10:00:00 GMT", "Mon, 05 Jan 2026 10:00:05 GMT"];
  const asked = [];
  let [date, content] = [changedAt, "# first"];
  web.intercept = ({ headers }, response) => {
    asked.push(headers["if-modified-since"]);
    return response.writeHead(asked.at(-1) ? 304 : 200, { date, "last-modified": changedAt }).end(content);
  };
  await source.readChannel("stable");
  [date, content] = [later, "# second"];
  await source.revision();
  await source.revision();
  expect([String(await source.readChannel("stable")), asked]).toEqual(["# second", [undefined, undefined, changedAt]]);
});

test.each([
  [401, "", "there are no credentials for 127.0.0.1"],
  [403, "", "403 Forbidden"],
  [503, "", "503 Service Unavailable"],
  [204, "", "204 No Content"],
  [200, "\n<!DOCTYPE html><title>Sign in</title>", "a web page"],
])("no later source stands in for one that answers %i %j", async (status, body, message) => {
  const { web, source } = await site();
  const later = openSource(keep(new Publisher()).release("2.0.0").path);
  await resolve(source);
  const before = await source.revision();
  web.intercept = (_, response) => response.writeHead(status, { "retry-after": 3600 }).end(body);
  await expect(source.revision()).rejects.toMatchObject(unavailable(message));
  const requests = web.authorizations.length;
  await expect(resolve([source, later])).rejects.toMatchObject(unavailable(web.url));
  expect(web.authorizations).toHaveLength(requests);
  web.intercept = undefined;
  expect(await source.revision()).not.toBe(before);
  expect((await resolve([source, later])).version).toBe("1.0.0");
});

test("a file that fails troubles only its own readers, and one that is absent leaves the word to the next source", async () => {
  const { web, source } = await site();
  const later = openSource(keep(new Publisher()).release("2.0.0", "", "other").path);
  web.intercept = ({ url }, response) => url === "/private" && response.writeHead(403).end();
  await expect(resolve(source, { channel: "private" })).rejects.toMatchObject(unavailable("private: the server"));
  await source.revision();
  expect((await resolve([source, later])).version).toBe("1.0.0");
  expect((await resolve([source, later], { package: "other", version: "2.0.0" })).version).toBe("2.0.0");
});

test("a wrong path, or a site that has lost its files, is not taken for a source with nothing to say", async () => {
  const { web, source } = await site();
  const later = openSource(keep(new Publisher()).release("2.0.0").path);
  const missing = unavailable("stable was not found; check the URL, and put helm+ before that of a chart repository");
  await expect(resolve([openSource(`${web.url}/typo`, trusting), later])).rejects.toMatchObject(missing);
  await expect(resolve(source, { channel: "beta" })).rejects.toMatchObject({ reason: "ChannelNotFound" });
  const before = await source.revision();
  web.intercept = (_, response) => response.writeHead(404).end();
  expect(await source.revision()).not.toBe(before);
  for (const channel of ["stable", "beta"])
    await expect(resolve([source, later], { channel })).rejects.toMatchObject(missing);
});

test("a connection that closes once is tried again, and half a file is never used", async () => {
  const { web } = await site();
  const source = openSource(web.url, { ...trusting, timeoutMs: 1500 });
  let breaks = 1;
  web.intercept = (_, response) => {
    if (breaks-- > 0)
      response.writeHead(200, { "content-length": 99 }).write("manifests: []", () => response.destroy());
    return breaks >= 0;
  };
  expect((await resolve(source)).version).toBe("1.0.0");
  breaks = Infinity;
  await expect(source.revision()).rejects.toMatchObject({ name: "SourceUnavailable" });
});

test("a damaged archive is its package's fault, until it is replaced", async () => {
  const { channels, source } = await site();
  channels.write("packages/web/1.0.0.tar.gz", "junk");
  await expect(resolve(source)).rejects.toMatchObject({ reason: "InvalidPackage" });
  const before = await source.revision();
  rmSync(join(channels.path, "packages/web/1.0.0.tar.gz"));
  expect(await source.revision()).not.toBe(before);
  expect((await resolve(source)).version).toBe("1.0.0");
});

test("a token is read again as it rotates, and follows no redirect to another host", async () => {
  const token = file("first\r\n");
  const { channels, web } = await site();
  const mirror = keep(await WebServer.start(channels.path, tls));
  const source = openSource(web.url, { ...trusting, credentials: [{ host: web.host, file: token, holds: "token" }] });
  web.authorization = "Bearer first";
  web.intercept = ({ url }, response) =>
    url.includes("packages") && response.writeHead(302, { location: mirror.url + url }).end();
  await resolve(source);
  web.authorization = "Bearer second";
  await source.revision();
  await expect(resolve(source)).rejects.toMatchObject(unavailable("401"));
  file("second", token);
  await source.revision();
  expect((await resolve(source)).version).toBe("1.0.0");
  expect(new Set(mirror.authorizations)).toEqual(new Set([undefined]));
});

test("a URL's password and query are sent, and never shown", async () => {
  const { web } = await site();
  const address = `https://ada:p%40ss@${web.host}/?sig=hush`;
  web.authorization = `Basic ${btoa("ada:p@ss")}`;
  web.intercept = ({ url }, response) => !url.endsWith("?sig=hush") && response.writeHead(403).end();
  expect((await resolve(openSource(address, trusting))).package.location).toBe(`${web.url}/packages/web/1.0.0`);
  web.authorization = "another";
  await expect(versionIn(address, trusting)).rejects.toThrow(
    `the channel source ${web.url} is unavailable: stable: the server answers 401 Unauthorized`,
  );
});

test("a download is bounded, and is never redirected to plain HTTP", async () => {
  const { channels, web } = await site();
  expect(await fetchBytes(`${web.url}/stable`, trusting)).toHaveLength(statSync(join(channels.path, "stable")).size);
  web.intercept = (_, response) => response.end(Buffer.alloc(33 * 2 ** 20));
  await expect(fetchBytes(web.url, trusting)).rejects.toThrow("over the limit of 32 MiB");
  web.intercept = (_, response) => response.writeHead(302, { location: `http://${web.host}/` }).end();
  await expect(fetchBytes(web.url, trusting)).rejects.toThrow("redirects away from HTTPS");
  web.intercept = (_, response) => response.writeHead(302, { location: "/" }).end();
  await expect(fetchBytes(web.url, trusting)).rejects.toThrow("redirects more than 10 times");
});

test.each(["https://HOST", "http://HOST", "oci://HOST/addons", "git+https://HOST/a.git", "git+git://HOST/a.git"])(
  "a source that hangs is given up, and its connection ends: %s",
  async (address) => {
    const silent = keep(await silentServer());
    const source = openSource(address.replace("HOST", silent.host), { timeoutMs: 300 });
    await expect(source.revision()).rejects.toMatchObject(unavailable("within 0.3 s"));
    await expect(resolve(source)).rejects.toMatchObject(unavailable("within 0.3 s"));
    await until(() => expect(silent.open.size).toBe(0));

    const stopping = new AbortController();
    const poll = openSource(address.replace("HOST", silent.host), { signal: stopping.signal }).revision();
    await until(() => expect(silent.open.size).toBe(1));
    stopping.abort();
    await expect(poll).rejects.toMatchObject(unavailable("was stopped"));
    await until(() => expect(silent.open.size).toBe(0));
  },
);

test("the command takes an authority, a token and a proxy from flags or variables", async () => {
  const { web } = await site();
  const proxy = keep(await tunnellingProxy());
  web.authorization = "Bearer hush";
  const token = file("hush\n");
  expect((await renderWeb(["--channel", web.url])).stderr).toContain("give its CA with --channel-ca");

  const flags = ["--channel", web.url, "--channel-ca", tls.certificate, "--channel-token-file", token];
  const direct = await renderWeb(flags, { https_proxy: proxy.url, no_proxy: "127.0.0.1" });
  expect([direct.stderr, direct.stdout, proxy.tunnels]).toEqual(["", expect.stringContaining("value: 1.0.0"), []]);

  const proxied = await renderWeb([], {
    ...{ CHANDLER_CHANNELS: web.url, CHANDLER_CHANNEL_TOKEN_FILE: `${web.host}=${token}`, HTTPS_PROXY: proxy.url },
    ...{ NODE_EXTRA_CA_CERTS: tls.certificate, CHANDLER_CHANNEL_CA: certify(folder, "other").certificate },
    ...{ https_proxy: undefined, no_proxy: undefined, NO_PROXY: undefined },
  });
  expect([proxied.stdout, proxy.tunnels[0]]).toEqual([direct.stdout, web.host]);
});

test.each([
  [["--channel=https://127.0.0.1:1", "--channel=oci://127.0.0.1:2/a", "--channel-token-file=t"], "write HOST=FILE"],
  [["--channel-key=README.md"], "README.md holds no ECDSA, RSA or Ed25519 key"],
  [["--channel-ca=missing.pem"], "cannot read the CA file missing.pem: there is no such file"],
])("%j is refused at once", async (flags, message) => {
  expect(await renderWeb(flags)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
});
