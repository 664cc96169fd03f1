// The checks of one case, in their order: an install, or an upgrade and its rollback; then rest, and deletion.
import { claimsAmong, isShared } from "@chandler/apply";
import type { AddonResource } from "@chandler/declarative";
import { placeOf, takes } from "@chandler/declarative/engine";
import type { PackageRbac } from "@chandler/declarative/rbac";
import { hasCode } from "@chandler/kube";
import { describeObject, groupKind, identityOf, refOf, type KubeObject, type Manifest } from "@chandler/object";
import { checkDeletion } from "./checks/deletion.ts";
import { checkRest } from "./checks/rest.ts";
import { rollBack, upgradeOnTrial } from "./checks/rollback.ts";
import { existingAmong, liveClaims } from "./existing.ts";
import type { Ledger, Written } from "./ledger.ts";
import type { Prerequisites } from "./prerequisites.ts";
import { notesOnLeftOut, resourceFor } from "./resource.ts";
import { Finding, Skip, type CheckName } from "./result.ts";
import type { Install } from "./samples.ts";
import { createMissing, prepareNamespace } from "./setting-up.ts";
import { convertsAnyOf, standInsFor } from "./stand-ins.ts";
import { Subject, type Surroundings } from "./subject.ts";
import type { TestOperator } from "./test-operator.ts";

export interface Case {
  to: Install;
  from?: Install;
  rollsBack?: boolean;
  prerequisites: Prerequisites;
  rbac: PackageRbac;
}

export class CaseRun {
  /** Whether no addon is left. */
  isDeleted = false;
  /** Those that the installed addons may have, as `claimsAmong` names them. */
  readonly claims: string[] = [];
  private readonly subject: Subject;
  /** The prerequisites that cannot be created yet, because their kind or namespace is missing. */
  private pending: Manifest[];
  /** The part of the ledger that is not the addon's. */
  private readonly setUp = new Set<Written>();

  constructor(
    private readonly test: Case,
    readonly around: Surroundings,
    private readonly operator: TestOperator,
    private readonly ledger: Ledger,
  ) {
    this.subject = new Subject(test.to.addon.resource, around);
    // The prerequisites may include this package's own CRDs, given for the other packages. It must create those itself.
    const own = new Set(this.objects().map((object) => identityOf(refOf(object))));
    this.pending = test.prerequisites.objects.filter((object) => !own.has(identityOf(refOf(object))));
  }

  *checks(): Generator<[CheckName, () => Promise<void>]> {
    const { subject, operator, ledger, around } = this;
    const { to, from, rollsBack } = this.test;
    const { kind } = to.addon;
    const canRollBack = takes(kind, "upgrade") && takes(kind, "healthChecks");
    if (rollsBack && !canRollBack)
      around.notes.add(`no rollback was tried, since a ${kind.kind} lacks spec.upgrade or spec.healthChecks`);

    if (!from) yield ["install", () => this.install(to)];
    else if (!rollsBack || !canRollBack) yield ["upgrade", () => this.upgrade(from, false)];
    else {
      yield ["upgrade", () => this.upgrade(from, true)];
      yield ["rollback", () => rollBack(subject, around.client, this.resourceOf(from).spec, this.resourceOf(to).spec)];
    }
    yield ["rest", () => checkRest(subject, operator, ledger, around)];
    yield ["delete", () => this.delete()];
  }

  /** A write that was refused for the cluster's sake is no fault of the package. */
  blameForeign(error: unknown): never {
    const { foreign } = this.ledger;
    if (!(error instanceof Finding) || this.around.simulated || foreign.size === 0) throw error;
    throw new Skip(`it would change what the cluster had before: ${some([...foreign])}`);
  }

  private async upgrade(from: Install, staysOnTrial: boolean): Promise<void> {
    await this.install(from).catch((error) => {
      throw error instanceof Finding ? new Skip(`${from.content.version} does not install: ${error.message}`) : error;
    });
    const { spec } = this.resourceOf(this.test.to);
    if (staysOnTrial) return upgradeOnTrial(this.subject, spec);
    await this.subject.setSpec(spec);
    await this.subject.ready();
  }

