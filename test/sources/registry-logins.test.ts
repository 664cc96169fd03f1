// Real crane and chandler are given the same Docker config, and a front before a real registry sees who logs in.
import { chmodSync, mkdirSync, mkdtempSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { openSource, pushFolder } from "@chandler/channels";
import { afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { execa } from "execa";
import { dockerLogin } from "../../packages/channels/src/oci/docker-config.ts";
import { parseReference } from "../../packages/channels/src/oci/reference.ts";
import { hasProgram } from "../support/debian.ts";
import { longDescribe } from "../support/long.ts";
import { Publisher, useScratch } from "../support/publisher.ts";
import { RegistryFront } from "../support/registry-front.ts";
import { Registry } from "../support/registry.ts";

const { folder, file, keep } = useScratch();
const as = (user) => ({ auth: btoa(`${user}:pw`) });
const HELPERS = {
  one: `echo '{"Username": "one", "Secret": "pw"}'`,
  two: `echo '{"username": "two", "secret": "pw"}'`,
  oauth: `echo '{"Username": "<token>", "Secret": "rt"}'`,
  echo: `printf '{"Username": "echo", "Secret": "%s"}' "$server"`,
  host: `case $server in *addons) echo credentials not found in native keychain; exit 1; esac; docker-credential-one </dev/null`,
  hub: `[ "$server" = https://index.docker.io/v1/ ] && docker-credential-one </dev/null`,
  empty: "echo credentials not found in native keychain; exit 1",
  locked: "echo the keyring is locked; echo run unlock >&2; exit 1",
  chatty: "echo hush",
};
for (const [name, script] of Object.entries(HELPERS))
  chmodSync(file(`#!/bin/sh\nserver=$(cat)\n${script}\n`, join(folder, `docker-credential-${name}`)), 0o755);

const outer = { ...process.env };
afterEach(() => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, outer);
});

/** Makes a home with the config at `place`: a path in it, or a variable. Both clients then find it by themselves. */
function install(config, host, place = "docker/config.json") {
  const home = mkdtempSync(join(folder, "home"));
  const text = JSON.stringify(config).replaceAll("HOST", host);
  Object.assign(process.env, {
    ...{ PATH: `${folder}:${outer.PATH}`, HOME: home, DOCKER_CONFIG: `${home}/docker`, DOCKER_AUTH_CONFIG: "" },
    ...{ REGISTRY_AUTH_FILE: `${home}/auth.json`, XDG_RUNTIME_DIR: `${home}/run`, XDG_CONFIG_HOME: `${home}/config` },
  });
  if (place === "DOCKER_AUTH_CONFIG") {
    process.env[place] = text;
    place = "docker/config.json";
  }
  mkdirSync(dirname(join(home, place)), { recursive: true });
  file(process.env.DOCKER_AUTH_CONFIG ? "{}" : text, join(home, place));
}

