import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Catalog, openSource, satisfies } from "@chandler/channels";
import { writeYaml } from "@chandler/input";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { execa } from "execa";
import { ChartRepository } from "../support/chart-repository.ts";
import { addonOf } from "../support/charts.ts";
import { LONG, chandler } from "../support/cli.ts";
import { cosign } from "../support/cosign.ts";
import { hasProgram } from "../support/debian.ts";
import { longDescribe } from "../support/long.ts";
import { Publisher, renderWeb, resolve, useScratch, versionIn } from "../support/publisher.ts";
import { PASSWORD, Registry, USER } from "../support/registry.ts";
import { WebServer, certify, silentServer } from "../support/web.ts";

const { folder, file, keep, keyPair } = useScratch();
const failing = (fields, text) => ({ ...fields, message: expect.stringContaining(text) });
const unavailable = (text) => failing({ name: "SourceUnavailable" }, text);
const valueIn = async (source, wish) =>
  /value: (.*)/.exec((await resolve(source, wish)).package.files.get("templates/all.yaml"))[1];
const later = () => openSource(keep(new Publisher()).release("9.0.0").path);

async function site(...charts) {
  const repository = keep(new ChartRepository());
  const archives = await Promise.all(charts.map((chart) => repository.pack(...[chart].flat())));
  await repository.index();
  const web = keep(await WebServer.start(repository.path));
  return { repository, archives, web, address: `helm+${web.url}`, source: openSource(`helm+${web.url}`) };
}

longDescribe("an index on a web server", () => {
  test("a chart has the digest that channel add gives it, from YAML and from JSON", async () => {
    const { repository, archives, address, source } = await site("v1.0.0+b.1");
    const { digest } = (await resolve(source, { version: "1.0.0+b.1" })).package;
    const added = await chandler(["channel", "add", "--chart", archives[0], "--dir", join(repository.home, "own")]);
    expect(added.stdout).toContain(digest);
    await repository.index("--json");
    expect((await resolve(openSource(address))).package.digest).toBe(digest);
  });

  test("a chart that is published again is read again, with a digest in the index or without", async () => {
    const { repository, source } = await site("1.0.0");
    for (const value of ["first", "second", "third"]) {
      await repository.pack("1.0.0", { value });
      await repository.index();
      if (value !== "first") repository.edit(({ web }) => delete web[0].digest);
      const before = await source.revision();
      expect([await valueIn(source), await source.revision()]).toEqual([value, before]);
    }
  });

  test("a wrong digest is refused, and the chart is tried again after a poll", async () => {
    const { repository, archives, web, source } = await site("1.0.0");
    const right = readFileSync(archives[0]);
    await repository.pack("1.0.0", { value: "changed" });
    const before = await source.revision();
    const mismatch = failing({ reason: "DigestMismatch" }, "but the index wants sha256:");
    for (let times = 0; times < 2; times++) await expect(resolve([source, later()])).rejects.toMatchObject(mismatch);
    expect(web.answers.filter((line) => line.endsWith(".tgz"))).toHaveLength(1);
    repository.write("web-1.0.0.tgz", right);
    expect(await source.revision()).not.toBe(before);
    expect(await valueIn(source)).toBe("1.0.0");
  });

  test("no later source stands in for a repository that fails", async () => {
    const { repository, archives, web, address, source } = await site("1.0.0");
    const fails = (first, error) => expect(resolve([first, later()])).rejects.toMatchObject(error);
    await fails(openSource(`${address}/typo`), unavailable("index.yaml was not found"));
    await fails(
      openSource(`helm+http://${keep(await silentServer()).host}`, { timeoutMs: 200 }),
      unavailable("no answer"),
    );
    await resolve(source);
    for (const [status, body, text] of [
      [503, "", "503 Service Unavailable"],
      [200, "<html>Sign in</html>", "a web page"],
    ]) {
      web.intercept = (_, response) => response.writeHead(status, { "retry-after": 3600 }).end(body);
      await expect(source.revision()).rejects.toMatchObject(unavailable(text));
      await fails(source, unavailable(text));
    }
    web.intercept = undefined;
    await source.revision();
    expect(await valueIn(source)).toBe("1.0.0");

    rmSync(archives[0]);
    await fails(openSource(address), unavailable("web-1.0.0.tgz: the server answers 404"));
    repository.write("index.yaml", "apiVersion: v1\nentries:\n  web: [\n");
    await fails(openSource(address), failing({ reason: "InvalidYAML" }, `${web.url}/index.yaml:`));
    // The rest of this answer never comes.
    web.intercept = (_, response) => response.writeHead(200, { "content-length": 2 ** 28 }).write("a") || true;
    await fails(openSource(address), failing({ reason: "LimitExceeded" }, "128 MiB"));
  });

  test("credentials go to their own host, wherever the index points", async () => {
    const { repository } = await site("1.0.0");
    const tls = certify(folder);
    const [web, files] = [
      keep(await WebServer.start(repository.path, tls)),
      keep(await WebServer.start(repository.path, tls)),
    ];
    web.authorization = `Basic ${btoa("ada:hush")}`;
    const [address, caFiles] = [`helm+https://ada:hush@${web.host}`, [tls.certificate]];
    expect(await versionIn(address, { caFiles })).toBe("1.0.0");
    await expect(versionIn(address)).rejects.toMatchObject(unavailable("--channel-ca"));

    await repository.index("--url", files.url);
    files.authorization = "Bearer other";
    await expect(versionIn(address, { caFiles })).rejects.toMatchObject(
      unavailable(`no credentials for ${files.host}`),
    );
    const credentials = [{ host: files.host, file: file("other"), holds: "token" }];
    expect(await versionIn(address, { caFiles, credentials })).toBe("1.0.0");
    expect(files.authorizations).toEqual([undefined, "Bearer other"]);
  });

  test("a built-in package stays, unless the address lists it", async () => {
    const { web, address } = await site(["99.0.0", { name: "memcached", value: "upstream" }]);
    const input = writeYaml(addonOf({ package: "memcached" }));
    const render = (channel) => chandler(["render", "-f", "-", "--channel", channel], { input });
    expect((await render(address)).stdout).toContain("image: ");
    expect(web.answers).toEqual([]);
    expect((await render(`${address}#other,memcached`)).stdout).toContain("value: upstream");
  });

  test("rbac, pin and outdated download only the versions that a resource selects", async () => {
    const { web, address } = await site("1.0.0", "1.1.0", "2.0.0", ["1.0.0", { name: "other" }]);
    const run = (command, spec) =>
      chandler([command, "-f", "-", "--channel", address], { input: writeYaml(addonOf({ package: "web", ...spec })) });
    const rbac = await run("rbac", { version: "^1" });
    expect([rbac.stdout, rbac.stderr]).toEqual(["configmaps", "covers only 1.1.0"].map(expect.stringContaining));
    expect((await run("pin", { version: "^1" })).stdout).toMatch(/version: "?1.1.0"?\n\s+digest: sha256:/);
    expect((await run("outdated", { version: "1.1.0" })).stdout).toMatch(/1.1.0 +2.0.0 +outdated/);
    const downloads = new Set(web.answers.filter((line) => line.endsWith(".tgz")));
    expect([...downloads]).toEqual(["200 /web-1.1.0.tgz", "200 /web-2.0.0.tgz"]);
  });

  test("kubeVersion admits the versions of Kubernetes that it does for helm", async () => {
    const ranges = ["=> v1.31-0, != 1.32.x", "1.30 - 1.31.5 !=1.30.0 || ~> 1.33.0-0", ">1.30-0 <=1.32-0"];
    const { repository, archives, source } = await site(
      ...ranges.map((kubeVersion, index) => [`${index}.0.0`, { kubeVersion }]),
    );
    for (const [index, archive] of archives.entries()) {
      const { kubernetes } = await source.charts.entryOf("web", `${index}.0.0`);
      for (const version of ["1.30.0", "1.31.5", "1.32.2", "1.33.1"]) {
        const result = await repository.helm(["template", archive, "--kube-version", version]).catch((error) => error);
        expect([kubernetes, version, satisfies(version, kubernetes)]).toEqual([kubernetes, version, !result.failed]);
      }
    }
  });
});

