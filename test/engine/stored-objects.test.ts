// Changes to CRDs that have objects. The rules have their tables in packages/apply/src/crds.
import { each } from "@chandler/apply";
import { eventually } from "@chandler/testkit";
import { beforeAll, expect, test } from "@jest/globals";
import { diffOf } from "../support/charts.ts";
import { charts, hook } from "../support/hook-charts.ts";
import { longDescribe } from "../support/long.ts";
import { annotated, configMap, crd, custom, inNamespace, object } from "../support/objects.ts";
import { listen } from "../support/proxy.ts";
import { webhookConfiguration, webhookServer } from "../support/webhook.ts";
import { until, useWorld } from "../support/world.ts";

const [size, colour] = [{ type: "integer" }, { type: "string" }];
const both = { size, colour };

/** The last version is the storage version. */
function definition(kind, versions, group = "example.com") {
  const { spec, ...rest } = crd(kind);
  const all = Object.entries(versions).map(([name, properties], index, { length }) => ({
    ...{ name, served: true, storage: index === length - 1 },
    schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
  }));
  return { ...rest, metadata: { name: `${spec.names.plural}.${group}` }, spec: { ...spec, group, versions: all } };
}

longDescribe("a change to a CRD", () => {
  const world = useWorld();
  beforeAll(() =>
    world.grant("migration", [
      { apiGroups: ["apiextensions.k8s.io"], resources: ["customresourcedefinitions/status"], verbs: ["patch"] },
    ]),
  );

  /** Installs the first of these lists of objects as 1.0.0, and stores the others' objects beside it. */
  async function install(contents, stored) {
    const addon = await world.install(Object.fromEntries(contents.map((all, at) => [`${at + 1}.0.0`, [all].flat()])));
    await addon.ready();
    await each(stored, (one) => until(() => world.apply(inNamespace(one, addon.namespace))));
    return addon;
  }
  const upgrade = (addon, version) => addon.update({ version }).then(() => addon.ready(version));
  const requestsFor = (resource) => world.plane.auditLog().filter(({ objectRef }) => objectRef?.resource === resource);
  const red = (kind, name = "mine") => custom(kind, name, { spec: { size: 1, colour: "crimson" } });

  test.concurrent(
    "that would drop a stored field stalls before any write, in diff too, until it is allowed",
    async () => {
      const [wide, narrow] = [definition("Kite", { v1: both }), definition("Kite", { v1: { size } })];
      const addon = await install([wide, [narrow, configMap("new")]], [red("Kite"), custom("Kite", "plain")]);
      const line = `Kite ${addon.namespace}/mine: spec.colour would be dropped`;
      const diff = await diffOf(addon, { version: "2.0.0" });
      expect([diff.exitCode, diff.stderr]).toEqual([2, expect.stringContaining(line)]);

      await addon.update({ version: "2.0.0" });
      expect((await addon.stalled("StoredDataAtRisk")).errors).toEqual([
        expect.stringContaining("allow-data-loss"),
        line,
      ]);
      expect(await addon.object(configMap("new"))).toBeUndefined();
      expect((await addon.object(red("Kite"))).spec.colour).toBe("crimson");

      await addon.update({
        patches: [
          annotated(object(wide.apiVersion, wide.kind, wide.metadata.name), {
            "addons.x-k8s.io/allow-data-loss": "enabled",
          }),
        ],
      });
      await addon.ready("2.0.0");
    },
  );

  test.concurrent(
    "that would invalidate an object on a later page stalls until that is mended, and quotes no value",
    async () => {
      const many = Array.from({ length: 60 }, (_, index) => custom("Sail", `fine-${index}`));
      const strict = definition("Sail", { v1: { size, colour: { ...colour, enum: ["blue"] } } });
      const addon = await install([definition("Sail", { v1: both }), strict], [...many, red("Sail")]);
      await addon.update({ version: "2.0.0" });
      expect((await addon.stalled("StoredDataAtRisk")).errors[1]).toMatch(/mine: spec.colour would break enum/);
      await addon.event("StoredDataAtRisk");
      expect(JSON.stringify([await addon.get(), await addon.events()])).not.toContain("crimson");
      expect(requestsFor("sails").filter(({ requestURI }) => !requestURI.includes("limit=50"))).toEqual([]);
      await world.patch(red("Sail"), addon.namespace, { spec: { colour: "blue" } });
      await addon.retry();
      await addon.ready("2.0.0");
    },
  );

  test.concurrent("that harms nothing goes through, and lists nothing if only its prose changes", async () => {
    const described = annotated(definition("Mast", { v1: { size: { ...size, description: "New" }, colour } }), {
      a: "b",
    });
    const versions = [definition("Mast", { v1: both }), described, definition("Mast", { v1: { size } })];
    const addon = await install(versions, [custom("Mast", "plain")]);
    await upgrade(addon, "2.0.0");
    expect(requestsFor("masts")).toEqual([]);
    await upgrade(addon, "3.0.0");
    expect(requestsFor("masts")).not.toEqual([]);
  });

  test.concurrent("is not held by the package's own objects, which it rewrites or prunes", async () => {
    const before = [definition("Rope", { v1: both }), red("Rope", "kept"), red("Rope", "pruned")];
    await upgrade(await install([before, [definition("Rope", { v1: { size } }), custom("Rope", "kept")]], []), "2.0.0");
  });

  test.concurrent("goes through with a warning that names no object, where they may not be listed", async () => {
    const versions = [{ v1: both }, { v1: { size } }, { v2: { size } }].map((each) =>
      definition("Flag", each, "example.org"),
    );
    const addon = await install(versions, [{ ...red("Flag"), apiVersion: "example.org/v1" }]);
    await upgrade(addon, "2.0.0");
    await addon.retry();
    await addon.status({
      lastRetry: expect.any(String),
      message: expect.stringMatching(/not checked.*resources: \[flags\]/),
    });
    await addon.update({ version: "3.0.0" });
    expect((await addon.stalled("Rejected")).message).toMatch(/storedVersions.*may not list flags/);
    await addon.event("Rejected");
    expect(JSON.stringify([await addon.get(), await addon.events()])).not.toContain("mine");
  });

  test.concurrent.each([
    ["Hull", "after a version that has both", [{ v1: both }, { v1: both, v2: both }, { v2: both }]],
    ["Keel", "while it is the storage version", [{ v1: both }, { v2: both }]],
  ])("that drops a stored version of %s, %s, migrates the objects", async (kind, _, steps) => {
    const stored = ["a", "b", "c"].map((name) => red(kind, name));
    const addon = await install(
      steps.map((each) => definition(kind, each)),
      stored,
    );
    for (let major = 2; major < steps.length; major++) await upgrade(addon, `${major}.0.0`);
    const version = `${steps.length}.0.0`;
    const before = await world.get(crd(kind));
    const diff = await diffOf(addon, { version });
    expect([diff.exitCode, diff.stderr]).toEqual([1, expect.stringContaining("would be migrated to v2")]);
    expect(await world.get(crd(kind))).toEqual(before);

    await upgrade(addon, version);
    expect((await world.get(crd(kind))).status.storedVersions).toEqual(["v2"]);
    // A list would fail on an object that is still stored as v1, and an apply on a manager that is recorded in it.
    const apiVersion = "example.com/v2";
    expect(await eventually(() => world.client.list({ apiVersion, kind }))).toMatchObject(
      stored.map(({ spec }) => ({ spec })),
    );
    await world.apply(inNamespace({ ...stored[0], apiVersion, spec: { size: 2 } }, addon.namespace));
    expect((await addon.object({ ...stored[0], apiVersion })).spec).toEqual({ size: 2 });
  });

  test.concurrent("whose migration would drop a field, or be refused, leaves the CRD as it is", async () => {
    const versions = [{ v1: both }, { v2: { size } }, { v2: both }].map((each) => definition("Deck", each));
    const addon = await install(versions, [red("Deck")]);
    await addon.update({ version: "2.0.0" });
    expect((await addon.stalled("StoredDataAtRisk")).message).toContain("spec.colour would be dropped");

    const server = webhookServer(world.plane, () => "hands off");
    const rule = { apiGroups: ["example.com"], resources: ["decks"] };
    await world.apply(webhookConfiguration(world.plane, "decks", await listen(server), rule));
    await until(() =>
      expect(world.patch(red("Deck"), addon.namespace, {}, { dryRun: true })).rejects.toThrow("hands off"),
    );
    await addon.update({ version: "3.0.0" });
    expect((await addon.stalled("Rejected")).message).toMatch(/cannot be migrated.*mine.*hands off/);
    expect((await world.get(crd("Deck"))).metadata.generation).toBe(1);
    server.close().closeAllConnections();
  });

  test.concurrent("is held before a chart's hooks run", async () => {
    const early = hook(configMap("early"), "pre-upgrade");
    const addon = await world.install(
      charts([definition("Oar", { v1: both })], [definition("Oar", { v1: { size } }), early]),
    );
    await addon.ready();
    await until(() => world.apply(inNamespace(red("Oar"), addon.namespace)));
    await addon.update({ version: "2.0.0" });
    await addon.stalled("StoredDataAtRisk");
    expect(await addon.object(early)).toBeUndefined();
  });

  test.concurrent("that a repair would make is held too", async () => {
    const addon = await install([definition("Helm", { v1: { size } })], []);
    await addon.update({ suspend: true }).then(() => addon.status({ phase: "Suspended" }));
    await world.apply(definition("Helm", { v1: both }));
    await until(() => world.apply(inNamespace(red("Helm"), addon.namespace)));
    await addon.update({ suspend: false });
    await addon.stalled("StoredDataAtRisk");
    expect((await addon.object(red("Helm"))).spec.colour).toBe("crimson");
  });
});
