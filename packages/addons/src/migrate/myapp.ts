import type { Infer, InputError } from "@chandler/declarative";
import { errorAt, validate } from "@chandler/declarative/kit";
import { app } from "../app/app.ts";
import { envAsText, isJsonObject } from "../app/checks.ts";
import { appSchema, type AppSpec } from "../app/schema.ts";
import { INSTANCE_NAME, instanceLabels } from "../instance.ts";
import type { Migration } from "./migration.ts";

const text = { type: "string" } as const;
const whole = { type: "integer" } as const;
const oldSpec = {
  type: "object",
  required: ["name", "image", "portnumber"],
  properties: {
    ...{ name: text, image: text, portnumber: whole, envs: appSchema.env },
    ...{ servicetype: text, servicenodeport: whole, ingresshost: text, ingressclass: text },
    ...{ pvcstorage: text, storageclass: text, volumemountpath: text, secretkey: text, secretvalue: text },
    ...{ dockerconfigjson: text, dockerusername: text, dockerpassword: text, dockeremail: text },
    servicemonitorenable: { type: "boolean" },
  },
} as const;

type OldSpec = Infer<typeof oldSpec>;

export const myapp: Migration = {
  group: "apps.my.domain",
  kind: "Myapp",
  mendText: (content) =>
    content.replace(
      /^( *dockerconfigjson: *)`([^`\n]*)`/gm,
      (_, key: string, json: string) => key + JSON.stringify(json),
    ),
  convert({ value, where }, { metadata, warn }) {
    const old = validate(oldSpec, { value: value.spec ?? {}, where }, "InvalidSpec", ["spec"]);
    const refuse = (field: string, problem: string): InputError =>
      errorAt("InvalidSpec", where, ["spec", field], problem);
    if (old.pvcstorage && !old.volumemountpath) throw refuse("pvcstorage", "needs volumemountpath");
    const spec = appSpecOf(old);
    if (spec.dockerConfigJson && !isJsonObject(spec.dockerConfigJson)) throw refuse("dockerconfigjson", "is not JSON");
    const unquoted = spec.env?.filter(({ value }) => typeof value === "number" || typeof value === "boolean") ?? [];
    envAsText(spec);
    for (const { name, value } of unquoted) warn(`${name} was not in quotes, and is read as "${String(value)}"`);

    if (!new RegExp(INSTANCE_NAME.pattern).test(metadata.name))
      warn(`the App is called ${(metadata.name = old.name)}, since its name ${INSTANCE_NAME.message}`);
    for (const change of changesIn(old, spec)) if (change) warn(change);
    return { apiVersion: app.apiVersion, kind: app.kind, metadata, spec: structuredClone({ adopt: true, ...spec }) };
  },
};

function appSpecOf(old: OldSpec): AppSpec {
  const { name, ingresshost: host, pvcstorage: size, secretkey, servicetype, servicenodeport } = old;
  const exposed = servicetype && servicetype !== "ClusterIP";
  const dockerConfigJson = old.dockerconfigjson?.trim().replace(/^`(.*)`$/s, "$1") || undefined;
  const named = (wanted: unknown, suffix: string): string | undefined => (wanted ? `${name}-${suffix}` : undefined);
  return {
    image: old.image,
    port: old.portnumber,
    replicas: 1,
    env: old.envs?.filter((variable, index, all) => all.findLastIndex(({ name }) => name === variable.name) === index),
    service: exposed ? { type: servicetype as "NodePort", nodePort: servicenodeport || undefined } : undefined,
    ingress: host ? { host, className: old.ingressclass || undefined } : undefined,
    storage: size
      ? { size, className: old.storageclass || undefined, mountPath: old.volumemountpath ?? "" }
      : undefined,
    secret: secretkey ? { [secretkey]: old.secretvalue ?? "" } : undefined,
    dockerConfigJson,
    serviceMonitor: old.servicemonitorenable || undefined,
    names: {
      deployment: name,
      service: `${name}-svc`,
      ingress: named(host, "ingress"),
      claim: named(size, "pvc"),
      secret: named(secretkey, "secret"),
      pullSecret: named(dockerConfigJson, "imgsecret"),
      serviceMonitor: named(old.servicemonitorenable, "svcmonitor"),
    },
    selector: { app: name, ...instanceLabels(name, name) },
  };
}

function changesIn(old: OldSpec, spec: AppSpec): (string | false | undefined)[] {
  const idle = (fields: (keyof OldSpec)[], why: string): string | false => {
    const given = fields.filter((field) => old[field]);
    return given.length > 0 && `dropped ${given.join(", ")}, which had no effect${why}`;
  };
  return [
    "edits to the old resource never reached its objects, so compare them with this spec, which now takes effect",
    "the pods restart: the container is now called app and its port http, it cannot gain privileges, and it has the default seccomp profile",
    "the image is no longer pulled at every start, unless its tag is latest",
    !spec.dockerConfigJson &&
      `the pods no longer use the Secret ${old.name}-imgsecret; if you made one, add it to imagePullSecrets`,
    !spec.service && idle(["servicenodeport"], " without a servicetype"),
    !spec.ingress && idle(["ingressclass"], " without ingresshost"),
    !spec.storage && idle(["storageclass", "volumemountpath"], " without pvcstorage"),
    !spec.secret && idle(["secretvalue"], " without secretkey"),
    idle(["dockerusername", "dockerpassword", "dockeremail"], ""),
    spec.storage &&
      "the claim now outlives the App, and a rollout stops the old pod first. Delete the Myapp with --cascade=orphan, or only once the App is applied",
    spec.storage &&
      `an adopted claim keeps its volume; a new one is not tied to ${old.name}-pv${old.storageclass ? "" : ", and takes the default class"}`,
    spec.env?.length !== old.envs?.length &&
      "of variables with the same name, only the last is kept, which is the one that counted",
    spec.secret && `${old.secretkey} is now also a variable of the container`,
    spec.secret &&
      `the Secret ${old.name}-secret now holds exactly spec.secret: copy any newer value or further key there first. Removing that field deletes it`,
    (spec.secret ?? spec.dockerConfigJson) !== undefined &&
      "the spec holds secret values; before you commit it, move them to Secrets with new names, and use envFrom or imagePullSecrets",
    spec.serviceMonitor && "the ServiceMonitor selected nothing; it now scrapes /metrics",
  ];
}
