import { expect, test } from "@jest/globals";
import { imageRegistry, images } from "./images.ts";
import { unreachedImages } from "./unreached-images.ts";

const object = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "x" }, ...rest });
const prometheus = (spec) => object("monitoring.coreos.com/v1", "Prometheus", { spec });
const pod = (container) => object("v1", "Pod", { spec: { containers: [{ name: "app", ...container }] } });
const file = (text) => object("v1", "ConfigMap", { data: { file: text } });

function warningsAfterMirroring(object) {
  imageRegistry("mirror.test/all")([{ origin: object, object }]);
  return unreachedImages([object], "mirror.test/all");
}

// prettier-ignore
test.each([
  [prometheus({ image: "quay.io/p/p:3", thanos: { image: "quay.io/t/t:1" } }), prometheus({ image: "mirror.test/all/p/p:3", thanos: { image: "mirror.test/all/t/t:1" } })],
  [pod({ args: ["--prometheus-config-reloader=quay.io/p/r:1"] }), pod({ args: ["--prometheus-config-reloader=mirror.test/all/p/r:1"] })],
  [pod({ image: "auto" }), pod({ image: "auto" })],
  [pod({ args: ["--docs=https://quay.io/help", "--peer=db:5432"] }), pod({ args: ["--docs=https://quay.io/help", "--peer=db:5432"] })],
  [file("# image: quay.io/a/b:1\nimage: {{ .Image }}"), file("# image: quay.io/a/b:1\nimage: {{ .Image }}")],
])("no warning: %j", (given, mirrored) => {
  expect(warningsAfterMirroring(given)).toEqual([]);
  expect(given).toEqual(mirrored);
});

// prettier-ignore
test.each([
  [pod({ args: ["--helper=ghcr.io/a/b:1"] }), "Pod x: spec.imageRegistry does not reach ghcr.io/a/b:1 in spec.containers[name=app].args[0];"],
  [pod({ args: ["--engine-image", "a/b:1"] }), "a/b:1 in spec.containers[name=app].args[1];"],
  [pod({ env: [{ name: "HELPER_IMAGE", value: "busybox:1" }] }), "busybox:1 in spec.containers[name=app].env[name=HELPER_IMAGE].value;"],
  [file('{"image": "example.com/a/b"}'), "example.com/a/b in data.file;"],
  [object("example.com/v1", "Prometheus", { spec: { image: "a/b:1" } }), "a/b:1 in spec.image;"],
  [prometheus({}), "while spec.image is not set"],
])("a warning: %j", (given, warning) => {
  expect(warningsAfterMirroring(given)).toEqual([expect.stringContaining(warning)]);
});

function overridden(image, override) {
  const given = pod({ image });
  images([{ name: "dns", ...override }])([{ origin: given, object: given }]);
  return given.spec.containers[0].image;
}

test.each([
  ["dns:v1.9.4", "dns:v1.15.0"],
  ["dns:v1.14.7@sha256:ab", "dns:v1.15.0"],
  ["dns:v1.15.0@sha256:ab", "dns:v1.15.0@sha256:ab"],
  ["dns:v1.15.1", "dns:v1.15.1"],
  ["dns:latest", "dns:latest"],
  ["dns@sha256:ab", "dns@sha256:ab"],
])("with the minTag v1.15.0, %s becomes %s", (image, expected) => {
  expect(overridden(image, { minTag: "v1.15.0" })).toBe(expected);
});

test.each([{ newTag: "v2.0" }, { digest: "sha256:ab" }])("minTag is refused beside %j", (other) => {
  expect(() => overridden("dns:v1.0", { minTag: "v1.1", ...other })).toThrow(
    "spec.images[0].minTag: cannot be combined",
  );
});

test.each([
  ["cache", ["docker.io/library/cache:1"], ["docker.io/library/cache:2"]],
  ["cache:1", ["docker.io/library/cache:1"], ["docker.io/library/cache:2"]],
  ["docker.io/library/cache", ["cache:1"], ["cache:2"]],
  ["team/ui", ["docker.io/team/ui:1", "quay.io/team/ui:1"], ["docker.io/team/ui:2", "quay.io/team/ui:1"]],
  ["cache", ["cache:1", "docker.io/library/cache:1"], ["cache:2", "docker.io/library/cache:1"]],
])("the name %s turns %j into %j", (name, before, after) => {
  const pods = before.map((image) => pod({ image }));
  images([{ name, newTag: "2" }])(pods.map((object) => ({ origin: object, object })));
  expect(pods).toEqual(after.map((image) => pod({ image })));
});
