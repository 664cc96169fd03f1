export { asGoJson, asQuery, asQuoted } from "./escapes.ts";
export { blobDigest, digestOf, sha256, type Files } from "./digest.ts";
export { errorAt, faultAt, fieldError, objectError, placeFaults } from "./error-at.ts";
export { InputError, faultsOf, formatFaults, messageOf, type Fault } from "./errors.ts";
export { fieldAt, fieldsAt, getField, keysAt, listAt, textAt, withFieldsFrom } from "./field-path.ts";
export { formatPath, formatPointer, keysOfPointer, parseFieldPath, pathOfPointer, quotePath } from "./field-path.ts";
export type { Step } from "./field-path.ts";
export { excerpt, shorten, timestamp } from "./format.ts";
export { hashOf, isSameJson, withSortedKeys } from "./hash.ts";
export { CRD, describeObject, describeRef, groupKind, groupOf, identityOf, pluralOf, refOf } from "./refs.ts";
export { copy, isRecord, tryParseJson, writeJson } from "./json.ts";
export { mergeDeep, mergePatch } from "./merge.ts";
export { meetsRequirement, type Requirement } from "./requirement.ts";
export { LAST_APPLIED, isSecret, redact, scalarsIn, secretValues } from "./secrets.ts";
export { BYTE_ORDER_MARK, cleanLines, decodeBytes, encodeLike, hasByteOrderMark } from "./text.ts";
export type {
  FieldSet,
  KubeObject,
  ManagedFields,
  Manifest,
  Metadata,
  ObjectRef,
  ObjectType,
  OwnerReference,
  Path,
} from "./types.ts";
export { waveOf } from "./wave.ts";