  private async install(install: Install): Promise<void> {
    const { client, simulated } = this.around;
    const { prerequisites, rbac } = this.test;
    const taken = await this.takenAmong(install.addon.resource, this.objects());
    if (taken) throw new Skip(taken);
    this.claims.push(...claimsAmong(this.objects().filter(isUnshared)));
    await this.operator.install(client, rbac, this.around);
    this.operator.start();
    for (const { addon } of [install, ...prerequisites.addons]) await prepareNamespace(client, addon, simulated);
    await this.createPending();
    for (const other of prerequisites.addons) await this.installPrerequisite(other);
    for (const written of this.ledger.made) this.setUp.add(written);
    await this.create(install);
  }

  private async installPrerequisite(install: Install): Promise<void> {
    const { resource } = install.addon;
    const taken = await this.takenAmong(resource, install.objects);
    if (taken) return void this.around.notes.add(`${describeObject(resource)} was not installed: ${taken}`);
    this.claims.push(...claimsAmong(install.objects.filter(isUnshared)));
    await this.create(install).catch((error) => {
      if (!(error instanceof Finding)) throw error;
      throw new Finding(
        error.reason,
        `its prerequisite ${describeObject(resource)} does not install: ${error.message}`,
      );
    });
  }

  private async create(install: Install): Promise<void> {
    const resource = this.resourceOf(install);
    await this.around.client.create(resource).catch((error) => {
      throw hasCode(error, 400, 422) ? new Finding("InvalidSpec", error.message) : error;
    });
    await new Subject(resource, this.around).ready();
    await this.createPending();
  }

  /** An object of the package's own kinds is then stored when its CRD changes. */
  private async createPending(): Promise<void> {
    const { client, simulated } = this.around;
    const objects = this.pending.map((object) =>
      simulated && convertsAnyOf(object, this.allObjects())
        ? { ...object, spec: { ...(object.spec as object), conversion: undefined } }
        : object,
    );
    const before = this.ledger.made.length;
    this.pending = await createMissing(client, objects, this.subject.ref.namespace ?? "default", this.around);
    for (const written of this.ledger.made.slice(before)) this.setUp.add(written);
  }

  private async delete(): Promise<void> {
    const { subject, ledger, operator, around } = this;
    const made = (): Written[] => ledger.made.filter((each) => !this.setUp.has(each) && !operator.keepsForItself(each));
    const kept = await checkDeletion(subject, ledger, made, around);
    if (kept.length > 0) around.notes.add(`kept by design: ${describeKept(kept)}`);
    if (this.pending.length > 0)
      around.notes.add(`never created, for want of their kind or namespace: ${some(this.pending.map(describeObject))}`);
    this.isDeleted = this.test.prerequisites.addons.length === 0;
  }

  private resourceOf(install: Install): AddonResource {
    const standIns = this.around.simulated ? standInsFor(install, this.allObjects()) : undefined;
    for (const note of [...notesOnLeftOut(install), ...(standIns?.notes ?? [])]) this.around.notes.add(note);
    return resourceFor(install, this.operator.name, standIns);
  }

  /** On a real cluster: why the addon must not be installed, if it must not. Its hooks would run before any dry run. */
  private async takenAmong(resource: AddonResource, objects: Manifest[]): Promise<string | undefined> {
    if (this.around.simulated) return undefined;
    const isHome = (object: Manifest): boolean =>
      groupKind(object) === "Namespace" && object.metadata.name === placeOf(resource);
    const wanted = objects.filter((object) => isUnshared(object) && !isHome(object));
    const { client } = this.around;
    const live = [
      ...(await existingAmong(client, [resource, ...wanted])),
      ...(await liveClaims(client, claimsAmong(wanted))),
    ];
    const existing = [...new Set(live.map(describeObject))];
    return existing.length > 0 ? `the cluster already has ${some(existing)}` : undefined;
  }

  private objects(): Manifest[] {
    return [...this.test.to.objects, ...(this.test.from?.objects ?? [])];
  }

  private allObjects(): Manifest[] {
    const { addons, objects } = this.test.prerequisites;
    return [...this.objects(), ...objects, ...addons.flatMap((each) => each.objects)];
  }
}

/** A shared object that exists is used as it is. */
function isUnshared(object: Manifest): boolean {
  return !isShared(object);
}

function some(names: string[]): string {
  return names.toSorted().slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}

function describeKept(objects: KubeObject[]): string {
  const kinds = [...new Set(objects.map(({ kind }) => kind))].sort();
  return kinds.map((kind) => some(objects.filter((each) => each.kind === kind).map(describeObject))).join("; ");
}
