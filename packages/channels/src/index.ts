export { SIDECARS, channelSchema, isChannelName, parseChannel, type ChannelEntry } from "./channel.ts";
export { DirectorySource } from "./local/directory.ts";
export { listPackageFolder } from "./local/folder.ts";
export { checkOptions, hostOf, openSource, type SourceOptions } from "./open.ts";
export { pushFolder, signReference } from "./publish/artifact.ts";
export { helmignoreOf, listChartFolder } from "./publish/chart-folder.ts";
export { signFolder } from "./publish/sign-folder.ts";
export { unpackArchive } from "./remote/archive.ts";
export type { CredentialFile } from "./network/credentials.ts";
export { fetchBytes, withoutSecrets } from "./network/download.ts";
export { DEFAULT_TIMEOUT_MS } from "./network/settings.ts";
export { Catalog, packageNotFound, type Release, type VersionQuery } from "./selection/catalog.ts";
export { canStep, isUsable, selectPinned, offeredTo, selectNewest } from "./selection/select.ts";
export { readPrivateKey } from "./signing/keys.ts";
export { BUILT_IN, SAMPLE_VALUES_SUFFIX, SourceUnavailable, type Charts, type Package, type Source } from "./source.ts";
export {
  DIGEST_PATTERN,
  NAME_PATTERN,
  compareVersions,
  isExact,
  isRange,
  isSameVersion,
  releaseOf,
  satisfies,
} from "./versions.ts";
