// Generated. Do not edit.
/**
 * Runs requests about one object, and turns their failure into a `Problem` that names it and says what to do.
 * `verbs` are those that a refusal advises to grant; by default, all that managing the object takes.
 */
declare function about<T>(client: Client, ref: ObjectRef, requests: () => Promise<T>, verbs?: string): Promise<T>;

/** Adds a copy of an object, as patched so far. Later patches, the user's too, take it for the package's `name`. */
declare function addCopy(target: Required<Target>, name: string, change: (object: Manifest) => void): Patch;

/** `KIND/NAMESPACE/NAME`. Outside the built-in group, the kind is `KIND.GROUP`. */
type AddonKey = string;

/** What `defineAddon` returns. Make one in no other way. */
interface AddonKind extends Behaviour<CommonSpec> {
    kind: string;
    group: string;
    /** That of the stored version. */
    apiVersion: string;
    plural: string;
    description: string;
    reach: Reach;
}

/** All that a kind can state. Yours needs `kind`, `group`, `package` and `reach`. */
interface AddonOptions<F extends Fields, Required extends keyof F & string, Found, S extends Fields = Fields> extends Behaviour<SharedBeside<F> & InferFields<F, Required>, Found, S> {
    /** Such as `Guestbook`. */
    kind: string;
    /** For `kubectl explain`. */
    description?: string;
    /** The API group. State your own: the default, `addons.x-k8s.io`, is that of the built-in kinds. */
    group?: string;
    /** By default, the kind's English plural. */
    plural?: string;
    /** The package in the channels. */
    package: string | ((spec: InferFields<F, Required>) => string);
    /** If `package` is a function: the names that it can give, so that the command `packages` can tell whose they are. */
    packages?: readonly string[];
    /** `namespace` confines the kind to a short list of objects in its own namespace; `cluster` needs trust. */
    reach: Reach;
    /** The kind's own fields. They give its TypeScript type, its CRD and its validator. One named like a shared field replaces it. */
    spec?: F;
    /** The fields of `spec` that a resource must state. */
    required?: readonly Required[];
    /** Which of the fields of every addon the kind takes; by default, all. Without `upgrade`, it is never rolled back. */
    shared?(field: keyof CommonSpec): boolean;
    /** Adds `parametersFrom`, `targetNamespace`, `releaseName`, `skipCRDs` and `skipHooks`, as `Addon` has them. */
    packageFields?: boolean;
    /** Oldest first, each with the fields that it lacks. The last is stored. By default, only `v1alpha1`. */
    versions?: {
        name: string;
        lacks?: readonly (keyof F & string)[];
    }[];
    /** Shown first. One that is named like a usual column takes its place. */
    columns?: PrinterColumn[];
}

/**
 * For a kind whose `objects` are addon resources: gives one its `apiVersion`, or throws what its own kind would.
 * `root` is the field of the outer resource that states it; an error's field then starts with it.
 */
declare function addonResource(kinds: readonly AddonKind[], given: Pick<AddonResource, "kind" | "metadata"> & {
    spec: object;
}, root?: Path): Manifest;

/** An addon resource as the API server holds it. */
interface AddonResource extends KubeObject {
    metadata: Metadata & {
        namespace: string;
    };
    spec?: Partial<CommonSpec>;
    status?: AddonStatus;
}

/** Gives the kind `AddonSet`, which rolls any of these kinds out over many clusters. List it beside them. */
declare function addonSetKind(addonKinds: readonly AddonKind[]): AddonKind;

/** The status that every addon has. */
type AddonStatus = Infer<typeof statusSchema>;

/** Work beyond a render. It runs in every pass, so it must write only what differs. A `Problem` says why it cannot end. */
interface AddonStep<Spec = CommonSpec, Found = object, Status = object, Report = StatusUpdate<Status>> {
    /** Completes "needs a cluster to …", for the command `render`. No two steps of a kind share one. */
    name: string;
    /** Before the render, or after the objects are applied. */
    when: "before" | "after";
    /** By default, always. `undo` is called in any case, since the spec may have changed. */
    applies?(spec: Spec): boolean;
    /** What a `before` step returns reaches the kind's patches as `found`. It must be plain JSON. */
    run(context: StepContext<Spec, Found, Status, Report>): Promise<Partial<Found> | void>;
    /** On deletion, in reverse order: `after` steps, then the objects, then `before` steps. */
    undo?(context: StepContext<Spec, Found, Status, Report>): Promise<void>;
}

/** What `liveSettings` may look at. */
interface AdoptionContext<Spec> {
    spec: Spec;
    /** What would be applied. */
    objects: readonly Manifest[];
    /** Reads a live object of the resource's namespace. */
    read: (apiVersion: string, kind: string, name: string) => Promise<KubeObject | undefined>;
}

/** A quantity, such as `500m` or `2Gi`. */
declare function amountOf(quantity?: string): number;

/** A request that failed. `code` is the HTTP status, or 0 if no answer came. */
declare class ApiError extends Error {
    readonly code: number;
    name: string;
    readonly reason: string;
    readonly causes: StatusCause[];
    constructor(code: number, status: Status);
}

/** Sets `KUBERNETES_SERVICE_HOST` and `_PORT` in every container. */
declare function apiServerEndpoint({ host, port }: {
    host: string;
    port: number;
}): Patch;

/** What the user has asked for since an earlier request; by default, since the one that the status answers. */
declare function askedSince(resource: AddonResource, earlier?: UserRequest): {
    anything: boolean;
    retry: string | undefined;
};

/** What the reconciler would make of an error. Any that it does not know is retried. */
declare function asProblem(error: unknown): Problem;

interface Behaviour<Spec, Found = object, S extends Fields = Fields> extends Webhooks<Spec> {
    /** The field that `kubectl scale` sets. It must set the replicas of the package's Deployment. */
    scale?: string;
    /** The package's version or range, for a kind that derives it. The kind then has no `spec.version`. */
    version?(spec: Spec, status?: AddonStatus): string | undefined;
    /** For the command `plan`: why these objects may not run beside an API server of `kubeVersion`, if they may not. */
    skew?(context: {
        spec: Spec;
        version: string;
        objects: readonly Manifest[];
        kubeVersion: string;
    }): string | undefined;
    /** Values for the parameters in the package's `package.yaml`. */
    parameters?(context: RenderContext<Spec, Found>): object | undefined;
    /** For a package of cluster-addons: what gives the text for each placeholder, which is spelt as in the package. */
    placeholders?(context: RenderContext<Spec, Found>): Placeholders;
    /** `false` and `undefined` in the list are skipped. `objects` are the package's, to read only. */
    patches?(context: RenderContext<Spec, Found> & {
        objects: readonly Manifest[];
    }): (Patch | false | undefined)[];
    /** Objects that the spec itself states. They join the package's, within the kind's `reach`, and take no patch. */
    objects?(context: RenderContext<Spec, Found>): Manifest[];
    /** Sees the rendered objects after every patch, and throws an `InputError` to refuse them before any is written. */
    validateObjects?(objects: readonly Manifest[]): void;
    /** For the command `images`: those that no rendered object names, such as a step's Job's or what an operator derives. */
    images?(context: {
        spec: Spec;
        objects: readonly Manifest[];
    }): Partial<ImageList>;
    /** An adoption that would lose one of these stalls, and the command `adopt` prints them. */
    liveSettings?(context: AdoptionContext<Spec>): Promise<LiveSetting[]>;
    /** Work beyond a render, in the order in which it runs. */
    steps?: AddonStep<Spec, Found, InferFields<S>, StatusUpdate<InferFields<S>> | object>[];
    /** The fields of the status that the steps report. They give its type in `resource.status` and `report`. */
    status?: S & Fields;
    /** What the steps need, beyond the package's objects. These go into the role. */
    rights?: Right[];
    /** A phase of the kind's own, in place of the usual one that `status` holds. */
    phase?(status: AddonStatus, resource: AddonResource): string;
    /** The fields that an `AddonSet` adds when it pins an addon with no version, so that it behaves as if it had none. */
    whenPinned?: object;
    /** For `kubectl get`. */
    shortNames?: string[];
}

/** Why a version of an addon does not suit a Kubernetes. `Unknown` is for an addon that cannot be judged. */
type BlockerCause = "Bounds" | "Withdrawn" | "RemovedAPI" | "Skew" | "RenderFailed" | "Pin" | "Unknown";

/** What a certificate is wanted for. With no `authority`, it is to be a CA. */
interface CertificateRequest extends Subject {
    validityMs: number;
    authority?: KeyPair;
}

/** Renders each file of resources with no cluster, and rejects with a diff unless it equals its golden file. A chart's random values stand there as `null`. */
declare function checkGolden(operator: Operator, options: GoldenOptions): Promise<void>;

/** Whether two ranges, such as `10.0.0.0/8` and `10.96.0.0/12`, share an address. A text that is no range shares none. */
declare function cidrsOverlap(a: string, b: string): boolean;

