import { createPrivateKey, createPublicKey, scryptSync, sign, verify, type KeyObject } from "node:crypto";
import { InputError } from "@chandler/object";
import { readSetting } from "../network/settings.ts";

interface SealedKey {
  kdf: { params: { N: number; r: number; p: number }; salt: string };
  cipher: { nonce: string };
  ciphertext: string;
}

/** The public keys of `--channel-key`, as their files held them at one moment. */
export class TrustedKeys {
  /** Changes when a file does. */
  readonly stamp: string;
  private readonly keys: KeyObject[];

  constructor(files: string[]) {
    const texts = files.map(readKeyText);
    this.stamp = texts.join("");
    this.keys = files.flatMap((file, index) => publicKeysIn(texts[index] ?? "", file));
  }

  /** Whether any of the signatures is by any of the keys. */
  async verifies(message: Buffer, signatures: unknown[]): Promise<boolean> {
    for (const signature of signatures) {
      for (const key of this.keys)
        if (isSignedBy(key, message, signature) || (await isPrehashedBy(key, message, signature))) return true;
    }
    return false;
  }
}

/** `signature` is base64, and untrusted: it may have any shape. */
export function isSignedBy(key: KeyObject, message: Buffer, signature: unknown): boolean {
  if (typeof signature !== "string") return false;
  return hashesOf(key).some((hash) => verify(hash, message, key, Buffer.from(signature, "base64")));
}

/** With an Ed25519 key, cosign mostly signs by Ed25519ph, which Node.js lacks. */
async function isPrehashedBy(key: KeyObject, message: Buffer, signature: unknown): Promise<boolean> {
  if (key.asymmetricKeyType !== "ed25519" || typeof signature !== "string") return false;
  const { ed25519ph } = await import("@noble/curves/ed25519.js");
  const bytes = Buffer.from(signature, "base64");
  const point = Buffer.from(key.export({ format: "jwk" }).x ?? "", "base64url");
  return bytes.length === 64 && ed25519ph.verify(bytes, message, point, { zip215: false });
}

export function signatureOf(key: KeyObject, message: Buffer): string {
  return sign(hashesOf(key)[0], message, key).toString("base64");
}

/** Plain or encrypted PEM, or cosign's own encrypted form. */
export async function readPrivateKey(file: string, password = ""): Promise<KeyObject> {
  const text = readKeyText(file);
  const refuse = (problem: string): InputError => new InputError("InvalidFlag", `${file} ${problem}`);
  if (!text.includes("PRIVATE KEY-----")) throw refuse("holds no private key in PEM, such as cosign.key");
  const sealed = /-----BEGIN ENCRYPTED (?:SIGSTORE|COSIGN) PRIVATE KEY-----([^-]+)/.exec(text)?.[1];
  try {
    if (!sealed) return createPrivateKey({ key: text, passphrase: password });
    return createPrivateKey({ key: await unseal(sealed, password), format: "der", type: "pkcs8" });
  } catch {
    if (text.includes("OPENSSH")) throw refuse("is an SSH key; make one with `cosign generate-key-pair`");
    if (!text.includes("ENCRYPTED")) throw refuse("holds a damaged key");
    throw refuse(password ? "does not open with the password in COSIGN_PASSWORD" : "is encrypted; set COSIGN_PASSWORD");
  }
}

async function unseal(base64: string, password: string): Promise<Buffer> {
  const { xsalsa20poly1305 } = await import("@noble/ciphers/salsa.js");
  const bytes = (text: string): Buffer => Buffer.from(text, "base64");
  const { kdf, cipher, ciphertext } = JSON.parse(bytes(base64).toString()) as SealedKey;
  const { N, r, p } = kdf.params;
  const secret = scryptSync(password, bytes(kdf.salt), 32, { N, r, p, maxmem: 256 * 1024 * 1024 });
  return Buffer.from(xsalsa20poly1305(secret, bytes(cipher.nonce)).decrypt(bytes(ciphertext)));
}

/** As for cosign, `env://NAME` stands for a variable's content. */
function readKeyText(file: string): string {
  const variable = /^env:\/\/(\w+)$/.exec(file)?.[1];
  const text = variable ? process.env[variable] : readSetting(file, "key");
  if (text === undefined) throw new InputError("InvalidFlag", `the key's variable ${variable} is not set`);
  return text;
}

function publicKeysIn(text: string, file: string): KeyObject[] {
  const blocks = text.match(/-----BEGIN (RSA )?PUBLIC KEY-----[^-]+-----END (RSA )?PUBLIC KEY-----/g) ?? [];
  try {
    const keys = blocks.map((block) => createPublicKey(block.replace(/^[ \t]+/gm, "")));
    if (keys.length > 0 && keys.every((key) => /^(ec|rsa|ed25519)$/.test(key.asymmetricKeyType ?? ""))) return keys;
  } catch {
    // The message below says more than OpenSSL's.
  }
  const problem = text.includes("PRIVATE KEY") ? "is a private key" : "holds no ECDSA, RSA or Ed25519 key in PEM";
  throw new InputError("InvalidFlag", `${file} ${problem}; --channel-key takes a public one, such as cosign.pub`);
}

/** cosign checks with SHA-256, but with the larger curves it may sign with a hash of the curve's size. */
function hashesOf(key: KeyObject): (string | null)[] {
  if (key.asymmetricKeyType === "ed25519") return [null];
  const larger = { secp384r1: ["sha384"], secp521r1: ["sha512"] }[key.asymmetricKeyDetails?.namedCurve ?? ""];
  return ["sha256", ...(larger ?? [])];
}
