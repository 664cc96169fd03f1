// What nodes and container runtimes need of the built-in packages, and of the project's own images.
import { readFileSync } from "node:fs";
import { readDocument } from "@chandler/input";
import { listImages } from "@chandler/render";
import { NODE_VERSION } from "@chandler/testkit";
import { expect, test } from "@jest/globals";
import { listedIn, newestOf, renderedItems } from "../support/built-in.ts";
import { ROOT } from "../support/cli.ts";

const names = [...new Set(listedIn("stable").map(({ name }) => name))];
const imagesOf = async (kind, spec) => listImages(await renderedItems(kind, spec)).images;

// CRI-O refuses a name with no registry, as ambiguous.
test("the newest version of each package names each image's registry", async () => {
  const specs = names.map((name) => ({ package: name, version: newestOf(name) }));
  const { images } = listImages(await renderedItems("Addon", ...specs));
  expect(images).toContain("docker.io/library/busybox:1.37");
  expect(images.filter((image) => !/^(localhost|[\w-]+(\.[\w-]+)+)\//.test(image))).toEqual([]);
});

test.each([
  ["Memcached", "1.6.45", "memcached", "mirror.example/library/memcached:9"],
  ["Dashboard", "2.7.0", "kubernetesui/dashboard", "mirror.example/kubernetesui/dashboard:9"],
])("%s has the images of %s under a mirror, and %s still matches", async (kind, version, name, image) => {
  const spec = { images: [{ name, newTag: "9" }], imageRegistry: "mirror.example" };
  const [before, now] = await Promise.all([imagesOf(kind, { ...spec, version }), imagesOf(kind, spec)]);
  expect(now).toContain(image);
  expect(now).toEqual(before);
});

test("fluent-bit runs on tainted nodes, and loads the parsers that pods may name", async () => {
  const items = await renderedItems("Addon", { package: "fluent-bit" });
  const [{ spec }, { data }] = ["DaemonSet", "ConfigMap"].map((kind) => items.find((item) => item.kind === kind));
  const { tolerations, containers } = spec.template.spec;
  expect(tolerations).toEqual([{ operator: "Exists" }]);
  const file = readDocument(data["fluent-bit.yaml"], "fluent-bit.yaml").value.service.parsers_file;
  expect(file).toBe("/fluent-bit/etc/parsers.conf");
  expect(containers[0].volumeMounts.filter(({ mountPath }) => file.startsWith(`${mountPath}/`))).toEqual([]);
});

test("every Dockerfile has one base, with the Node.js that is tested", () => {
  const files = ["Dockerfile", "Dockerfile.job", "packages/cli/src/scaffold/tool-files.ts"];
  const bases = files.flatMap((file) => readFileSync(ROOT + file, "utf8").match(/(?<=FROM )\S+/g));
  expect([...new Set(bases)]).toEqual([expect.stringMatching(`^node:${parseInt(NODE_VERSION)}-alpine3`)]);
});
