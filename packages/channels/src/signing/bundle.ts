import { createHash, createPublicKey, type KeyObject } from "node:crypto";
import { getField, listAt, sha256, tryParseJson } from "@chandler/object";
import { signatureOf, type TrustedKeys } from "./keys.ts";

export const BUNDLE_TYPE = "application/vnd.dev.sigstore.bundle.v0.3+json";
/** Attestations use the same envelope with other predicate types, and do not count as signatures. */
export const SIGNATURE_PREDICATE = "https://sigstore.dev/cosign/sign/v1";
const STATEMENT_TYPE = "application/vnd.in-toto+json";

/** A Sigstore bundle for a file, as `cosign sign-blob --bundle` writes one. */
export function fileBundle(key: KeyObject, content: Buffer, signature: string): Buffer {
  const messageDigest = { algorithm: "SHA2_256", digest: Buffer.from(sha256(content), "hex").toString("base64") };
  return bundleOf(key, { messageSignature: { messageDigest, signature } });
}

/** A Sigstore bundle for an artifact, as `cosign sign` writes one. */
export function artifactBundle(key: KeyObject, digest: string): Buffer {
  const subject = [{ digest: { sha256: digest.replace("sha256:", "") }, annotations: {} }];
  const statement = { _type: "https://in-toto.io/Statement/v1", subject, predicateType: SIGNATURE_PREDICATE };
  const payload = Buffer.from(JSON.stringify({ ...statement, predicate: {} }));
  const signatures = [{ sig: signatureOf(key, signedPartOf(payload)) }];
  return bundleOf(key, {
    dsseEnvelope: { payload: payload.toString("base64"), payloadType: STATEMENT_TYPE, signatures },
  });
}

/** Whether the bundle's envelope signs the content with this digest, by one of the keys. */
export async function envelopeSigns(bundle: unknown, digest: string, keys: TrustedKeys): Promise<boolean> {
  const encoded = getField(bundle, "dsseEnvelope.payload");
  if (typeof encoded !== "string") return false;
  const payload = Buffer.from(encoded, "base64");
  const signatures = listAt(bundle, "dsseEnvelope.signatures")
    .slice(0, 16)
    .map((each) => getField(each, "sig"));
  if (!(await keys.verifies(signedPartOf(payload), signatures))) return false;
  const statement = tryParseJson(payload);
  return (
    getField(statement, "predicateType") === SIGNATURE_PREDICATE &&
    listAt(statement, "subject").some((each) => getField(each, "digest.sha256") === digest.replace("sha256:", ""))
  );
}

/** DSSE's pre-authentication encoding. */
function signedPartOf(payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${STATEMENT_TYPE.length} ${STATEMENT_TYPE} ${payload.length} `), payload]);
}

function bundleOf(key: KeyObject, content: object): Buffer {
  const publicKey = createPublicKey(key).export({ type: "spki", format: "der" });
  const verificationMaterial = { publicKey: { hint: createHash("sha256").update(publicKey).digest("base64") } };
  return Buffer.from(JSON.stringify({ mediaType: BUNDLE_TYPE, verificationMaterial, ...content }));
}