/** Reads and writes the objects of one cluster, as plain JSON. A failure rejects with an `ApiError`. */
interface Client {
    /** The API server's URL. */
    readonly server: string;
    /** Such as `v1.34.3`. */
    serverVersion(): Promise<string>;
    /** `undefined` if the object, or its kind, does not exist. */
    get<T extends KubeObject = KubeObject>(ref: ObjectRef): Promise<T | undefined>;
    /** All that match, however many pages they fill. */
    list<T extends KubeObject = KubeObject>(selection: Selection): Promise<T[]>;
    /** Server-side apply, by force. */
    apply<T extends KubeObject>(object: T, options?: WriteOptions): Promise<T>;
    /** A list is a JSON patch, and a mapping a merge patch. */
    patch<T extends KubeObject>(ref: ObjectRef, patch: JsonPatch | object, options?: WriteOptions): Promise<T>;
    /** An object that exists is refused with 409. A subresource, such as an `eviction`, is created under `of`. */
    create<T extends KubeObject>(object: T, options?: WriteOptions & {
        of?: ObjectRef;
    }): Promise<T>;
    /** Replaces the object. A stale `resourceVersion` is refused with 409. */
    update<T extends KubeObject>(object: T, options?: WriteOptions): Promise<T>;
    /** With `uid`, an object that has taken the name meanwhile is refused with 409. An absent object is no error. */
    delete(ref: ObjectRef, preconditions?: {
        uid?: string;
        resourceVersion?: string;
    }): Promise<void>;
}

/** All that a render knows of the cluster. */
interface ClusterFacts {
    /** Major, minor and patch. */
    kubeVersion?: string;
    /** Such as `rc.1`, if the API server is a pre-release of `kubeVersion`. A vendor's suffix is not one. */
    kubePreRelease?: string;
    /** An address of the API server that works without kube-proxy. */
    apiEndpoint: {
        host: string;
        port: number;
    };
    /** The address at which pods expect DNS. */
    dnsIP: string;
}

/** The fields that every kind shares. */
declare const commonSpec: {
    readonly channel: {
        readonly type: "string";
        readonly default: "stable";
        readonly pattern: "^[A-Za-z0-9][A-Za-z0-9._+-]*$";
        readonly maxLength: 100;
        readonly description: "The channel to follow.";
    };
    readonly version: {
        readonly type: "string";
        readonly minLength: 1;
        readonly maxLength: 100;
        readonly description: "An exact version, or a semver range. By default, the channel's newest that suits the cluster.";
    };
    readonly digest: {
        readonly type: "string";
        readonly pattern: "^sha256:[0-9a-f]{64}$";
        readonly description: "Refuses a package with any other content.";
    };
    readonly patches: {
        readonly type: "array";
        readonly maxItems: 500;
        readonly description: "Applied last, in order. Each is a partial object, or kustomize's {patch, target} with a strategic merge or JSON patch. One that matches nothing is an error.";
        readonly items: {
            readonly type: "object";
            readonly "x-kubernetes-preserve-unknown-fields": true;
        };
    };
    readonly images: {
        readonly type: "array";
        readonly description: "Image overrides, as in kustomize. One that matches nothing is an error.";
        readonly items: {
            readonly type: "object";
            readonly required: readonly ["name"];
            readonly properties: {
                readonly name: {
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly description: "The image as the package names it, without its tag.";
                };
                readonly newName: {
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly description: "The name to use in its place.";
                };
                readonly newTag: {
                    readonly type: "string";
                    readonly pattern: "^\\w[\\w.-]*$";
                    readonly description: "The tag to use.";
                };
                readonly minTag: {
                    readonly type: "string";
                    readonly pattern: "^v?\\d+\\.\\d+(\\.\\d+)?(-[\\w.-]+)?$";
                    readonly description: "A tag to use only while the package's is an older version. Not with newTag or digest.";
                };
                readonly digest: {
                    readonly type: "string";
                    readonly pattern: "^[a-z0-9]+:[0-9a-f]+$";
                    readonly description: "The digest to use.";
                };
            };
        };
    };
    readonly imageRegistry: {
        readonly type: "string";
        readonly pattern: "^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(/[a-z0-9._-]+)*/?$";
        readonly description: "A mirror, as HOST[:PORT][/PATH], that takes the place of every image's registry.";
    };
    readonly apiServerEndpoint: {
        readonly type: "object";
        readonly required: readonly ["host"];
        readonly description: "Sets KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT in every container.";
        readonly properties: {
            readonly host: {
                readonly type: "string";
                readonly pattern: "^[A-Za-z0-9.:-]+$";
                readonly maxLength: 253;
                readonly description: "A host name or an IP address.";
            };
            readonly port: {
                readonly type: "integer";
                readonly minimum: 1;
                readonly maximum: 65535;
                readonly default: 6443;
                readonly description: "The API server's port.";
            };
        };
    };
    readonly tolerateControlPlane: {
        readonly type: "boolean";
        readonly description: "Adds the control-plane, master and not-ready tolerations to those that the pods have.";
    };
    readonly nodeSelector: {
        readonly type: "object";
        readonly additionalProperties: {
            readonly type: "string";
        };
        readonly description: "Added to every pod template.";
    };
    readonly ignoreFields: {
        readonly type: "array";
        readonly description: "Fields that are left to others once their object exists.";
        readonly items: {
            readonly type: "object";
            readonly properties: {
                readonly target: {
                    readonly type: "object";
                    readonly description: "Picks objects by kind and by name. A part that is left out matches all.";
                    readonly properties: {
                        readonly kind: {
                            readonly type: "string";
                            readonly description: "The objects' kind.";
                        };
                        readonly name: {
                            readonly type: "string";
                            readonly description: "The object's name, in the package or as applied.";
                        };
                    };
                };
                readonly paths: {
                    readonly type: "array";
                    readonly minItems: 1;
                    readonly items: {
                        readonly type: "string";
                    };
                    readonly description: "Such as spec.replicas, /spec/replicas or data[config.yaml]. If absent, the whole object.";
                };
            };
        };
    };
    readonly healthChecks: {
        readonly type: "array";
        readonly maxItems: 32;
        readonly description: "Health rules in CEL, in place of the built-in ones. The first of inProgress, failed and current that is true decides.";
        readonly items: {
            readonly type: "object";
            readonly required: readonly ["apiVersion", "current"];
            readonly properties: {
                readonly apiVersion: {
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly maxLength: 320;
                    readonly description: "Only its group counts.";
                };
                readonly kind: {
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly maxLength: 63;
                    readonly description: "If absent, every kind of the group.";
                };
                readonly current: {
                    readonly description: "True if the object is healthy.";
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly maxLength: 2000;
                };
                readonly inProgress: {
                    readonly description: "True while it is too early to tell.";
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly maxLength: 2000;
                };
                readonly failed: {
                    readonly description: "True if the object has failed.";
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly maxLength: 2000;
                };
            };
        };
    };
    readonly driftPolicy: {
        readonly type: "string";
        readonly enum: readonly ["Repair", "Strict"];
        readonly description: "What kubectl adds to an object is reported in the condition Drifted (Repair, the default), or removed (Strict).";
    };
    readonly suspend: {
        readonly type: "boolean";
        readonly description: "Writes none of the addon's objects until it is unset.";
    };
    readonly dependsOn: {
        readonly type: "array";
        readonly maxItems: 64;
        readonly description: "Addons that must be Ready before this one is installed or changed, and that outlive it.";
        readonly items: {
            readonly type: "object";
            readonly required: readonly ["kind", "name"];
            readonly properties: {
                readonly kind: {
                    readonly type: "string";
                    readonly description: "The addon's kind.";
                };
                readonly name: {
                    readonly type: "string";
                    readonly description: "The addon's name.";
                };
                readonly namespace: {
                    readonly type: "string";
                    readonly description: "The addon's namespace; by default, this resource's.";
                };
                readonly sameVersion: {
                    readonly type: "boolean";
                    readonly description: "It must also run the version that this one would take.";
                };
            };
        };
    };
    readonly upgrade: {
        readonly type: "object";
        readonly description: "When a new version is taken, and what happens if it does not get healthy.";
        readonly properties: {
            readonly approval: {
                readonly type: "string";
                readonly enum: readonly ["Automatic", "Manual"];
                readonly default: "Automatic";
                readonly description: "With Manual, a new version waits in status.availableVersion until approvedVersion names it.";
            };
            readonly approvedVersion: {
                readonly type: "string";
                readonly maxLength: 100;
                readonly description: "The version that may be taken.";
            };
            readonly timeout: {
                readonly default: "5m";
                readonly description: "How long a new version has to get healthy.";
                readonly type: "string";
                readonly pattern: "^(?:([0-9]+(?:\\.[0-9]+)?)(ms|s|m|h))+$";
                readonly maxLength: 20;
            };
            readonly rollback: {
                readonly type: "boolean";
                readonly default: true;
                readonly description: "Restores the last healthy revision after the timeout.";
            };
            readonly rollbackOn: {
                readonly type: "string";
                readonly enum: readonly ["Upgrade", "AnyChange"];
                readonly description: "Upgrade, the default, rolls back a new version. AnyChange also rolls back a change of the spec, or of a value that it refers to.";
            };
            readonly soak: {
                readonly description: "How long a change that can be rolled back must stay healthy before it counts. Ready waits for it.";
                readonly type: "string";
                readonly pattern: "^(?:([0-9]+(?:\\.[0-9]+)?)(ms|s|m|h))+$";
                readonly maxLength: 20;
            };
            readonly test: {
                readonly type: "boolean";
                readonly description: "Runs a chart's test hooks after an install or upgrade. A failure is unhealthy.";
            };
            readonly window: {
                readonly type: "object";
                readonly required: readonly ["schedule", "duration"];
                readonly description: "Upgrades start only while it is open, unless spec.version asks for them.";
                readonly properties: {
                    readonly schedule: {
                        readonly type: "string";
                        readonly minLength: 1;
                        readonly maxLength: 200;
                        readonly description: "When it opens, in cron: \"0 2 * * sat\".";
                    };
                    readonly duration: {
                        readonly description: "How long it stays open, such as 2h.";
                        readonly type: "string";
                        readonly pattern: "^(?:([0-9]+(?:\\.[0-9]+)?)(ms|s|m|h))+$";
                        readonly maxLength: 20;
                    };
                    readonly timeZone: {
                        readonly type: "string";
                        readonly default: "UTC";
                        readonly maxLength: 100;
                        readonly description: "Such as Europe/Berlin.";
                    };
                };
            };
        };
    };
    readonly adopt: {
        readonly type: "boolean";
        readonly description: "Takes over objects that exist and belong to no addon.";
    };
    readonly deletionPolicy: {
        readonly type: "string";
        readonly enum: readonly ["Delete", "Orphan"];
        readonly default: "Delete";
        readonly description: "Whether the objects go with this resource, or stay.";
    };
    readonly serviceAccountName: {
        readonly type: "string";
        readonly pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
        readonly maxLength: 253;
        readonly description: "An account in this namespace, whose permissions are used in place of the operator's.";
    };
    readonly cluster: {
        readonly type: "object";
        readonly required: readonly ["kubeconfigSecretRef"];
        readonly description: "Installs into another cluster, which needs no operator. It cannot be changed.";
        readonly properties: {
            readonly kubeconfigSecretRef: {
                readonly type: "object";
                readonly required: readonly ["name"];
                readonly description: "A Secret in this namespace, with a kubeconfig that names no program and no file.";
                readonly properties: {
                    readonly name: {
                        readonly type: "string";
                        readonly pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
                        readonly maxLength: 253;
                        readonly description: "The Secret's name.";
                    };
                    readonly key: {
                        readonly type: "string";
                        readonly default: "value";
                        readonly maxLength: 253;
                        readonly description: "The key that holds the kubeconfig.";
                    };
                };
            };
            readonly namespace: {
                readonly type: "string";
                readonly pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";
                readonly maxLength: 63;
                readonly description: "The namespace there; by default, the one named like this resource's.";
            };
        };
    };
};

