import { compareVersions, releaseOf } from "@chandler/channels";
import { suggest } from "@chandler/input";
import { CRD, fieldError, groupKind, isRecord, textAt, type Manifest } from "@chandler/object";
import { containersOf } from "../kinds.ts";
import { checkSpread } from "./allowance.ts";
import type { Draft, Patch } from "./draft.ts";
import { IMAGE_FIELDS, IMAGE_FLAG } from "./image-fields.ts";
import { setField } from "./set-field.ts";

/** Istio's webhook replaces this word with its proxy's image. */
const INJECTED = "auto";

/** An entry of kustomize's `images`. */
export interface ImageOverride {
  name: string;
  newName?: string;
  newTag?: string;
  /** Not kustomize's: a tag to use only while the image's own is an older version. */
  minTag?: string;
  digest?: string;
}

/** The parts of `NAME:TAG@DIGEST`. */
export interface Image {
  name: string;
  tag?: string;
  digest?: string;
}

/** Splits an image's reference. */
export function parseImage(text: string): Image {
  const [, name = text, tag, digest] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return { name, tag, digest };
}

/** The reverse of `parseImage`. */
export function formatImage({ name, tag, digest }: Image): string {
  return name + (tag ? `:${tag}` : "") + (digest ? `@${digest}` : "");
}

/** kustomize's `images`, in their order, except that one which matches nothing is an error. */
export function images(overrides: readonly ImageOverride[]): Patch {
  return (drafts) => {
    const containers = imageHolders(drafts);
    for (const [index, { name, newName, newTag, minTag, digest }] of overrides.entries()) {
      if (minTag && (newTag ?? digest))
        throw fieldError("InvalidSpec", `spec.images[${index}].minTag`, "cannot be combined with newTag or digest");
      const matches = holdersOf(name, containers);
      if (matches.length === 0) {
        const hint = suggest(
          name,
          containers.map(({ image }) => parseImage(image).name),
        );
        throw fieldError("PatchFailed", `spec.images[${index}]`, `the package has no image ${name}${hint}`);
      }
      checkSpread(`spec.images[${index}]`, [newName, newTag, minTag, digest], matches.length);
      for (const container of matches) {
        const old = parseImage(container.image);
        const tag = minTag && isOlder(old.tag, minTag) ? minTag : newTag;
        container.image = formatImage({
          ...((tag ?? digest) ? { tag, digest } : old),
          name: newName ?? old.name,
        });
      }
    }
  };
}

/** A tag that is no version, such as `latest`, is not older than any. */
function isOlder(tag: string | undefined, than: string): boolean {
  return tag !== undefined && releaseOf(tag) !== undefined && compareVersions(tag, than) < 0;
}

/** `memcached` and `docker.io/library/memcached` are one image, but the spelling that was asked for comes first. */
function holdersOf(wanted: string, holders: { image: string }[]): { image: string }[] {
  const exact = holders.filter(({ image }) => isImage(image, wanted));
  return exact.length > 0 ? exact : holders.filter(({ image }) => isImage(inFull(image), inFull(wanted)));
}

function inFull(image: string): string {
  const { host, path } = locate(image);
  return `${host}/${path}`;
}

/** An image with no registry is Docker Hub's, whose official images are under `library`. */
function locate(image: string): { host: string; path: string } {
  const [, host = "docker.io", path = ""] = /^(?:([^/]*[.:][^/]*|localhost)\/)?(.*)$/.exec(image) ?? [];
  return { host, path: host === "docker.io" && !path.includes("/") ? `library/${path}` : path };
}

function isImage(text: string, wanted: string): boolean {
  const { name, tag } = parseImage(text);
  return [name, formatImage({ name, tag }), text].includes(wanted);
}

/** Puts the mirror in place of each image's registry, and keeps the path that the registry knows it by. */
export function imageRegistry(mirror: string): Patch {
  return (drafts) => {
    const containers = imageHolders(drafts);
    checkSpread("spec.imageRegistry", mirror, containers.length);
    for (const container of containers) container.image = mirrored(container.image, mirror);
    for (const { object } of drafts) {
      for (const field of IMAGE_FIELDS[groupKind(object)] ?? []) {
        const image = textAt(object, field);
        if (image) setField(object, field, mirrored(image, mirror));
      }
      for (const { args } of containersOf(object)) {
        if (!Array.isArray(args)) continue;
        for (const [index, arg] of args.entries()) {
          const [, flag, image] = IMAGE_FLAG.exec(arg) ?? [];
          if (flag && image) args[index] = flag + mirrored(image, mirror);
        }
      }
    }
  };
}

export function mirrored(image: string, mirror: string): string {
  const prefix = `${mirror.replace(/\/$/, "")}/`;
  if (image.startsWith(prefix) || image === INJECTED) return image;
  return prefix + locate(image).path;
}

/** The images that `imageRegistry` reaches. */
export function statedImages(object: Manifest): string[] {
  const flags = containersOf(object).flatMap(({ args }) => (Array.isArray(args) ? args : []));
  return [
    ...imageHolders([{ object }]).map(({ image }) => image),
    ...(IMAGE_FIELDS[groupKind(object)] ?? []).map((field) => textAt(object, field)),
    ...flags.map((flag) => IMAGE_FLAG.exec(flag)?.[2]),
  ].filter((image): image is string => !!image && image !== INJECTED);
}

/** Like kustomize, this finds lists of containers at any depth, so in custom kinds too. */
function imageHolders(drafts: readonly Pick<Draft, "object">[]): { image: string }[] {
  const find = (value: unknown, key: string): { image: string }[] => {
    if (typeof value !== "object" || value === null) return [];
    if (Array.isArray(value) && (key === "containers" || key === "initContainers")) {
      return value.filter((item): item is { image: string } => isRecord(item) && typeof item.image === "string");
    }
    return Object.entries(value).flatMap(([key, item]) => find(item, key));
  };
  return drafts.flatMap(({ object }) => (groupKind(object) === CRD ? [] : find(object, "")));
}
