import { ApiError } from "@chandler/kube";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { impersonating, inMember } from "./proxy/identity.ts";
import { asRefusal } from "./http/replies.ts";
import { routeOf } from "./http/route.ts";

const seeded = { seed: 9, numRuns: 500 };
const joined = (...parts) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 6 }).map((all) => all.join(""));
const nameFor = (username) => inMember({ username, groups: [] }).username;

test("a person keeps their name and groups, and what is built in gets a prefix", () => {
  const groups = ["oidc:ops", "system:masters", "kubeadm:cluster-admins", "system:nodes", "system:authenticated"];
  expect(inMember({ username: "ann@example.com", groups })).toEqual({
    username: "ann@example.com",
    groups: ["oidc:ops", "management:system:masters", "management:kubeadm:cluster-admins", "management:system:nodes"],
  });
  for (const name of ["kubernetes-admin", "kube-apiserver-kubelet-client", "eks:addon-manager", "clusterAdmin"])
    expect(nameFor(name)).toBe(`management:${name}`);
});

test.each(["", " system:masters", "\tsystem:masters", "a\r\nImpersonate-Group: system:masters"])(
  "%j is no name",
  (name) => {
    expect(() => nameFor(name)).toThrow("cannot be impersonated");
    expect(() => inMember({ username: "ann", groups: [name] })).toThrow("cannot be impersonated");
  },
);

test("no two callers share a name in a member, and none has one of the system's", () => {
  const name = joined("system:", "management:", "a");
  const property = fc.property(name, name, (one, other) => {
    expect(nameFor(one) === nameFor(other)).toBe(one === other);
    expect(nameFor(one)).not.toMatch(/^system:/);
  });
  fc.assert(property, seeded);
});

test("a name beyond Latin-1 travels as UTF-8", () => {
  const header = impersonating({ username: "李é", groups: [] })["Impersonate-User"];
  expect(Buffer.from(header, "latin1").toString()).toBe("李é");
});

test("no path that is accepted leaves the member's own prefix, however a server decodes it", () => {
  let accepted = 0;
  const property = fc.property(joined("/", "\\", ".", "..", "%2e", "%2E", "%2f", "%5c", "a"), (path) => {
    let route;
    try {
      route = routeOf(`/api/v1/region/east/cluster/blue/proxy/${path}`);
    } catch (error) {
      return error.code === 400;
    }
    accepted++;
    const paths = [route.rest, decodeURIComponent(route.rest)].map((rest) => new URL(`https://h/own${rest}`).pathname);
    return route.name === "blue" && paths.every((each) => each.startsWith("/own/"));
  });
  fc.assert(property, seeded);
  expect(accepted).toBeGreaterThan(100);
});

test("a caller that the management cluster throttles is told to try again", () => {
  const refusal = asRefusal(new ApiError(429, { message: "too many requests" }));
  expect(refusal).toMatchObject({ code: 429, options: { headers: { "Retry-After": "1" } } });
});