/** The fields of `spec` that every addon has. */
type CommonSpec = InferFields<typeof commonSpec & typeof packageSpec>;

/** One of a pod's containers. */
interface Container {
    name: string;
    image?: string;
    command?: string[];
    args?: string[];
    env?: EnvVar[];
    envFrom?: {
        configMapRef?: Source;
        secretRef?: Source;
        prefix?: string;
    }[];
    ports?: {
        name?: string;
        containerPort: number;
        protocol?: string;
        hostPort?: number;
    }[];
    volumeMounts?: {
        name: string;
        mountPath: string;
        subPath?: string;
        readOnly?: boolean;
    }[];
    resources?: {
        requests?: Record<string, string>;
        limits?: Record<string, string>;
    };
    [field: string]: unknown;
}

/** Text from UTF-8, or from UTF-16 with a byte order mark, with every line ending in LF. */
declare function decodeText(content: Uint8Array | string, file: string): string;

/** Defines a kind of addon. The schema in `spec` gives its TypeScript type, its CRD and its validator. */
declare function defineAddon<const F extends Fields, const Required extends keyof F & string = never, Found = object, const S extends Fields = Fields>(options: AddonOptions<F, Required, Found, S>): AddonKind;

/** Joins kinds and their channels into an operator, for `runOperator` and the tests. */
declare function defineOperator({ name, description, kinds, root }: OperatorOptions): Operator;

/** Gives a step that is written apart from its kind the types of the spec, of what the steps find, and of the status. */
declare function defineStep<Spec = CommonSpec, Found = object, Status = object, Report = StatusUpdate<Status>>(step: AddonStep<Spec, Found, Status, Report>): AddonStep<Spec, Found, Status, Report>;

/** Such as `Deployment web/shop`, for a message. */
declare function describeRef({ kind, namespace, name }: Omit<ObjectRef, "apiVersion">): string;

/** How long a visit to another cluster may take. */
interface DialLimits {
    /** For each request. By default, 10 s. */
    requestMs?: number;
    /** By default, 60 s. */
    totalMs?: number;
}

/** For a schema's `pattern`: one part of a domain, or the name of a namespace. */
declare const DNS_LABEL_PATTERN = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";

/** For a schema's `pattern`: a domain, or the name of most objects. */
declare const DNS_NAME_PATTERN = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";

/** A value, and the place that it was read from. */
interface Document<T = unknown> {
    value: T;
    /** `FILE:LINE` of a field, for messages. */
    where: (path?: Path) => string;
    /** For an item of a `List`, its place there. */
    path?: Path;
}

/** One object of a package, while patches are derived for it. */
interface Draft {
    /** As the package has it. */
    readonly origin: Manifest;
    /** A copy to edit. How it differs from `origin` is the JSON patch that kustomize applies. */
    readonly object: Manifest;
    omitted?: boolean;
}

/** As Go writes a duration: `500ms`, `30s`, `1h30m`. */
declare const DURATION_PATTERN = "^(?:([0-9]+(?:\\.[0-9]+)?)(ms|s|m|h))+$";

/** Changes each object that matches. It is an error if none does. */
declare function edit(target: Target, change: (object: Manifest) => void): Patch;

/** Changes the pod spec of every workload. */
declare function editPods(change: (spec: PodSpec) => void): Patch;

type Endpoint = ClusterFacts["apiEndpoint"];

/** The host and port of an `https://` URL. */
declare function endpointOf(server: string): Endpoint;

/** How `ensure` writes. */
interface EnsureOptions {
    /** Leaves an object that exists as it is, whatever it holds. */
    createOnly?: boolean;
    /** The object as the step has read it, or `null` for none. It is not read again, nor written if it has changed since. */
    over?: KubeObject | null;
    /** Of another cluster, as `dial` gives it. */
    client?: Client;
}

interface EnvVar {
    name: string;
    value?: string;
    valueFrom?: {
        configMapKeyRef?: Source;
        secretKeyRef?: Source;
        [source: string]: unknown;
    };
}

/** An error that reads `FILE:LINE: FIELD: PROBLEM`, without the parts that are not known. */
declare function errorAt(reason: string, where: (path: Path) => string, path: Path, problem: string): InputError;

/** An error about a field of the resource, such as `spec.ports[0].name`. Commands add its file and line. */
declare function fieldError(reason: string, field: string, problem: string): InputError;

/** The schema of each field of a mapping. */
type Fields = Readonly<Record<string, Schema>>;

/** A tree of the fields that one manager owns: `f:NAME` for a field, `k:{…}` for a list item, `.` for the node itself. */
interface FieldSet {
    [step: string]: FieldSet;
}

/** The reverse of `parseImage`. */
declare function formatImage({ name, tag, digest }: Image): string;

/** Such as `spec.ports[0].name`, for a message. */
declare function formatPath(path: Path): string;

/** The value at a path such as `spec.containers[name=app].image`, or `undefined`. */
declare function getField(root: unknown, path: string): unknown;

/** Where the resources and their golden files are. A relative path starts at the operator's root. */
interface GoldenOptions {
    /** A folder of resources, or one file. */
    resources: string;
    /** The folder that holds what each file renders to, under the same name. */
    golden: string;
    /** Selects versions for this Kubernetes. By default, the channel's newest are taken. */
    kubeVersion?: string;
    /** Writes the golden files in place of comparing them. By default, whether `UPDATE_GOLDEN` is set. */
    update?: boolean;
}

/** Whether an error is an answer of the API server with one of these HTTP statuses. */
declare function hasCode(error: unknown, ...codes: number[]): error is ApiError;

/** A short hash of a JSON value, whatever the order of its keys. Inventories store these, so it must never change. */
declare function hashOf(value: unknown): string;

