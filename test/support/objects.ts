// Small valid objects for packages under test.
const RBAC = "rbac.authorization.k8s.io/v1";

export const object = (apiVersion, kind, name, { metadata, ...rest } = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});

export const annotated = (base, annotations) => ({ ...base, metadata: { ...base.metadata, annotations } });
export const inNamespace = (base, namespace) => ({ ...base, metadata: { ...base.metadata, namespace } });
export const pruning = (base, value) => annotated(base, { "addons.x-k8s.io/prune": value });

export const configMap = (name, data = { key: "value" }) => object("v1", "ConfigMap", name, { data });
export const secret = (name, stringData) => object("v1", "Secret", name, { stringData });
export const namespace = (name) => object("v1", "Namespace", name);
export const account = (name) => object("v1", "ServiceAccount", name);
export const clusterRole = (name, rules = []) => object(RBAC, "ClusterRole", name, { rules });
export const role = (name, rules) => object(RBAC, "Role", name, { rules });
export const binding = (kind, name, roleKind, roleName, subject) =>
  object(RBAC, kind, name, {
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: roleKind, name: roleName },
    subjects: [{ kind: "ServiceAccount", ...subject }],
  });

export const service = (name, spec = {}) =>
  object("v1", "Service", name, { spec: { selector: { app: name }, ports: [{ name: "web", port: 80 }], ...spec } });

export const claim = (name, spec = {}) =>
  object("v1", "PersistentVolumeClaim", name, {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
  });

export function workload(kind, name, { container, pod, app = name, ...spec } = {}) {
  const containers = [{ name: "app", image: "example.com/app:1", ...container }];
  const template = { metadata: { labels: { app } }, spec: { containers, ...pod } };
  return object("apps/v1", kind, name, { spec: { selector: { matchLabels: { app } }, template, ...spec } });
}
export const deployment = (name, options) => workload("Deployment", name, options);

export const job = (name, image, spec = {}) =>
  object("batch/v1", "Job", name, {
    spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "run", image }] } }, ...spec },
  });

export const autoscaler = (name, apiVersion = "autoscaling/v2") =>
  object(apiVersion, "HorizontalPodAutoscaler", name, {
    spec: { maxReplicas: 10, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name } },
  });

export function crd(
  kind,
  { scope = "Namespaced", schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true } } = {},
) {
  const plural = `${kind.toLowerCase()}s`;
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }];
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.example.com`, {
    spec: { group: "example.com", scope, names: { kind, plural }, versions },
  });
}
export const custom = (kind, name, rest = { spec: { size: 1 } }) => object("example.com/v1", kind, name, rest);

export const containerOf = (workload) => workload.spec.template.spec.containers[0];

/** A cluster's list of hosts, by the last number of each address. */
export const hosts = (...lasts) => lasts.map((last) => ({ ip: `192.0.2.${last}` }));