(hasProgram("docker-registry") ? describe : describe.skip)("logins at a real registry", () => {
  let registry;
  const start = async (fields) => keep(await RegistryFront.start(registry, fields));
  const addressAt = ({ host }, user = "") => `oci://${user}${host}/team/addons:prod`;
  const lastIdentity = ({ requests }) => requests.findLast(({ path }) => path.includes("manifests")).identity;
  beforeAll(async () => {
    registry = keep(await Registry.start());
    const { path } = keep(new Publisher()).release("1.0.0");
    await pushFolder(path, addressAt(registry), { dockerConfig: registry.folder });
  });

  async function identities(config, { place, ...fields } = {}) {
    const front = await start(fields);
    install(config, front.host, place);
    const outcomeOf = (attempt) => attempt.then(lastIdentity.bind(null, front), () => "fails");
    const crane = await outcomeOf(execa("crane", ["manifest", `${front.host}/team/addons:prod`], { env: process.env }));
    return { crane, chandler: await outcomeOf(openSource(addressAt(front)).revision()) };
  }

  longDescribe("beside crane", () => {
    const ada = { auths: { HOST: as("ada") } };
    const noOauth = { intercept: ({ method, send }) => method === "POST" && send(404) };
    test.each([
      [{}, "anonymous"],
      [ada, "ada:pw"],
      [ada, "ada:pw", { scheme: "basic" }],
      ...["auth.json", "run/containers/auth.json", "DOCKER_AUTH_CONFIG"].map((place) => [ada, "ada:pw", { place }]),
      ...["https://HOST", "http://HOST/", "https://HOST/v1/", "HOST/v2/", "https://HOST/api/docker", "HOST/team"].map(
        (key) => [{ auths: { [key]: as("ada") } }, "ada:pw"],
      ),
      [{ auths: { HOST0: as("bob"), "127.0.0.1": as("bob") } }, "anonymous"],
      [{ auths: { "https://HOST": as("bob"), HOST: as("ada") } }, "ada:pw"],
      [{ auths: { "HOST/other": as("bob"), HOST: as("cy"), "HOST/team/addons": as("ada") } }, "ada:pw"],
      [{ auths: { "HOST/team/add": as("bob"), "HOST/team/addons/more": as("bob"), HOST: as("ada") } }, "ada:pw"],
      [{ auths: { "HOST/team/addons": {}, HOST: as("ada") } }, "ada:pw"],
      [{ auths: { HOST: { username: "ada", password: "p:w " } } }, "ada:p:w "],
      [{ auths: { HOST: { auth: btoa("ada:p:w "), username: "bob", password: "x" } } }, "ada:p:w "],
      [{ Auths: { HOST: { Username: "ada", Password: "pw" } } }, "ada:pw"],
      [{ auths: { HOST: { auth: btoa("0:"), identitytoken: "rt" } } }, "refresh:rt"],
      [{ auths: { HOST: { identityToken: "rt" } } }, "refresh:rt"],
      [{ auths: { HOST: { ...as("ada"), identitytoken: "rt" } } }, "ada:pw", noOauth],
      [{ auths: { HOST: { ...as("ada"), identitytoken: "rt" } } }, "ada:pw", { scheme: "basic" }],
      [{ auths: { HOST: { ...as("ada"), registrytoken: "direct" } } }, "direct"],
      [{ auths: { HOST: { registrytoken: "direct" } } }, "direct", { scheme: "basic" }],
      [{ ...ada, credsStore: "one" }, "one:pw"],
      [{ auths: { HOST: {} }, credsStore: "host" }, "one:pw"],
      [{ credsStore: "oauth" }, "refresh:rt"],
      [{ credsStore: "empty" }, "anonymous"],
      [{ ...ada, credHelpers: { HOST: "two" } }, "two:pw"],
      [{ ...ada, credHelpers: { "example.com": "two" } }, "ada:pw"],
      [{ credsStore: "empty", credHelpers: { HOST: "two" } }, "two:pw"],
      [{ ...ada, credsStore: "empty", credHelpers: { HOST: "" } }, "ada:pw"],
      [{ credHelpers: { HOST: "one", "HOST/team/addons": "two" } }, "two:pw"],
      [{ auths: { "HOST/team/addons": as("ada") }, credHelpers: { HOST: "one" } }, "ada:pw"],
    ])("%j logs in as %s", async (...[config, identity, fields]) => {
      expect(await identities(config, fields)).toEqual({ crane: identity, chandler: identity });
    });

    test.each([
      // Podman and the kubelet take a key for all that is below it.
      [{ auths: { HOST: as("bob"), "HOST/team": as("ada") } }, "bob:pw", "ada:pw"],
      [{ auths: { "HOST/a": as("bob"), "HOST/b": as("bob") } }, "bob:pw", "anonymous"],
      // Docker prefers the host's own helper too.
      [{ credsStore: "one", credHelpers: { HOST: "two" } }, "one:pw", "two:pw"],
      [{ auths: { HOST: { auth: btoa("ada:pw\n") } } }, "ada:pw\n", "ada:pw"],
      [{ auths: { HOST: as("ada"), other: { auth: "?" } } }, "fails", "ada:pw"],
      [{ ...ada, credsStore: "empty" }, "anonymous", "ada:pw"],
      ...["locked", "absent", "chatty"].map((credsStore) => [{ credsStore }, "fails", "anonymous"]),
    ])("with %j, crane is %j and chandler %j", async (config, crane, chandler) => {
      expect(await identities(config)).toEqual({ crane, chandler });
    });

    // `crane auth get` shows the login that crane would use, and makes no request.
    test.each([
      ["docker.io", { auths: { "https://index.docker.io/v1/": as("ada") } }, "pw"],
      ["index.docker.io", { auths: { "https://index.docker.io/v1/": as("ada") } }, "pw"],
      ["registry-1.docker.io", { auths: { "registry-1.docker.io": as("ada") } }, "pw"],
      ["docker.io", { credHelpers: { "https://index.docker.io/v1/": "echo" } }, "https://index.docker.io/v1/"],
      ["docker.io", { credsStore: "hub" }, "pw"],
    ])("Docker Hub as %s finds its login in %j", async (host, config, secret) => {
      install(config, "");
      const theirs = JSON.parse((await execa("crane", ["auth", "get", host], { env: process.env })).stdout);
      const { login } = await dockerLogin(parseReference(`oci://${host}/addons`), {});
      expect([login.password, theirs.Secret]).toEqual([{ username: theirs.Username, secret }, secret]);
    });
  });

  test.each([
    [{ credsStore: "locked" }, "docker-credential-locked failed: the keyring is locked run unlock"],
    [{ credsStore: "absent" }, "docker-credential-absent is not on PATH"],
    [{ credsStore: "chatty" }, "docker-credential-chatty does not answer in JSON"],
    [{ auths: { HOST: { auth: "hush" } } }, "is not USER:PASSWORD in base64"],
    [{ credsStore: "empty" }, "/team/addons"],
  ])("with %j, a refusal ends in its cause", async (config, cause) => {
    const front = await start({ admits: () => false });
    install(config, front.host);
    const message = await openSource(addressAt(front)).revision().catch(String);
    expect(message).toMatch(new RegExp(`401 Unauthorized, and there are no credentials for .*${cause}$`));
    expect(message).not.toContain("hush");
  });

  test("Podman's lasting file is read where Docker has none", async () => {
    install({ auths: { HOST: as("ada") } }, "example.com", "config/containers/auth.json");
    expect((await dockerLogin(parseReference("oci://example.com/a"), {})).login.password.username).toBe("ada");
  });

  test("a config that is no JSON is refused by its line, and is not quoted", async () => {
    const dockerConfig = file('{\n"auths": {"a": {"auth": "hush"},\n}}');
    await expect(dockerLogin(parseReference("oci://example.com/a"), { dockerConfig })).rejects.toMatchObject({
      message: `the Docker config ${dockerConfig} is not a JSON object; see line 3`,
    });
  });

  /** A folder whose files change as the kubelet changes those of a mounted Secret. */
  function mountedSecret(name) {
    const mount = mkdtempSync(join(folder, "mount"));
    symlinkSync(`..data/${name}`, join(mount, name));
    const write = (content) => {
      const version = mkdtempSync(join(mount, "..version"));
      file(content, join(version, name));
      symlinkSync(version, join(mount, "..next"));
      renameSync(join(mount, "..next"), join(mount, "..data"));
    };
    return { mount, path: join(mount, name), write };
  }

  test.each([
    ["ECR", "token", "AWS", { scheme: "basic" }, 403],
    ["ECR", ".dockerconfigjson", "AWS", { scheme: "basic" }, 403],
    ["GAR", "token", "oauth2accesstoken", {}, 401],
    ["ACR", ".dockerconfigjson", "00000000-0000-0000-0000-000000000000", {}, 401],
    ["Docker Hub", "login", "ada", {}, 401],
    ["Harbor", "token", "robot$team+chandler", {}, 401],
    ["GHCR", "token", "x-access-token", {}, 401],
  ])("a login as for %s, in the %s of a mounted Secret, is renewed with no failed poll", async (...row) => {
    const [, name, user, fields, refusal] = row;
    let valid;
    const front = await start({
      ...fields,
      intercept: ({ identity, send, front }) =>
        identity &&
        identity !== valid &&
        send(refusal, refusal === 401 ? { "www-authenticate": front.challenge() } : {}),
    });
    const secret = mountedSecret(name);
    const renew = (token) => {
      valid = `${user}:${token}`;
      const config = JSON.stringify({ auths: { [front.host]: { auth: btoa(valid) } } });
      secret.write({ token: `${token}\n`, login: valid }[name] ?? config);
    };
    const holds = { token: "token", login: "basic" }[name];
    const options = holds
      ? { credentials: [{ host: front.host, file: secret.path, holds }] }
      : { dockerConfig: secret.mount };
    const source = openSource(
      addressAt(front, name === "token" && user !== "x-access-token" ? `${user}@` : ""),
      options,
    );
    for (const token of ["first", "second"]) {
      renew(token);
      await source.revision();
      expect(lastIdentity(front)).toBe(`${user}:${token}`);
    }
    valid = "neither";
    await expect(source.revision()).rejects.toThrow("to the credentials that were given");
    renew("third");
    await source.revision();
  });

  test("a token that is refused for want of a user says how to give one", async () => {
    const front = await start({ admits: () => false });
    const credentials = [{ host: front.host, file: file("hush"), holds: "token" }];
    await expect(openSource(addressAt(front), { credentials }).revision()).rejects.toThrow(`oci://USER@${front.host}/`);
  });
});