(LONG && hasProgram("docker-registry") ? describe : describe.skip)("charts in a registry", () => {
  let registry, login;
  const repository = keep(new ChartRepository());
  const open = (path, ...keyFiles) => openSource(`helm+oci://${registry.host}/${path}`, { ...login, keyFiles });
  const crane = (...args) => execa("crane", args, { env: registry.env });
  const pushTo = (path, ...chart) => keep(new ChartRepository()).push(registry, path, ...chart);
  beforeAll(async () => {
    registry = keep(await Registry.start());
    login = { dockerConfig: registry.folder };
    await repository.push(registry, "charts", "0.9.0");
    await repository.push(registry, "charts", "1.0.0+b.1");
    await repository.push(registry, "charts", "2.0.0", { kubeVersion: ">= 1.35.0-0" });
    await repository.push(registry, "charts", "3.0.0-rc.1");
    await crane("tag", `${registry.host}/charts/web:0.9.0`, "latest");
  });

  test("packages gives each tag's bounds", async () => {
    const flags = ["--channel", open("charts").location, "--channel-docker-config", registry.folder, "-o", "json"];
    const { stdout } = await chandler(["packages", "web", "--kube-version", "1.34.0", ...flags]);
    expect(JSON.parse(stdout).versions).toMatchObject([
      { version: "3.0.0-rc.1", channels: [] },
      { version: "2.0.0", kubernetes: ">= 1.35.0-0" },
      { version: "1.0.0+b.1", selected: true },
      { version: "0.9.0" },
    ]);
  });

  test("tags are versions, under a path or at the chart's own address", async () => {
    const source = open("charts");
    expect((await resolve(source, { channel: "beta" })).version).toBe("2.0.0");
    expect((await resolve(source, { version: "3.0.0-rc.1" })).version).toBe("3.0.0-rc.1");
    expect(await new Catalog([source]).entriesOf(source, "stable", "web")).toEqual([
      { name: "web", version: "2.0.0", kubernetes: ">= 1.35.0-0" },
      { name: "web", version: "1.0.0+b.1" },
      { name: "web", version: "0.9.0" },
    ]);
    await expect(resolve(source, { package: "wep" })).rejects.toThrow(
      'no source has a package "wep"; did you mean "web"?',
    );
    expect(await open("charts/web").list({ packages: true })).toEqual(["web"]);
    const flags = ["--channel", `helm+oci://${registry.host}/charts/web`, "--kube-version", "1.34.3"];
    expect((await renderWeb(flags, registry.env)).stdout).toContain("value: 1.0.0+b.1");
    const anonymous = openSource(`helm+oci://${registry.host}/charts`, { dockerConfig: file("{}") });
    await expect(resolve([anonymous, later()])).rejects.toMatchObject(unavailable("there are no credentials"));
  });

  test("tags may come in pages, and only the chart that is selected is pulled", async () => {
    const front = keep(await WebServer.start(folder));
    const requests = [];
    front.intercept = async ({ method, url }, response) => {
      requests.push(`${method} ${url.replace("/v2/charts/", "").replace(/sha256:\w+/, "DIGEST")}`);
      const headers = {
        authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`,
        accept: "application/vnd.oci.image.manifest.v1+json",
      };
      const reply = await fetch(`http://${registry.host}${url}`, { method, headers });
      if (!url.includes("web/tags/list"))
        return response
          .writeHead(reply.status, Object.fromEntries(reply.headers))
          .end(Buffer.from(await reply.arrayBuffer()));
      const tags = (await reply.json()).tags.sort();
      if (url.includes("last=")) return response.end(JSON.stringify({ tags: tags.slice(2) }));
      response
        .writeHead(200, { link: `<${url}?last=${tags[1]}>; rel="next"` })
        .end(JSON.stringify({ tags: tags.slice(0, 2) }));
    };
    const source = openSource(`helm+oci://${front.host}/charts`, login);
    expect(await valueIn(source, { kubeVersion: "1.34.0" })).toBe("1.0.0+b.1");
    const lists = ["GET tags/list", "GET web/tags/list", "GET web/tags/list?last=1.0.0_b.1"];
    const heads = ["HEAD web/manifests/2.0.0", "HEAD web/manifests/1.0.0_b.1"];
    const bounds = heads.flatMap((head) => [head, "GET web/manifests/DIGEST", "GET web/blobs/DIGEST"]);
    expect(requests.splice(0)).toEqual([...lists, ...bounds, "GET web/blobs/DIGEST"]);
    await source.revision();
    await resolve(source, { kubeVersion: "1.34.0" });
    expect(requests.sort()).toEqual([...lists, ...heads].sort());
  });

  test("a poll finds a new version, and a tag that was pushed again", async () => {
    const source = open("moving");
    await expect(resolve(source)).rejects.toMatchObject({ reason: "PackageNotFound" });
    for (const value of ["first", "second"]) {
      const before = await source.revision();
      await pushTo("moving", "1.0.0", { value });
      expect(await source.revision()).not.toBe(before);
      expect(await valueIn(source)).toBe(value);
    }
  });

  test("an index may point into a registry, and the package is the same", async () => {
    const own = keep(new ChartRepository());
    await own.push(registry, "indexed", "1.0.0+b.1");
    await own.index();
    own.edit(({ web }) => (web[0].urls = [`oci://${registry.host}/indexed/web:1.0.0+b.1`]));
    const address = `helm+${keep(await WebServer.start(own.path)).url}`;
    const digestIn = async (source) => (await resolve(source)).package.digest;
    expect(await digestIn(openSource(address, login))).toBe(await digestIn(open("indexed")));
    await pushTo("indexed", "1.0.0+b.1", { value: "changed" });
    await expect(versionIn(address, login)).rejects.toMatchObject({ reason: "DigestMismatch" });
  });

  test("with a key, a chart needs cosign's signature, and must be what its tag says", async () => {
    const run = (command, ...args) => cosign(command, args, { cwd: folder, env: registry.env });
    const [pinned] = await Promise.all([pushTo("signed", "1.0.0"), run("generate-key-pair")]);
    const key = file(readFileSync(join(folder, "cosign.pub")));
    const source = open("signed", key);
    const refused = (text) =>
      expect(resolve([source, later()])).rejects.toMatchObject(failing({ reason: "SignatureInvalid" }, text));
    await refused("no key of --channel-key has signed it");
    await run("sign", "--key", "cosign.key", pinned);
    await source.revision();
    expect(await valueIn(source)).toBe("1.0.0");

    await crane("tag", pinned, "2.0.0");
    await source.revision();
    await refused("what is signed there is web 1.0.0");

    file(readFileSync(keyPair().pub), key);
    await expect(resolve(source, { version: "1.0.0" })).rejects.toMatchObject({ reason: "SignatureInvalid" });
  });
});
