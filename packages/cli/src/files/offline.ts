// What the commands that render with no cluster share: `render`, `images` and `plan -f`.
import type { ClusterFacts } from "@chandler/declarative";
import { DEFAULT_DNS_IP, preferring, withReferenced, type Addon } from "@chandler/declarative/engine";
import { InputError, describeRef, faultsOf, placeFaults, redact, type Manifest } from "@chandler/object";

/** Stand-ins for what only a cluster knows. Each that is used leaves a note. */
export function assumedFacts(kubeVersion: string | undefined, notes: Set<string>): ClusterFacts {
  return {
    kubeVersion,
    get apiEndpoint() {
      notes.add(
        "api-server.invalid stands for the API server's address, which the operator finds; or set spec.apiServerEndpoint",
      );
      return { host: "api-server.invalid", port: 6443 };
    },
    get dnsIP() {
      notes.add(`${DEFAULT_DNS_IP} stands for the cluster's DNS address, which the operator finds`);
      return DEFAULT_DNS_IP;
    },
  };
}

/** The addon with what its `parametersFrom` finds among the other objects of the files. */
export function withValuesBeside(addon: Addon, beside: Manifest[], note: (text: string) => void): Promise<Addon> {
  const read = preferring(beside, addon, (ref) =>
    Promise.resolve(void note(`the values of ${describeRef(ref)} are left out; to include them, give it with -f`)),
  );
  // A Secret is seldom among the files, and the rest of the render is still of use.
  return withReferenced(addon, read, { mayBeAbsent: true });
}

/** Puts the resource and its field's line before each fault, unless the error has a place in that file already. */
export function located(error: unknown, { where, resource }: Addon, secrets: readonly string[]): InputError {
  const file = where().replace(/\d+$/, "");
  const isPlaced = error instanceof InputError && error.where?.startsWith(file);
  const faults = isPlaced ? faultsOf(error) : placeFaults(error, where, `${resource.kind} ${resource.metadata.name}`);
  return new InputError(
    "RenderFailed",
    faults.map((fault) => ({ ...fault, message: redact(fault.message, secrets) })),
  );
}

/** If any render fails, this throws the faults of all, since a script might use a partial result. */
export async function allRendered<T>(renders: Promise<T[]>[]): Promise<T[]> {
  const results = await Promise.allSettled(renders);
  const failures = results.flatMap((result) => (result.status === "rejected" ? faultsOf(result.reason) : []));
  if (failures.length > 0) throw new InputError("RenderFailed", failures);
  return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}

export function noAddonIn(origin: string, notes: Iterable<string>): InputError {
  return new InputError("InvalidFlag", [`${origin}: there is no addon resource in it`, ...notes].join("\n"));
}
