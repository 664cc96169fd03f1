// The settings for certificates and snapshots, and what admission refuses of them.
import type { Infer, InferFields } from "@chandler/declarative";
import { DURATION_PATTERN, fieldError, parseDuration, validate } from "@chandler/declarative/kit";
import { scheduleFault } from "./schedule.ts";

export const careSpec = {
  certificates: {
    type: "object",
    description: "The certificates on the hosts.",
    properties: {
      policy: {
        type: "string",
        enum: ["Renew", "Warn", "Ignore"],
        default: "Renew",
        description: "A Job reads them each day, unless this is Ignore. With Warn, renewing them is up to you.",
      },
      renewBefore: {
        type: "string",
        pattern: DURATION_PATTERN,
        maxLength: 20,
        default: "720h",
        description: "How long before they expire they are renewed.",
      },
    },
  },
  snapshots: {
    type: "object",
    description: "Turns on snapshots of etcd. Each member stores its own.",
    properties: {
      schedule: {
        type: "string",
        pattern: "^(@[a-z]+|[-\\w*/,?]+( +[-\\w*/,?]+){4})$",
        maxLength: 100,
        default: "0 */6 * * *",
        description: "When, in cron and UTC.",
      },
      keep: { type: "integer", minimum: 2, maximum: 100, default: 8, description: "How many each member keeps." },
      folder: {
        type: "string",
        pattern: "^(/\\w[-\\w.]*)+$",
        maxLength: 200,
        default: "/var/backups/chandler",
        description: "Where on the hosts, such as on a disk of its own or a network share.",
      },
    },
  },
} as const;

type CareSpec = InferFields<typeof careSpec>;
export type CertificateSettings = Infer<typeof careSpec.certificates>;
export type SnapshotSettings = Infer<typeof careSpec.snapshots>;

export function certificateSettings({ certificates = {} }: { certificates?: object }): CertificateSettings {
  return validate(careSpec.certificates, { value: certificates }, "InvalidSpec", ["spec", "certificates"]);
}

/** A reboot, a reset or a restore empties these. */
const EMPTIED =
  "^/(tmp|run|dev|proc|sys|etc|var/(run|tmp|cache)|var/lib/(etcd|chandler-etcd|rancher|kubelet|cni))(/|$)";
const [LEAST, MOST] = ["168h", "4320h"];

export const careRules = [
  {
    cel:
      "!has(self.certificates) || !has(self.certificates.renewBefore) || " +
      `duration(self.certificates.renewBefore) >= duration("${LEAST}") && ` +
      `duration(self.certificates.renewBefore) <= duration("${MOST}")`,
    holds({ certificates }: CareSpec): boolean {
      const ms = parseDuration(certificates?.renewBefore ?? LEAST);
      return ms >= parseDuration(LEAST) && ms <= parseDuration(MOST);
    },
    message: `certificates.renewBefore must be from ${LEAST} to ${MOST}`,
  },
  {
    cel: `!has(self.snapshots) || !has(self.snapshots.folder) || !self.snapshots.folder.matches("${EMPTIED}")`,
    holds: ({ snapshots }: CareSpec) => !new RegExp(EMPTIED).test(snapshots?.folder ?? ""),
    message: "snapshots.folder must not be one that a reboot, a reset or a restore may empty",
  },
];

export function checkSchedule({ snapshots }: CareSpec): void {
  const fault = snapshots && scheduleFault(snapshots.schedule);
  if (!fault) return;
  const problem = `"${snapshots.schedule}" is no cron schedule, such as "0 */6 * * *": ${fault}`;
  throw fieldError("InvalidSpec", "spec.snapshots.schedule", problem);
}
