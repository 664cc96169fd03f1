/** The part of OpenAPI v3 that a CRD and ajv read alike. */
export interface Schema {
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
  "x-kubernetes-validations"?: readonly { rule: string; message: string; messageExpression?: string }[];
}

/** The schema of each field of a mapping. */
export type Fields = Readonly<Record<string, Schema>>;

/** The type of a value that has passed `S`, with its defaults filled in. */
export type Infer<S> = S extends { enum: readonly (infer Member)[] }
  ? Member
  : S extends { properties: infer F }
    ? InferFields<F, S extends { required: readonly (infer Key)[] } ? Key : never>
    : S extends { items: infer Item }
      ? Infer<Item>[]
      : S extends { additionalProperties: infer Value }
        ? Record<string, Infer<Value>>
        : S extends { type: infer Name extends keyof Primitives }
          ? Primitives[Name]
          : unknown;

/** The type of a mapping with these fields. Those in `Required`, or with a default, are always there. */
export type InferFields<F, Required = never> = { -readonly [K in keyof F]?: Infer<F[K]> } & {
  -readonly [K in keyof F as K extends Required ? K : F[K] extends { default: unknown } ? K : never]: Infer<F[K]>;
};

interface Primitives {
  string: string;
  integer: number;
  number: number;
  boolean: boolean;
  object: Record<string, unknown>;
}