/** An object's state, in kstatus' words. */
interface Health {
    state: "Current" | "InProgress" | "Failed";
    /** Why it is not `Current`; or, if it is, what is being tolerated. */
    message: string;
    /** It waits for something that no version of it could change, such as a node that is down. */
    blocked?: boolean;
    /** Its pods have been evicted or deleted, and nothing is wrong with those that replace them. */
    disrupted?: boolean;
    /** When to judge it again, in ms since the epoch, if its state can change with no change of the object. */
    recheckAt?: number;
}

/** Judges a live object by the built-in rules. */
declare function healthOf(object: KubeObject): Health;

/** For `catch`: turns the given answers into `undefined`, and passes any other error on. */
declare function ignoring(...codes: number[]): (error: unknown) => undefined;

/** The parts of `NAME:TAG@DIGEST`. */
interface Image {
    name: string;
    tag?: string;
    digest?: string;
}

interface ImageList {
    images: string[];
    /** Says what else the objects seem to need, and do not name in full. */
    unknown: string[];
}

/** An entry of kustomize's `images`. */
interface ImageOverride {
    name: string;
    newName?: string;
    newTag?: string;
    /** Not kustomize's: a tag to use only while the image's own is an older version. */
    minTag?: string;
    digest?: string;
}

/** Puts the mirror in place of each image's registry, and keeps the path that the registry knows it by. */
declare function imageRegistry(mirror: string): Patch;

/** kustomize's `images`, in their order, except that one which matches nothing is an error. */
declare function images(overrides: readonly ImageOverride[]): Patch;

/** The type of a value that has passed `S`, with its defaults filled in. */
type Infer<S> = S extends {
    enum: readonly (infer Member)[];
} ? Member : S extends {
    properties: infer F;
} ? InferFields<F, S extends {
    required: readonly (infer Key)[];
} ? Key : never> : S extends {
    items: infer Item;
} ? Infer<Item>[] : S extends {
    additionalProperties: infer Value;
} ? Record<string, Infer<Value>> : S extends {
    type: infer Name extends keyof Primitives;
} ? Primitives[Name] : unknown;

/** The type of a mapping with these fields. Those in `Required`, or with a default, are always there. */
type InferFields<F, Required = never> = {
    -readonly [K in keyof F]?: Infer<F[K]>;
} & {
    -readonly [K in keyof F as K extends Required ? K : F[K] extends {
        default: unknown;
    } ? K : never]: Infer<F[K]>;
};

/**
 * A fault in what a user wrote. It stalls the addon until the input changes.
 * Start the message with the field and a colon, as in `spec.size: must be odd`, and commands add its file and line.
 */
declare class InputError extends Error {
    readonly reason: string;
    name: string;
    /** The field at fault, such as `["spec", "size"]`. Of several, the first. */
    readonly path?: Path;
    /** `FILE:LINE`, if the input came from a file. */
    readonly where?: string;
    /** The rendered object at fault, if there is one. */
    readonly object?: ObjectRef;
    /** `reason` is one CamelCase word, which a resource's conditions show. */
    constructor(reason: string, message: string);
}

/** Whether a text is an IPv4 or IPv6 address with a length, such as `10.244.0.0/16`. */
declare function isCidr(text: string): boolean;

/** Whether a value is a mapping, and neither a list nor `null`. */
declare function isRecord(value: unknown): value is Record<string, unknown>;

/** RFC 6902. */
type JsonPatch = {
    op: "add" | "replace" | "remove" | "test";
    path: string;
    value?: unknown;
}[];

/** Names an addon resource, as its objects do. */
declare function keyOf({ apiVersion, kind, metadata: { namespace, name } }: KubeObject): AddonKey;

/** A certificate and its key, in PEM. */
interface KeyPair {
    cert: string;
    key: string;
}

/** How a client proves who it is. `cert` and `key` are in PEM. */
type KubeconfigUser = {
    token: string;
} | {
    cert: string;
    key: string;
};

/** An object as the API server holds it, in plain JSON. */
interface KubeObject extends ObjectType {
    metadata: Metadata;
    spec?: unknown;
    status?: unknown;
    data?: unknown;
    [field: string]: unknown;
}

/** As `ownerOf`, but an object that was kept still names its last owner. */
declare function lastOwnerOf({ metadata }: KubeObject): string | undefined;

/** As `getField`, but empty for anything but a list. */
declare function listAt(root: unknown, path: string): unknown[];

/** One setting of an install that is about to be adopted. */
interface LiveSetting {
    /** Says what it is, and never holds a value that may be secret. */
    name: string;
    /** Whether adopting with the present spec would replace it with a default. */
    lost: boolean;
    /** The fields that keep it. Lists add to those in the spec. */
    spec: object;
    /** What the command `adopt` tells the user about those fields. */
    note?: string;
}

interface ManagedFields {
    manager: string;
    operation: "Apply" | "Update";
    apiVersion: string;
    subresource?: string;
    fieldsType?: string;
    fieldsV1?: FieldSet;
}

/** A Kubernetes object as a file states it. */
interface Manifest {
    apiVersion: string;
    kind: string;
    metadata: {
        name: string;
        namespace?: string;
        labels?: Record<string, string>;
        annotations?: Record<string, string>;
    };
    spec?: unknown;
    data?: unknown;
    [field: string]: unknown;
}

/** An upgrade of another cluster's Kubernetes. */
interface MemberUpgrade {
    /** The Secrets beside the resource that addons name in `spec.cluster` to reach that cluster. */
    kubeconfigSecrets: string[];
    /** With major, minor and patch. */
    from: string;
    to: string;
}

/** The message of anything that was thrown. */
declare function messageOf(error: unknown): string;

/** The `metadata` of a live object. */
interface Metadata {
    name: string;
    namespace?: string;
    uid?: string;
    resourceVersion?: string;
    generation?: number;
    creationTimestamp?: string;
    deletionTimestamp?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    finalizers?: string[];
    ownerReferences?: OwnerReference[];
    managedFields?: ManagedFields[];
}

/** Adds labels to every pod's node selector. */
declare function nodeSelector(labels: Record<string, string>): Patch;

/** Names one object. A cluster-scoped one has no `namespace`. */
interface ObjectRef extends ObjectType {
    name: string;
    namespace?: string;
}

interface ObjectType {
    apiVersion: string;
    kind: string;
}

/** Leaves objects out, which prunes them if they were applied before. */
declare function omit(target: Target): Patch;

/** What `defineOperator` returns. */
interface Operator extends Required<OperatorOptions> {
    /** An absolute path. */
    root: string;
}

/** What an operator consists of. */
interface OperatorOptions {
    /** Names its command, account, role, lease and webhooks. It lives in the namespace `NAME-system`. */
    name: string;
    /** For `--help`. */
    description?: string;
    /** As `defineAddon` returns them, all in one API group. */
    kinds: readonly AddonKind[];
    /** The folder that holds its `package.json`, its `channels/` and the `kustomization.yaml` of its install. */
    root: URL | string;
}

/** The key of the owner, such as an addon, that manages the object now. */
declare function ownerOf(object: KubeObject): string | undefined;

interface OwnerReference {
    apiVersion: string;
    kind: string;
    name: string;
    uid: string;
    controller?: boolean;
    blockOwnerDeletion?: boolean;
}

/** The fields for installing other people's packages. Only a kind with `packageFields` has them. */
declare const packageSpec: {
    readonly parametersFrom: {
        readonly type: "array";
        readonly maxItems: 64;
        readonly description: "Secrets and ConfigMaps beside this resource that hold parameters. They merge in order, under parameters.";
        readonly items: {
            readonly type: "object";
            readonly required: readonly ["kind", "name"];
            readonly properties: {
                readonly kind: {
                    readonly type: "string";
                    readonly enum: readonly ["Secret", "ConfigMap"];
                    readonly description: "The object's kind.";
                };
                readonly name: {
                    readonly type: "string";
                    readonly pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
                    readonly maxLength: 253;
                    readonly description: "The object's name.";
                };
                readonly key: {
                    readonly type: "string";
                    readonly default: "values.yaml";
                    readonly maxLength: 253;
                    readonly description: "The key to read.";
                };
                readonly targetPath: {
                    readonly type: "string";
                    readonly minLength: 1;
                    readonly maxLength: 250;
                    readonly description: "Such as auth.password. The key's text is then this one value, and is set last.";
                };
                readonly optional: {
                    readonly type: "boolean";
                    readonly description: "A missing object or key is skipped.";
                };
            };
        };
    };
    readonly targetNamespace: {
        readonly type: "string";
        readonly pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";
        readonly maxLength: 63;
        readonly description: "Where the objects go. It is made if it is missing, and never deleted. It cannot be changed.";
    };
    readonly releaseName: {
        readonly type: "string";
        readonly pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";
        readonly maxLength: 53;
        readonly description: "A chart's release name; by default, this resource's name. It cannot be changed.";
    };
    readonly skipCRDs: {
        readonly type: "boolean";
        readonly description: "Leaves the package's CRDs to someone else.";
    };
    readonly skipHooks: {
        readonly type: "array";
        readonly maxItems: 9;
        readonly items: {
            readonly type: "string";
            readonly enum: readonly ["pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback", "pre-delete", "post-delete", "test"];
        };
        readonly description: "The events whose hooks are not run.";
    };
};

