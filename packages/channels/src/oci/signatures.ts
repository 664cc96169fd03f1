import type { KeyObject } from "node:crypto";
import { MiB } from "@chandler/input";
import { fieldAt, getField, listAt, textAt, tryParseJson } from "@chandler/object";
import { BUNDLE_TYPE, SIGNATURE_PREDICATE, artifactBundle, envelopeSigns } from "../signing/bundle.ts";
import { isSignedBy, signatureOf, type TrustedKeys } from "../signing/keys.ts";
import { INDEX_TYPE, MANIFEST_TYPE, digestIn, type Descriptor, type Registry } from "./registry.ts";

const CLAIM_TYPE = "application/vnd.dev.cosign.simplesigning.v1+json";
const CLAIM_KIND = "cosign container image signature";
const SIGNATURE = "dev.cosignproject.cosign/signature";
const PREDICATE = "dev.sigstore.bundle.predicateType";
const MAX_SIGNATURES = 100;

/** cosign 3 attaches a bundle as a referrer. Earlier versions put a claim under a tag. Either will do. */
export async function isArtifactSigned(registry: Registry, digest: string, keys: TrustedKeys): Promise<boolean> {
  for (const layer of (await claimsOf(registry, digest)).slice(-MAX_SIGNATURES)) {
    if (getField(layer, "mediaType") !== CLAIM_TYPE || !isSmall(layer)) continue;
    const claim = await registry.blob(layer, MiB);
    if ((await keys.verifies(claim, [fieldAt(layer, ["annotations", SIGNATURE])])) && isClaimFor(claim, digest))
      return true;
  }
  const referrers = (await registry.referrers(digest)) ?? (await listedReferrers(registry, digest));
  // An index may give a referrer the wrong type, so the others are opened too.
  const likeliest = referrers.toReversed().sort((a, b) => likelihoodOf(b) - likelihoodOf(a));
  for (const referrer of likeliest.slice(0, MAX_SIGNATURES).flatMap((each) => digestIn(each) ?? [])) {
    const [layer] = listAt((await registry.manifest(referrer))?.value, "layers");
    if (!textAt(layer, "mediaType")?.startsWith("application/vnd.dev.sigstore.bundle") || !isSmall(layer)) continue;
    if (await envelopeSigns(tryParseJson(await registry.blob(layer, MiB)), digest, keys)) return true;
  }
  return false;
}

/** Writes both forms, for every version of cosign and Flux, beside the signatures that are there. */
export async function signArtifact(registry: Registry, subject: Descriptor, key: KeyObject): Promise<void> {
  const { digest } = subject;
  const { name } = registry.reference;
  const identity = { "docker-reference": name.replace("oci://", "") };
  const critical = { identity, image: { "docker-manifest-digest": digest }, type: CLAIM_KIND };
  const claim = Buffer.from(JSON.stringify({ critical, optional: null }));
  const claims = await claimsOf(registry, digest);
  // The claim is written last, so this key's bundle is there too.
  if (claims.some((layer) => isSignedBy(key, claim, fieldAt(layer, ["annotations", SIGNATURE])))) return;

  await attachBundle(registry, subject, artifactBundle(key, digest));
  const layers = [
    ...claims,
    { ...(await registry.putBlob(CLAIM_TYPE, claim)), annotations: { [SIGNATURE]: signatureOf(key, claim) } },
  ];
  await registry.putManifest(
    { mediaType: MANIFEST_TYPE, config: await putImageConfig(registry, layers.map(digestIn)), layers },
    `${tagOf(digest)}.sig`,
  );
}

/** An image config, for tools that treat every artifact as an image. */
export function putImageConfig(
  registry: Registry,
  layers: unknown[],
  mediaType = "application/vnd.oci.image.config.v1+json",
): Promise<Descriptor> {
  const config = { architecture: "", os: "", config: {}, rootfs: { type: "layers", diff_ids: layers } };
  return registry.putBlob(mediaType, Buffer.from(JSON.stringify(config)));
}

async function attachBundle(registry: Registry, subject: Descriptor, bundle: Buffer): Promise<void> {
  const annotations = {
    "dev.sigstore.bundle.content": "dsse-envelope",
    [PREDICATE]: SIGNATURE_PREDICATE,
  };
  const kind = { artifactType: BUNDLE_TYPE, annotations };
  const config = await registry.putBlob("application/vnd.oci.empty.v1+json", Buffer.from("{}"));
  const layers = [await registry.putBlob(BUNDLE_TYPE, bundle)];
  const referrer = await registry.putManifest({ mediaType: MANIFEST_TYPE, ...kind, config, layers, subject });
  if (await registry.referrers(subject.digest)) return;
  const manifests = [...(await listedReferrers(registry, subject.digest)), { ...referrer, ...kind }];
  await registry.putManifest({ mediaType: INDEX_TYPE, manifests }, tagOf(subject.digest));
}

/** How much a referrer's entry looks like a signature's. */
function likelihoodOf(referrer: unknown): number {
  const predicate = fieldAt(referrer, ["annotations", PREDICATE]);
  if (predicate !== undefined) return predicate === SIGNATURE_PREDICATE ? 2 : 0;
  return getField(referrer, "artifactType") === BUNDLE_TYPE ? 1 : 0;
}

/** Where a registry has no API for referrers, clients keep an index of them under a tag. */
async function listedReferrers(registry: Registry, digest: string): Promise<unknown[]> {
  return listAt((await registry.manifest(tagOf(digest)))?.value, "manifests");
}

async function claimsOf(registry: Registry, digest: string): Promise<unknown[]> {
  return listAt((await registry.manifest(`${tagOf(digest)}.sig`))?.value, "layers");
}

function isClaimFor(claim: Buffer, digest: string): boolean {
  const critical = getField(tryParseJson(claim), "critical");
  const named =
    getField(critical, "image.docker-manifest-digest") ?? getField(critical, "image.Docker-manifest-digest");
  return getField(critical, "type") === CLAIM_KIND && named === digest;
}

/** An attestation can be large, and must not hide a signature that comes after it. */
function isSmall(layer: unknown): boolean {
  return digestIn(layer) !== undefined && Number(getField(layer, "size")) <= MiB;
}

function tagOf(digest: string): string {
  return digest.replace(":", "-");
}
