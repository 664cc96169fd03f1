import type { KeyObject } from "node:crypto";
import { decodeText } from "@chandler/input";
import { InputError, blobDigest, getField, tryParseJson } from "@chandler/object";
import { SIDECARS } from "../channel.ts";
import { envelopeSigns, fileBundle } from "./bundle.ts";
import { isSignedBy, signatureOf, type TrustedKeys } from "./keys.ts";

/**
 * Throws unless a file beside the channel holds a signature of it by one of the keys.
 * A channel that is absent is refused too: whoever could delete it would otherwise choose the next source's versions.
 */
export async function checkChannel(
  where: string,
  content: Buffer | undefined,
  keys: TrustedKeys,
  readSidecar: (suffix: string) => Promise<Buffer | undefined> | Buffer | undefined,
): Promise<void> {
  if (!content) {
    const advice = 'to leave it to later sources, publish it as "manifests: []", signed';
    throw new InputError("SignatureInvalid", `${where} does not exist, and no signature vouches for that; ${advice}`);
  }
  const wrong: string[] = [];
  let failure: Error | undefined;
  for (const suffix of SIDECARS) {
    try {
      const sidecar = await readSidecar(suffix);
      if (sidecar && (await signs(sidecar, content, keys))) return;
      if (sidecar) wrong.push(suffix);
    } catch (error) {
      failure ??= error as Error;
    }
  }
  if (failure && wrong.length === 0) throw failure;
  const problem =
    wrong.length === 0
      ? "has no signature, which --channel-key requires"
      : `has a signature (${wrong.join(", ")}) that is damaged, for other content, or by no key of --channel-key`;
  const whole = where.startsWith("oci://") ? ", and no key of those has signed the artifact" : "";
  throw new InputError("SignatureInvalid", `${where} ${problem}${whole}; sign it with \`chandler channel sign\``);
}

/**
 * The signature files, by suffix. An earlier signature that is still valid is kept, so that signing again changes no
 * file.
 */
export function sidecarsFor(content: Buffer, key: KeyObject, earlier?: string): Record<string, Buffer> {
  const signature = earlier && isSignedBy(key, content, earlier) ? earlier : signatureOf(key, content);
  return { ".sig": Buffer.from(signature), ".sigstore.json": fileBundle(key, content, signature) };
}

/** A bare signature, a Sigstore bundle, or cosign's older bundle, under any of the names. */
async function signs(sidecar: Buffer, content: Buffer, keys: TrustedKeys): Promise<boolean> {
  const text = textOf(sidecar);
  const bundle = tryParseJson(text);
  const forms = [
    text,
    sidecar.toString("base64"),
    getField(bundle, "messageSignature.signature"),
    getField(bundle, "base64Signature"),
  ];
  return (await keys.verifies(content, forms)) || envelopeSigns(bundle, blobDigest(content), keys);
}

/** OpenSSL writes a signature as bytes, and PowerShell saves cosign's output as UTF-16. */
function textOf(sidecar: Buffer): string {
  try {
    return decodeText(sidecar, "");
  } catch {
    return "";
  }
}