/** In milliseconds; `NaN` if the text is no duration. */
declare function parseDuration(text: string): number;

/** Splits an image's reference. */
declare function parseImage(text: string): Image;

/** A patch derived from the resource. It sees the objects, so it can add to the lists that are there. */
type Patch = (drafts: readonly Draft[]) => void;

/** The keys and list positions that lead to a value. */
type Path = readonly (string | number)[];

/** For each placeholder, what gives its text. It is asked only if the package has the placeholder. */
type Placeholders = Readonly<Record<string, () => string>>;

/** A pod's `spec`. */
interface PodSpec {
    containers: Container[];
    initContainers?: Container[];
    volumes?: Volume[];
    tolerations?: Toleration[];
    nodeSelector?: Record<string, string>;
    imagePullSecrets?: {
        name: string;
    }[];
    [field: string]: unknown;
}

/** A workload's `template`, or a whole pod. */
interface PodTemplate {
    metadata?: {
        labels?: Record<string, string>;
        annotations?: Record<string, string>;
    };
    spec: PodSpec;
}

/** The pod template of a workload, or of a custom kind that keeps one where a Deployment does. */
declare function podTemplateOf(object: Manifest): PodTemplate | undefined;

/** Leaves objects out for now. Unlike with `omit`, a user's patch of one is no error. */
declare function postpone(target: Target): Patch;

interface Primitives {
    string: string;
    integer: number;
    number: number;
    boolean: boolean;
    object: Record<string, unknown>;
}

/** A column of `kubectl get`. With `priority: 1`, only of `-o wide`. */
interface PrinterColumn {
    name: string;
    type: "string" | "integer" | "date";
    jsonPath: string;
    priority?: number;
}

/** Why a pass could not finish. Each line of the message names an object or a field, and the cause. */
declare class Problem extends Error {
    readonly reason: string;
    readonly options: ProblemOptions;
    name: string;
    constructor(reason: string, message: string, options?: ProblemOptions);
}

/** What the reconciler is to do about a `Problem`. */
interface ProblemOptions {
    /** Someone must act. Otherwise, the problem should pass by itself. */
    stalled?: boolean;
    /** The longest wait before trying again; `never` if a watch reports whatever could help. */
    retry?: number | "never";
    /** Too brief to show in the status, such as a lost race. */
    fleeting?: boolean;
    /** It blocks a deletion before anything has been removed, so the objects are still repaired. */
    keepsRunning?: boolean;
}

/** An `Agent` of `node:https` that honours `HTTPS_PROXY` and `NO_PROXY`, and keeps no idle socket. */
declare function proxiedAgent(): object;

/** `fetch` that honours `HTTPS_PROXY` and `NO_PROXY`. Plain HTTP goes directly, so that no proxy can read it. */
declare function proxiedFetch(url: string | URL, options?: RequestInit): Promise<Response>;

/** Such as `["a.b"]["c"]`: a path for `getField` or `setField`, whose keys may hold dots. */
declare function quotePath(keys: readonly string[]): string;

/** `namespace` confines a kind to a short list of objects in its own namespace; `cluster` needs trust. */
type Reach = "namespace" | "cluster";

/** Reads one document of YAML or JSON as kubectl does, within limits. An empty text gives an empty mapping. */
declare function readDocument(content: Uint8Array | string, file: string, options?: ReadOptions): Document;

interface ReadOptions {
    /** Reads numbers and booleans as the text that was typed. */
    scalarsAsText?: boolean;
}

/** The reference that names an object. */
declare function refOf({ apiVersion, kind, metadata: { name, namespace } }: KubeObject): ObjectRef;

/** What a kind's patches are derived from. */
interface RenderContext<Spec, Found = object> {
    /** The resource's. */
    name: string;
    /** The one that the objects go to. */
    namespace: string;
    /** Validated, with its defaults filled in. */
    spec: Spec;
    /** The version of the package that was selected. */
    version: string;
    /** In the command `render`, stand-ins. */
    cluster: ClusterFacts;
    /** What the kind's steps have returned. Empty in the command `render`, which runs none. */
    found: Partial<Found>;
    /** The text of one of the package's files. */
    file: (path: string) => string | undefined;
}

/**
 * Gives `old` while it is from this CA, covers the hosts and has a third of its life left; or else a new pair.
 * Keys are ECDSA on P-256, and so must the CA's be.
 */
declare function renewCertificate(request: CertificateRequest, old?: KeyPair): Promise<KeyPair>;

/** What the resource asks for now. */
declare function requestOf({ metadata }: AddonResource): UserRequest;

/** Changing this annotation on a resource retries whatever has failed. */
declare const RETRY_ANNOTATION = "addons.x-k8s.io/retry";

/** A rule of an RBAC role. */
interface Right {
    apiGroups?: string[];
    resources?: string[];
    resourceNames?: string[];
    nonResourceURLs?: string[];
    verbs: string[];
}

/** A rule on the spec, stated once for the API server and once for `render`, the webhook and the reconciler. */
interface Rule<Spec> {
    /** In CEL, with the spec as `self`. Guard a field that may be absent: `!has(self.size) || self.size < 5`. */
    cel: string;
    /** The same, in code. */
    holds(spec: Spec): boolean;
    /** What a user is told. */
    message: string;
}

/**
 * Runs the operator's command line, with `run`, `render`, `dev`, `generate` and the other commands that every operator
 * has. It prints any error, and sets the exit code. `args` are by default those of the process.
 */
declare function runOperator(operator: Operator, args?: readonly string[]): Promise<void>;

/** A real etcd, API server and controller manager on loopback, with an operator on them. It has no nodes. */
interface Sandbox {
    /** Has an admin's permissions. */
    client: Client;
    /** The path of an admin's kubeconfig. */
    kubeconfig: string;
    /** What the operator has said of its addons, and its warnings. */
    log: readonly string[];
    /** Runs real kubectl as an admin, and gives its output. A failure rejects, with kubectl's message. */
    kubectl(args: string[], input?: string): Promise<string>;
    /** Applies an object as a user would, by default in the namespace `default`. */
    apply(object: Manifest): Promise<ObjectRef>;
    /**
     * Waits until the operator has seen an addon's latest spec, and its condition Ready has this reason, such as `Healthy`.
     * After `timeoutMs`, by default 30 s, it rejects with the reason and message that the addon has.
     */
    waitFor(addon: ObjectRef, reason: string, timeoutMs?: number): Promise<AddonResource>;
    /** Ends every process, and removes all files. */
    stop(): Promise<void>;
}

/** How a sandbox differs from the usual one. */
interface SandboxOptions {
    /** Such as `1.31.4`. By default, the Kubernetes on PATH, or else one that is installed for you. */
    kubeVersion?: string;
    /** Folders of channels, ahead of the operator's own. A relative path starts at its root. */
    channels?: string[];
    /** Writes a ready status on every workload, Job, pod and volume claim, since none runs. By default, `true`. */
    simulateRollouts?: boolean;
}

/** The part of OpenAPI v3 that a CRD and ajv read alike. */
interface Schema {
    type?: "string" | "integer" | "number" | "boolean" | "array" | "object";
    description?: string;
    default?: unknown;
    enum?: readonly (string | number)[];
    format?: string;
    pattern?: string;
    minimum?: number;
    maximum?: number;
    minLength?: number;
    maxLength?: number;
    minItems?: number;
    maxItems?: number;
    minProperties?: number;
    maxProperties?: number;
    items?: Schema;
    properties?: Fields;
    required?: readonly string[];
    additionalProperties?: Schema;
    "x-kubernetes-preserve-unknown-fields"?: true;
    "x-kubernetes-int-or-string"?: true;
    "x-kubernetes-list-type"?: "atomic" | "set" | "map";
    "x-kubernetes-list-map-keys"?: readonly string[];
    "x-kubernetes-validations"?: readonly {
        rule: string;
        message: string;
        messageExpression?: string;
    }[];
}

/** The objects of one kind to list. With no `namespace`, those of all. */
interface Selection extends ObjectType {
    namespace?: string;
    labelSelector?: string;
    fieldSelector?: string;
    /** For a list: leaves out all of each object but its metadata. */
    metadataOnly?: boolean;
}

/** Sets fields by their paths, but for those whose value is `undefined`. */
declare function set(target: Target, fields: Record<string, unknown>): Patch;

/**
 * Sets a field, and makes what leads to it; `null` removes it. A path may go on inside text that holds YAML or JSON.
 * A number or a boolean becomes text where Kubernetes wants text, or where it replaces text.
 */
