import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { bearerChallenge } from "./challenge.ts";
import { keysByScope, scopesOf } from "./docker-keys.ts";
import { DOCKER_HUB } from "./reference.ts";
import { tokenUserAdvice } from "./token-users.ts";

test.each([
  [
    'Bearer realm="https://a/t",scope="repository:a:pull,push"',
    { realm: "https://a/t", scope: "repository:a:pull,push" },
  ],
  [
    'Basic realm="x", bearer Realm=https://a/t, service = "s\\"", Other realm="y"',
    { realm: "https://a/t", service: 's"' },
  ],
  ['Basic realm="Bearer realm=x"', undefined],
  [undefined, undefined],
])("the challenge %j", (header, expected) => {
  const challenge = bearerChallenge(header);
  expect(challenge && Object.fromEntries(challenge)).toEqual(expected);
});

test.each([
  "docker.io",
  "index.docker.io",
  "https://index.docker.io/v1/",
  "Registry-1.docker.io:443",
  "docker.io/team/",
])("the key %s is Docker Hub's", (key) => {
  const keys = ["docker.io/other", key, "docker.io.example.com"];
  expect([...keysByScope(keys, scopesOf(DOCKER_HUB, "team/addons")).values()]).toEqual([key]);
});

test("among several keys of a host, only those above the repository count, the narrowest first", () => {
  const path = fc.array(fc.constantFrom("a", "ab", "b"), { maxLength: 3 });
  const keys = fc.uniqueArray(
    path.map((parts) => ["h", ...parts].join("/")),
    { minLength: 2 },
  );
  const holds = fc.property(keys, path, (keys, parts) => {
    const repository = ["a", ...parts].join("/");
    const above = keys.filter((key) => `h/${repository}/`.startsWith(`${key}/`)).sort((a, b) => b.length - a.length);
    expect([...keysByScope(keys, scopesOf("h", repository)).values()]).toEqual(above);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test.each([
  ["123456789012.dkr.ecr.eu-west-1.amazonaws.com", "oci://AWS@123456789012."],
  ["europe-west1-docker.pkg.dev", "oci://oauth2accesstoken@europe"],
  ["shop.azurecr.io", "oci://00000000-0000-0000-0000-000000000000@shop"],
  [DOCKER_HUB, "oci://USER@docker.io/"],
])("a token for %s needs %s", (host, advice) => {
  expect(tokenUserAdvice(host)).toContain(advice);
});
