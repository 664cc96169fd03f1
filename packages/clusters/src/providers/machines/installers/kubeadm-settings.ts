import { FILES_FOLDER, LOG_FOLDER, podArgumentsOf, writesLog } from "../../../settings/arguments.ts";
import type { SettingsSpec } from "../../../settings/spec.ts";

/** The field `apiServer` of kubeadm's ClusterConfiguration. */
export function apiServerOf({ apiServer }: SettingsSpec): object | undefined {
  const volume = (name: string, path: string, readOnly: boolean): object[] => [
    { name, hostPath: path, mountPath: path, readOnly, pathType: "DirectoryOrCreate" },
  ];
  return (
    apiServer && {
      certSANs: apiServer.certSANs,
      extraArgs: podArgumentsOf(apiServer),
      extraVolumes: [
        ...(apiServer.files?.length ? volume("files", FILES_FOLDER, true) : []),
        ...(writesLog(apiServer) ? volume("log", LOG_FOLDER, false) : []),
      ],
    }
  );
}
