import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { decodeBytes, messageOf } from "@chandler/object";
import { textOf, type Fields } from "./document.ts";

export class KubeconfigError extends Error {
  override name = "KubeconfigError";
}

/** A cluster or a user, with the file that it came from. No message quotes a value. */
export class Entry {
  constructor(
    readonly file: string,
    /** Such as `user "ann"`. */
    private readonly title: string,
    readonly fields: Fields,
  ) {}

  error(problem: string): KubeconfigError {
    return new KubeconfigError(`${this.file}: ${this.title}: ${problem}`);
  }

  text(field: string): string | undefined {
    return textOf(this.fields[field]);
  }

  /** A relative path starts at the kubeconfig's folder. */
  locate(path: string): string {
    return resolve(dirname(this.file), path);
  }

  /** The content of the file that a field names. */
  read(field: string): string | undefined {
    const path = this.text(field);
    try {
      return path && decodeBytes(readFileSync(this.locate(path)));
    } catch (error) {
      throw this.error(`${field}: ${messageOf(error)}`);
    }
  }

  /** From `FIELD-data`, or else from the file that `FIELD` names. */
  pem(field: string): string | undefined {
    const data = this.text(`${field}-data`);
    return (data ? fromBase64(data) : this.read(field)) || undefined;
  }
}

export function fromBase64(data: string): string {
  return decodeBytes(Buffer.from(data, "base64"));
}
