// The settings that Hosted, Kubeadm and K3s share. check.ts has each rule of CEL again, in code.
import type { InferFields, Schema } from "@chandler/declarative";
import { DNS_NAME_PATTERN } from "@chandler/declarative/kit";
import { FILES_FOLDER, FILE_ARGUMENTS, LOG_FOLDER, MANAGED_ARGUMENTS } from "./arguments.ts";
import { kubeletSchema } from "./kubelet-schema.ts";

const WORD = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
const DOMAIN = "[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";
export const KEY_PATTERN = `^(${DOMAIN}/)?${WORD}$`;
export const MOST_KEY_LENGTH = 253;
export const LOG_PATTERN = `^(-|${LOG_FOLDER}/\\w[-\\w.]*)$`;

export const FAULTS = {
  dashes: "must be written without leading dashes",
  managed: "is set by chandler, and cannot be given",
  log: `must be - or a file in ${LOG_FOLDER}`,
  file: `must be ${FILES_FOLDER}/NAME, for a NAME in apiServer.files`,
  source: "needs either secretRef or configMapRef",
  key: "is not a label's key, such as example.com/disk",
};

type Validation = NonNullable<Schema["x-kubernetes-validations"]>[number];

/** A rule whose message begins with what `subject` gives in CEL. */
const rule = (cel: string, what: string, subject: string, fault: string): Validation => ({
  rule: cel,
  message: `${what} ${fault}`,
  messageExpression: `"%s ${fault}".format([${subject}])`,
});

const argument = {
  type: "object",
  required: ["name", "value"],
  properties: {
    name: { type: "string", pattern: "^[-a-z0-9]*[a-z0-9]$", maxLength: 80, description: "Such as oidc-issuer-url." },
    value: { type: "string", pattern: "^[^\\x00-\\x1f]*$", maxLength: 2000, description: "It is no secret." },
  },
  "x-kubernetes-validations": [
    rule('!self.name.startsWith("-")', "an argument", "self.name", FAULTS.dashes),
    rule(`!(self.name in ${JSON.stringify(MANAGED_ARGUMENTS)})`, "this argument", "self.name", FAULTS.managed),
    rule(`self.name != "audit-log-path" || self.value.matches(r"${LOG_PATTERN}")`, "the log", "self.name", FAULTS.log),
  ],
} as const;

const fileName = { type: "string", pattern: "^\\w[-\\w.]*$", maxLength: 100 } as const;

const source = (kind: string) =>
  ({
    type: "object",
    required: ["name"],
    description: `A ${kind} in this namespace.`,
    properties: {
      name: { type: "string", pattern: DNS_NAME_PATTERN, maxLength: 253, description: "Its name." },
      key: { type: "string", pattern: "^[-\\w.]+$", maxLength: 253, description: "By default, the file's name." },
    },
  }) as const;

const file = {
  type: "object",
  required: ["name"],
  properties: {
    name: { ...fileName, description: `The file is ${FILES_FOLDER}/NAME.` },
    secretRef: source("Secret"),
    configMapRef: source("ConfigMap"),
  },
  "x-kubernetes-validations": [
    rule("has(self.secretRef) != has(self.configMapRef)", "a file", "self.name", FAULTS.source),
  ],
} as const;

const LACKS_FILE =
  `(a.name in ${JSON.stringify(FILE_ARGUMENTS)} || a.value.matches("^${FILES_FOLDER}/[^,]*$")) && ` +
  `!(has(self.files) && self.files.exists(f, a.value == "${FILES_FOLDER}/" + f.name))`;

export const settingsSpec = {
  apiServer: {
    type: "object",
    description: "Settings of the API server. A change reaches one master or pod at a time.",
    properties: {
      extraArgs: { type: "array", maxItems: 64, items: argument, description: "More arguments. A name may repeat." },
      files: {
        type: "array",
        maxItems: 20,
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name"],
        items: file,
        description: "The text files that those arguments need. A change of their content rolls out too.",
      },
      certSANs: {
        type: "array",
        maxItems: 32,
        items: { type: "string", pattern: `^((\\*\\.)?${DOMAIN}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)$`, maxLength: 253 },
        description: "More names and addresses for its certificate.",
      },
    },
    "x-kubernetes-validations": [
      rule(
        `!has(self.extraArgs) || !self.extraArgs.exists(a, ${LACKS_FILE})`,
        "an argument's file",
        `self.extraArgs.filter(a, ${LACKS_FILE})[0].name`,
        FAULTS.file,
      ),
    ],
  },
  kubelet: kubeletSchema,
} as const;

const labelValue = { type: "string", pattern: `^(${WORD})?$`, maxLength: 63 } as const;
const IS_KEY = `size(k) <= ${MOST_KEY_LENGTH} && k.matches(r"${KEY_PATTERN}")`;

/** The fields of a host that becomes a Node. */
export const nodeFields = {
  labels: {
    type: "object",
    maxProperties: 20,
    additionalProperties: labelValue,
    description: "Labels of its Node.",
    "x-kubernetes-validations": [
      rule(`self.all(k, ${IS_KEY})`, "a key", `self.filter(k, !(${IS_KEY}))[0]`, FAULTS.key),
    ],
  },
  taints: {
    type: "array",
    maxItems: 20,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["key", "effect"],
    description: "Taints of its Node.",
    items: {
      type: "object",
      required: ["key", "effect"],
      properties: {
        key: { type: "string", pattern: KEY_PATTERN, maxLength: MOST_KEY_LENGTH, description: "Like a label's key." },
        value: { ...labelValue, description: "Like a label's value." },
        effect: {
          type: "string",
          enum: ["NoSchedule", "PreferNoSchedule", "NoExecute"],
          description: "What it does to pods that do not tolerate it.",
        },
      },
    },
  },
} as const;

export type SettingsSpec = InferFields<typeof settingsSpec>;
export type NodeSettings = InferFields<typeof nodeFields>;
export type Taint = NonNullable<NodeSettings["taints"]>[number];
type Listed = (NodeSettings & { ip: string })[];
export type NodeLists = { masterList?: Listed; nodeList?: Listed; edgeList?: Listed };

export const NODE_LISTS = ["masterList", "nodeList", "edgeList"] as const;

export const listedIn = (spec: NodeLists): Listed => NODE_LISTS.flatMap((list) => spec[list] ?? []);
