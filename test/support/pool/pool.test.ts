import { refOf } from "@chandler/object";
import { until } from "@chandler/testkit";
import { afterEach, expect } from "@jest/globals";
import { longTest } from "../long.ts";
import { clusterRole, configMap, crd, inNamespace, namespace, object } from "../objects.ts";
import { BorrowedPlane } from "./borrowed-plane.ts";
import { policyAgainst } from "./policies.ts";

let plane;
afterEach(() => plane?.stop());

async function borrowAgain() {
  const last = plane;
  await last.stop();
  plane = await BorrowedPlane.start();
  return last;
}

const KINDS = "namespaces,crds,apiservices,clusterroles,validatingwebhookconfigurations,addons";
const contents = () => plane.kubectl(["get", KINDS, "--all-namespaces", "--output=name"]);

longTest("a control plane is lent again with nothing of its last borrower's", async () => {
  plane = await BorrowedPlane.start();
  const [before, role] = [await contents(), await plane.client.get(refOf(clusterRole("chandler")))];
  const held = { ...configMap("held"), metadata: { name: "held", namespace: "left", finalizers: ["example.com/x"] } };
  const addon = object("addons.x-k8s.io/v1alpha1", "Addon", "left", { spec: { package: "app" } });
  for (const each of [namespace("left"), held, inNamespace(addon, "left"), crd("Left")]) await plane.client.apply(each);
  await plane.client.patch(refOf(role), { rules: [] });
  await plane.client.delete(refOf(clusterRole("view")));
  const token = await plane.kubectl(["-n", "chandler-system", "create", "token", "chandler"]);
  await plane.kubectl(["--token", token, "version"]);
  expect(plane.auditLog()).not.toEqual([]);
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] };
  const webhook = { name: "dead.example.com", admissionReviewVersions: ["v1"], sideEffects: "None", rules: [rule] };
  const webhooks = [{ ...webhook, clientConfig: { url: "https://127.0.0.1:1" } }];
  await plane.client.apply(
    object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "x", { webhooks }),
  );
  const write = () => plane.client.create(inNamespace(configMap("probe"), "default"), { dryRun: true });
  await until(() => expect(write()).rejects.toThrow("dead.example.com"));

  const last = await borrowAgain();
  expect(plane.server).toBe(last.server);
  expect(await contents()).toBe(before);
  expect(await plane.client.get(refOf(held))).toBeUndefined();
  expect((await plane.client.get(refOf(role))).rules).toEqual(role.rules);
  expect(plane.auditLog()).toEqual([]);
  await write();
  await expect(last.client.with({ retries: 0 }).get(refOf(role))).rejects.toThrow("given back");
});

longTest("the last borrower's admission policy does not hold", async () => {
  plane = await BorrowedPlane.start();
  const probe = inNamespace(configMap("probe"), "default");
  for (const each of policyAgainst("probe")) await plane.client.create(each);
  await until(() => expect(plane.client.create(probe, { dryRun: true })).rejects.toThrow("denied request"));
  const last = await borrowAgain();
  expect(plane.server).toBe(last.server);
  await plane.client.create(probe);
});

longTest("one whose own CRDs were changed is not lent again", async () => {
  plane = await BorrowedPlane.start();
  await plane.kubectl(["label", "crd", "addons.addons.x-k8s.io", "changed=true"]);
  const last = await borrowAgain();
  expect(plane.token).not.toBe(last.token);
});