declare function setField(root: object, path: string, value: unknown): void;

/** The shared fields, without those that a kind defines itself. */
type SharedBeside<F> = string extends keyof F ? CommonSpec : [keyof F & keyof CommonSpec] extends [never] ? CommonSpec : Omit<CommonSpec, keyof F>;

/** A ConfigMap or a Secret that a pod uses. */
interface Source {
    name: string;
    key?: string;
    items?: {
        key: string;
        path: string;
    }[];
    optional?: boolean;
    defaultMode?: number;
}

/**
 * Starts a sandbox, and installs the programs that it needs. If the operator's root has a `kustomization.yaml`, that is
 * applied, and the operator runs under the install's account, so that a missing right shows.
 */
declare function startSandbox(operator: Operator, options?: SandboxOptions): Promise<Sandbox>;

interface Status {
    code?: number;
    reason?: string;
    message?: string;
    metadata?: {
        continue?: string;
    };
    details?: {
        causes?: StatusCause[];
    };
}

interface StatusCause {
    reason?: string;
    message?: string;
    field?: string;
}

declare const statusSchema: {
    readonly type: "object";
    readonly description: "What the operator has applied and observed.";
    readonly default: {
        readonly observedGeneration: -1;
    };
    readonly properties: {
        readonly conditions: {
            readonly type: "array";
            readonly description: "Ready, Reconciling and Stalled, as kstatus reads them. Others, such as Drifted, follow while they hold.";
            readonly "x-kubernetes-list-type": "map";
            readonly "x-kubernetes-list-map-keys": readonly ["type"];
            readonly items: {
                readonly type: "object";
                readonly required: readonly ["type", "status", "reason", "message", "lastTransitionTime"];
                readonly properties: {
                    readonly type: {
                        type: "string";
                        description: "The condition's name.";
                    };
                    readonly status: {
                        readonly type: "string";
                        readonly enum: readonly ["True", "False", "Unknown"];
                        readonly description: "Whether it holds.";
                    };
                    readonly reason: {
                        type: "string";
                        description: "The cause, in one word.";
                    };
                    readonly message: {
                        type: "string";
                        description: "The object and the cause.";
                    };
                    readonly lastTransitionTime: {
                        readonly format: "date-time";
                        readonly type: "string";
                        readonly description: "When the status last changed.";
                    };
                    readonly observedGeneration: {
                        readonly type: "integer";
                        readonly description: "The generation that it speaks of.";
                    };
                };
            };
        };
        readonly observedGeneration: {
            readonly type: "integer";
            readonly description: "The generation that this status speaks of.";
        };
        readonly appliedGeneration: {
            readonly type: "integer";
            readonly description: "The last generation whose objects were all applied.";
        };
        readonly healthy: {
            readonly type: "boolean";
            readonly description: "Whether Ready is True.";
        };
        readonly phase: {
            type: "string";
            description: "Current, Applying, InProgress, Failed, Suspended or Terminating.";
        };
        readonly errors: {
            readonly type: "array";
            readonly items: {
                readonly type: "string";
            };
            readonly description: "What keeps the addon from being Ready.";
        };
        readonly package: {
            type: "string";
            description: "The package that is applied.";
        };
        readonly version: {
            type: "string";
            description: "The version that is applied.";
        };
        readonly digest: {
            type: "string";
            description: "The digest of the content that is applied.";
        };
        readonly inputs: {
            type: "string";
            description: "The spec that is applied: as JSON, or as the digest of its stored copy, with its values and a chart's objects.";
        };
        readonly attempt: {
            readonly type: "object";
            readonly description: "A change that is not healthy yet, is in its soak, or has been rolled back.";
            readonly required: readonly ["version", "digest", "asked", "startedAt"];
            readonly properties: {
                readonly applied: {
                    readonly type: "boolean";
                    readonly description: "Whether all of its objects have been applied.";
                };
                readonly soak: {
                    readonly type: "object";
                    readonly description: "Set while it is in its soak.";
                    readonly required: readonly ["since", "shape"];
                    readonly properties: {
                        readonly since: {
                            readonly format: "date-time";
                            readonly type: "string";
                            readonly description: "When it became healthy.";
                        };
                        readonly shape: {
                            type: "string";
                            description: "A hash of the objects' generations and sizes when they were last healthy.";
                        };
                        readonly disturbedAt: {
                            readonly format: "date-time";
                            readonly type: "string";
                            readonly description: "Since when it is catching up with a change such as scaling.";
                        };
                    };
                };
                readonly passed: {
                    readonly type: "boolean";
                    readonly description: "It has been healthy for long enough; only the kind's steps are left.";
                };
                readonly blocked: {
                    readonly type: "boolean";
                    readonly description: "Whether its clock stands, since it waits for no fault of its own.";
                };
                readonly restored: {
                    readonly type: "boolean";
                    readonly description: "Whether the last healthy revision has been applied again.";
                };
                readonly kept: {
                    readonly type: "array";
                    readonly items: {
                        readonly type: "string";
                    };
                    readonly description: "Objects with data, which were not rolled back.";
                };
                readonly keepsClaim: {
                    readonly type: "boolean";
                    readonly description: "Whether a claim is among them, so that its Secrets stay too.";
                };
                readonly version: {
                    type: "string";
                    description: "The version that was tried.";
                };
                readonly digest: {
                    type: "string";
                    description: "The digest of its content.";
                };
                readonly asked: {
                    type: "string";
                    description: "A hash of the spec and the retry annotation, with which it was tried.";
                };
                readonly change: {
                    type: "string";
                    description: "A hash of the fields of the spec that shape the objects, and of the referenced values.";
                };
                readonly specOnly: {
                    readonly type: "boolean";
                    readonly description: "The package is the healthy one; only the spec or a value is new.";
                };
                readonly startedAt: {
                    readonly format: "date-time";
                    readonly type: "string";
                    readonly description: "When its first object was written.";
                };
                readonly failure: {
                    type: "string";
                    description: "Why it was given up, if it was.";
                };
            };
        };
        readonly failedRevisions: {
            readonly type: "array";
            readonly description: "The revisions that failed before the one in attempt, newest first. None is tried again unasked.";
            readonly items: {
                readonly type: "object";
                readonly required: readonly ["version", "digest", "asked", "startedAt"];
                readonly properties: {
                    readonly version: {
                        type: "string";
                        description: "The version that was tried.";
                    };
                    readonly digest: {
                        type: "string";
                        description: "The digest of its content.";
                    };
                    readonly asked: {
                        type: "string";
                        description: "A hash of the spec and the retry annotation, with which it was tried.";
                    };
                    readonly change: {
                        type: "string";
                        description: "A hash of the fields of the spec that shape the objects, and of the referenced values.";
                    };
                    readonly specOnly: {
                        readonly type: "boolean";
                        readonly description: "The package is the healthy one; only the spec or a value is new.";
                    };
                    readonly startedAt: {
                        readonly format: "date-time";
                        readonly type: "string";
                        readonly description: "When its first object was written.";
                    };
                    readonly failure: {
                        type: "string";
                        description: "Why it was given up, if it was.";
                    };
                };
            };
        };
        readonly partlyApplied: {
            readonly type: "array";
            readonly description: "The revisions that have been begun since the applied one, newest first. Their objects are repaired too.";
            readonly items: {
                readonly type: "object";
                readonly required: readonly ["package", "version", "digest"];
                readonly properties: {
                    readonly package: {
                        type: "string";
                        description: "The package.";
                    };
                    readonly version: {
                        type: "string";
                        description: "Its version.";
                    };
                    readonly digest: {
                        type: "string";
                        description: "The digest of its content.";
                    };
                    readonly inputs: {
                        type: "string";
                        description: "Its spec, as in status.inputs.";
                    };
                };
            };
        };
        readonly chartRelease: {
            readonly type: "object";
            readonly description: "For a chart: its newest revision, and how far that has come.";
            readonly required: readonly ["revision", "action", "key", "package", "version", "digest", "run", "pending"];
            readonly properties: {
                readonly revision: {
                    readonly type: "integer";
                    readonly description: "What the chart sees as .Release.Revision.";
                };
                readonly action: {
                    type: "string";
                    description: "Install, Upgrade, Rollback or Delete; Adopt for a Helm release, and Takeover for what 0.1.0 installed.";
                };
                readonly key: {
                    type: "string";
                    description: "A hash of all that starts a new revision when it changes.";
                };
                readonly kubeVersion: {
                    type: "string";
                    description: "The Kubernetes that it was rendered for. A newer minor version starts a new revision.";
                };
                readonly retry: {
                    type: "string";
                    description: "The value of the retry annotation with which it began.";
                };
                readonly package: {
                    type: "string";
                    description: "The package.";
                };
                readonly version: {
                    type: "string";
                    description: "Its version.";
                };
                readonly digest: {
                    type: "string";
                    description: "The digest of its content.";
                };
                readonly inputs: {
                    type: "string";
                    description: "The digest of its stored spec, values and objects.";
                };
                readonly run: {
                    type: "string";
                    description: "Names this run of hooks.";
                };
                readonly pending: {
                    readonly type: "array";
                    readonly items: {
                        readonly type: "string";
                    };
                    readonly description: "What is left to do, in order: hook events, objects, and helm-release for retiring Helm's records.";
                };
                readonly hook: {
                    readonly type: "object";
                    readonly description: "How far the hooks of the first pending event have come.";
                    readonly required: readonly ["passed"];
                    readonly properties: {
                        readonly passed: {
                            readonly type: "integer";
                            readonly description: "How many have passed.";
                        };
                        readonly running: {
                            readonly type: "object";
                            readonly description: "The Job or Pod that is waited for.";
                            readonly required: readonly ["apiVersion", "kind", "name"];
                            readonly properties: {
                                readonly apiVersion: {
                                    type: "string";
                                    description: "Its API version.";
                                };
                                readonly kind: {
                                    type: "string";
                                    description: "Its kind.";
                                };
                                readonly namespace: {
                                    type: "string";
                                    description: "Its namespace.";
                                };
                                readonly name: {
                                    type: "string";
                                    description: "Its name.";
                                };
                            };
                        };
                        readonly startedAt: {
                            readonly format: "date-time";
                            readonly type: "string";
                            readonly description: "When it was made.";
                        };
                        readonly failure: {
                            type: "string";
                            description: "Why the next hook has failed.";
                        };
                    };
                };
                readonly deleteHooks: {
                    readonly type: "boolean";
                    readonly description: "Whether hooks must run when the addon is deleted.";
                };
                readonly readsSecrets: {
                    readonly type: "boolean";
                    readonly description: "Whether its objects hold values that lookup has read from Secrets.";
                };
                readonly completed: {
                    readonly type: "object";
                    readonly additionalProperties: {
                        readonly type: "string";
                    };
                    readonly description: "The UIDs of the objects that hooks have added to. If one is made again, the hooks are owed again.";
                };
            };
        };
        readonly backupRecovery: {
            readonly type: "object";
            readonly description: "Present for a while after a restore from a backup.";
            readonly properties: {
                readonly pending: {
                    readonly type: "boolean";
                    readonly description: "Whether the restored objects have yet to be taken back.";
                };
                readonly awaited: {
                    readonly type: "array";
                    readonly description: "The objects that have not been restored yet.";
                    readonly items: {
                        readonly type: "object";
                        readonly required: readonly ["apiVersion", "kind", "name"];
                        readonly properties: {
                            readonly apiVersion: {
                                type: "string";
                                description: "Its API version.";
                            };
                            readonly kind: {
                                type: "string";
                                description: "Its kind.";
                            };
                            readonly namespace: {
                                type: "string";
                                description: "Its namespace, if it has one.";
                            };
                            readonly name: {
                                type: "string";
                                description: "Its name.";
                            };
                        };
                    };
                };
            };
        };
        readonly deletionGuard: {
            readonly type: "object";
            readonly description: "Present while the objects have no owner reference to the resource, so that the operator deletes them.";
            readonly properties: {
                readonly ordered: {
                    readonly type: "boolean";
                    readonly description: "They must go in order, which the garbage collector would not keep.";
                };
                readonly witness: {
                    readonly type: "string";
                    readonly description: "The resource's UID, once it owns a ControllerRevision that shows a deletion with --cascade=orphan.";
                };
            };
        };
        readonly replicas: {
            readonly type: "integer";
            readonly description: "The number of pods, for kinds that can be scaled.";
        };
        readonly selector: {
            type: "string";
            description: "Their label selector.";
        };
        readonly lastRetry: {
            type: "string";
            description: "The last value of the annotation addons.x-k8s.io/retry that was acted on.";
        };
        readonly seenRetry: {
            type: "string";
            description: "The value of that annotation that this status speaks of, until lastRetry has it.";
        };
        readonly availableVersion: {
            type: "string";
            description: "A newer version of the channel that is held back.";
        };
        readonly inventory: {
            readonly type: "array";
            readonly description: "The addon's objects. Nothing else is ever deleted.";
            readonly items: {
                readonly type: "object";
                readonly required: readonly ["apiVersion", "kind", "name"];
                readonly properties: {
                    readonly apiVersion: {
                        type: "string";
                        description: "The API version in which it was applied.";
                    };
                    readonly kind: {
                        type: "string";
                        description: "Its kind.";
                    };
                    readonly namespace: {
                        type: "string";
                        description: "Its namespace, if it has one.";
                    };
                    readonly name: {
                        type: "string";
                        description: "Its name.";
                    };
                    readonly uid: {
                        type: "string";
                        description: "Its UID.";
                    };
                    readonly rendered: {
                        type: "string";
                        description: "A hash of what was applied; absent until it has been.";
                    };
                    readonly fields: {
                        type: "string";
                        description: "A hash of the fields that the operator then owned, by which drift is seen.";
                    };
                    readonly replicas: {
                        readonly type: "integer";
                        readonly description: "The replica count that was last asked for.";
                    };
                    readonly scaledTo: {
                        readonly type: "integer";
                        readonly description: "While it is recreated: the count that others had scaled it to.";
                    };
                    readonly spared: {
                        readonly type: "boolean";
                        readonly description: "A rollback has left it as a newer version made it.";
                    };
                    readonly unchecked: {
                        readonly type: "boolean";
                        readonly description: "This CRD's last change was not checked against stored objects.";
                    };
                    readonly wave: {
                        readonly type: "integer";
                        readonly description: "Its wave, unless that is 0.";
                    };
                    readonly filled: {
                        readonly type: "array";
                        readonly items: {
                            readonly type: "string";
                        };
                        readonly description: "The fields that the package leaves empty, and that someone else has filled.";
                    };
                    readonly hook: {
                        readonly type: "boolean";
                        readonly description: "It is a chart's hook, and stays until the addon goes.";
                    };
                    readonly outcome: {
                        readonly type: "string";
                        readonly enum: readonly ["Complete", "Failed"];
                        readonly description: "How a Job ended.";
                    };
                    readonly retry: {
                        type: "string";
                        description: "The value of the retry annotation for which a Job was started, until lastRetry has it.";
                    };
                    readonly byHome: {
                        readonly type: "boolean";
                        readonly description: "On the first entry: only the package's home namespace moves. Absent if 0.1.0 installed it.";
                    };
                };
            };
        };
        readonly history: {
            readonly type: "array";
            readonly description: "The last few revisions that became healthy, newest first.";
            readonly items: {
                readonly type: "object";
                readonly required: readonly ["package", "version", "digest", "time"];
                readonly properties: {
                    readonly package: {
                        type: "string";
                        description: "The package.";
                    };
                    readonly version: {
                        type: "string";
                        description: "Its version.";
                    };
                    readonly digest: {
                        type: "string";
                        description: "The digest of its content.";
                    };
                    readonly inputs: {
                        type: "string";
                        description: "The last spec with which it was healthy, as in status.inputs; only for the newest.";
                    };
                    readonly time: {
                        readonly format: "date-time";
                        readonly type: "string";
                        readonly description: "When it became healthy.";
                    };
                };
            };
        };
    };
};

/** Some fields of a status. `undefined` removes one. */
type StatusUpdate<Status> = {
    [Field in keyof Status]?: Status[Field] | undefined;
};

/** What a step may use. */
interface StepContext<Spec = CommonSpec, Found = object, Status = object, Report = StatusUpdate<Status>> {
    /** As it was when the pass began, with the status that earlier passes have stored. */
    resource: AddonResource & {
        status?: Status;
    };
    /** Validated, with its defaults filled in. */
    spec: Spec;
    /** Of the cluster that holds the addon's objects. */
    cluster: ClusterFacts;
    /** Has the permissions that the addon is entitled to. */
    client: Client;
    /** Aborts when the operator stops, or loses its lease. */
    signal: AbortSignal;
    /** Ask just before a write that `client` does not make, such as one to a cloud. It is `false` once the lease is lost. */
    mayWrite: () => boolean;
    /**
     * Runs `work` with a client of another cluster, if the namespace is trusted. The kubeconfig may name no program and
     * no file.
     */
    dial: <T>(kubeconfig: string, work: (client: Client) => Promise<T>, limits?: DialLimits) => Promise<T>;
    /** What the earlier steps of this pass have returned. Empty in `undo`. */
    found: Partial<Found>;
    /** An object of the addon's inventory, from the cache: its version and status, but not its data. */
    applied: (ref: ObjectRef) => Promise<KubeObject | undefined>;
    /**
     * Reads an object, and starts another pass when it is created, changed or deleted. It lasts until that pass, so call it
     * in each one, and outside `atMostEvery`. If the addon may not `list` and `watch` the object, a pass starts every 5 s.
     */
    watch: <T extends KubeObject = KubeObject>(ref: ObjectRef) => Promise<T | undefined>;
    /**
     * Applies an object, unless nothing differs, and gives the live one. It joins no inventory, and is never pruned. A
     * failure is a `Problem` that names the object, with the `ApiError` as its `cause`.
     */
    ensure: (object: KubeObject, options?: EnsureOptions) => Promise<KubeObject>;
    /**
     * Runs `work` at most once in `ms`, and meanwhile gives its last outcome. A change of the spec or of `inputs`, which is plain JSON, runs it
     * at once, and a failure is tried again as its `Problem` says. Each step may use this for one piece of work.
     */
    atMostEvery: <T>(ms: number, inputs: unknown, work: () => Promise<T>) => Promise<T>;
    /** Throws unless the namespace is trusted, as it must be before any address outside the cluster is dialled. */
    requireTrust: () => Promise<void>;
    /** Lets the pass go on, so that the objects are still repaired, and ends it with this problem. Not for `undo`. */
    defer: (problem: Problem) => void;
    /** Sets fields that the kind's `status` declares; `undefined` removes one. They are stored however the pass ends. */
    report: (fields: Report) => void;
    /** Sets a condition of the kind's own to True. It stays until it is given `undefined`. */
    setCondition: (type: string, cause: {
        reason: string;
        message: string;
    } | undefined) => void;
    /** What the command `plan` would find to block this upgrade. A change to one of those addons starts another pass. */
    upgradeBlockers: (upgrade: MemberUpgrade) => Promise<UpgradeBlocker[]>;
    /** Stores what has been reported, ahead of an act that must not be forgotten in a crash. */
    store: () => Promise<void>;
    /** Writes an event and a line in the log, for what no status will be left to tell. */
    warn: (reason: string, message: string) => Promise<void>;
    /** Keeps these values out of every message. */
    keepSecret: (...values: string[]) => void;
    /** Asks for another pass within this time, for what no watch reports. */
    wakeIn: (ms: number) => void;
}

/** Whom a certificate is for. */
interface Subject {
    /** To Kubernetes, the user. */
    name: string;
    /** To Kubernetes, the user's group. */
    organization?: string;
    /** With any, it may serve. */
    hosts?: string[];
    /** Whether it may log in to a server. */
    client?: boolean;
}

/** Picks objects by kind, and by their names in the package. An empty one picks all. */
interface Target {
    kind?: string;
    name?: string;
}

/** As `getField`, but `undefined` for anything but a text that is not empty. */
declare function textAt(root: unknown, path: string): string | undefined;

/** Adds the control-plane, master and not-ready tolerations to those that every pod has. */
declare function tolerateControlPlane(): Patch;

interface Toleration {
    key?: string;
    operator?: string;
    value?: string;
    effect?: string;
    tolerationSeconds?: number;
}

/** A rule on a change, in CEL, with the whole resource as `self` and `oldSelf`. Only the API server checks it. */
interface Transition {
    cel: string;
    message: string;
    /** Checks a creation too. `oldSelf` is then a CEL optional. */
    optionalOldSelf?: boolean;
}

/** Calls `assertions` until they neither throw nor return `false`. After `timeoutMs`, by default 30 s, it rejects with their last error. */
declare function until(assertions: () => unknown, timeoutMs?: number): Promise<void>;

/** What a user must do before the operator takes a version. `wait` is for the upgrade window. */
type UpgradeAction = "resume" | "digest" | "approve" | "retry" | "pin" | "wait";

/** One reason not to upgrade Kubernetes as things stand. */
interface UpgradeBlocker {
    /** The addon's. */
    kind: string;
    namespace: string;
    name: string;
    /** The first upgrade that it blocks. */
    kubeVersion: string;
    cause: BlockerCause;
    message: string;
    /** What frees the addon to take a version that suits. Empty if there is none, or if nothing holds the addon. */
    actions: UpgradeAction[];
}

/** The reverse of `endpointOf`. */
declare function urlOf(host: string, port: number): string;

/** What a user has asked for. */
interface UserRequest {
    generation: number | undefined;
    retry: string | undefined;
}

/**
 * A copy of the document's value with defaults filled in, or else an `InputError` with this `reason`.
 * `root` is the value's place in its file or resource.
 */
declare function validate<const S extends Schema>(schema: S, document: Partial<Document> & {
    value: unknown;
}, reason?: string, root?: Path): Infer<S>;

interface Volume {
    name: string;
    configMap?: Source;
    secret?: Omit<Source, "name"> & {
        secretName: string;
    };
    projected?: {
        sources?: {
            configMap?: Source;
            secret?: Source;
            [source: string]: unknown;
        }[];
    };
    [source: string]: unknown;
}

/** Whether anything but kubectl has set the count through the scale subresource. */
declare function wasScaledByProgram({ metadata: { managedFields } }: KubeObject): boolean;

/**
 * A kind's webhooks, as options of `defineAddon`. The operator serves and registers them. Each check also runs before
 * every render, or lives in the API server, so nothing depends on a webhook being up.
 */
interface Webhooks<Spec> {
    /** Fills in, in place, what a schema's `default` cannot. It runs in the mutating webhook, and again before each render. */
    defaults?(spec: Spec): void;
    /** Rules on the spec, each in CEL for the CRD and in code for all else. */
    rules?: Rule<Spec>[];
    /** Rules on a change, in CEL, which only the API server checks. */
    transitions?: Transition[];
    /** Throws an `InputError` for what CEL cannot state. */
    validate?(spec: Spec): void;
    /** What the resource's name must look like. */
    name?: {
        pattern: string;
        message: string;
    };
    /** A resource with this label cannot be deleted. */
    undeletable?: {
        label: string;
        value: string;
    };
}

/** Runs `work` with a signal that aborts after `ms`, or with `outer`. */
declare function within<T>(ms: number, outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T>;

/** A kubeconfig that `dial` takes. `ca` is in PEM. With no `ca`, the system's roots are trusted. */
declare function writeKubeconfig(name: string, { server, ca }: {
    server: string;
    ca?: string;
}, user: KubeconfigUser): string;

/** How one write is made. */
interface WriteOptions {
    dryRun?: boolean;
    /** In a step, by default `chandler-steps`, so that an apply takes no field from the package's. */
    fieldManager?: string;
    /** Such as `status`. */
    subresource?: string;
}

/** YAML for people, which reads back as the same values here and in kubectl. */
declare function writeYaml(...documents: unknown[]): string;

export {
    ApiError,
    DNS_LABEL_PATTERN,
    DNS_NAME_PATTERN,
    DURATION_PATTERN,
    InputError,
    Problem,
    RETRY_ANNOTATION,
    about,
    addCopy,
    addonResource,
    addonSetKind,
    amountOf,
    apiServerEndpoint,
    asProblem,
    askedSince,
    checkGolden,
    cidrsOverlap,
    decodeText,
    defineAddon,
    defineOperator,
    defineStep,
    describeRef,
    edit,
    editPods,
    endpointOf,
    errorAt,
    fieldError,
    formatImage,
    formatPath,
    getField,
    hasCode,
    hashOf,
    healthOf,
    ignoring,
    imageRegistry,
    images,
    isCidr,
    isRecord,
    keyOf,
    lastOwnerOf,
    listAt,
    messageOf,
    nodeSelector,
    omit,
    ownerOf,
    parseDuration,
    parseImage,
    podTemplateOf,
    postpone,
    proxiedAgent,
    proxiedFetch,
    quotePath,
    readDocument,
    refOf,
    renewCertificate,
    requestOf,
    runOperator,
    set,
    setField,
    startSandbox,
    textAt,
    tolerateControlPlane,
    until,
    urlOf,
    validate,
    wasScaledByProgram,
    within,
    writeKubeconfig,
    writeYaml,
};

export type {
    AddonKind,
    AddonOptions,
    AddonResource,
    AddonStatus,
    AddonStep,
    AdoptionContext,
    BlockerCause,
    CertificateRequest,
    Client,
    ClusterFacts,
    CommonSpec,
    Container,
    DialLimits,
    Document,
    Draft,
    EnsureOptions,
    Fields,
    GoldenOptions,
    Health,
    Image,
    ImageOverride,
    Infer,
    InferFields,
    JsonPatch,
    KeyPair,
    KubeObject,
    KubeconfigUser,
    LiveSetting,
    Manifest,
    MemberUpgrade,
    Metadata,
    ObjectRef,
    Operator,
    OperatorOptions,
    Patch,
    Path,
    Placeholders,
    PodSpec,
    PodTemplate,
    PrinterColumn,
    ProblemOptions,
    Reach,
    RenderContext,
    Right,
    Rule,
    Sandbox,
    SandboxOptions,
    Schema,
    Selection,
    StatusUpdate,
    StepContext,
    Subject,
    Target,
    Transition,
    UpgradeAction,
    UpgradeBlocker,
    UserRequest,
    Webhooks,
    WriteOptions,
};
