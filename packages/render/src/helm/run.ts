import { devNull } from "node:os";
import { join } from "node:path";
import { writeJson } from "@chandler/input";
import { InputError, isRecord, redact, scalarsIn, type Files } from "@chandler/object";
import { ProgramError, runProgram, withFiles, type ProgramOptions } from "@chandler/programs";
import { asSavedCleanly } from "../package/text-files.ts";
import type { HelmRelease } from "./types.ts";

export function isChart({ files }: { files: Files }): boolean {
  return files.has("Chart.yaml");
}

/** Renders in zones 26 hours apart also reveal the values that are made from the date or the time. */
export const TIME_ZONES = ["Etc/GMT+12", "Etc/GMT-14"] as const;

const SMALL_BYTES = 100_000;

export interface HelmJob {
  chart: { location: string; files: Files };
  release: HelmRelease;
  /** Files to put beside the chart. */
  beside?: Record<string, string>;
  /** Values that no error may hold. */
  secrets?: () => string[];
}

/** Runs `helm COMMAND RELEASE CHART` with the release's namespace and values, and gives what it prints. */
export type Helm = (command: string, flags: string[], env?: Record<string, string>) => Promise<string>;

export function withHelm<T>(job: HelmJob, options: ProgramOptions, use: (helm: Helm) => Promise<T>): Promise<T> {
  const { chart, release, beside = {}, secrets } = job;
  const files = [...chart.files].map(([path, content]) => [`chart/${path}`, asSavedCleanly(content, path)] as const);
  const tree = new Map([...files, ["values.json", writeJson(release.values)], ...Object.entries(beside)]);
  // For a small chart, most of helm's time is its own start. That is shorter if it collects less garbage.
  const isSmall = [...tree.values()].reduce((sum, { length }) => sum + length, 0) < SMALL_BYTES;
  return withFiles(tree, (folder) =>
    use(async (command, flags, env) => {
      const args = [command, release.name, "chart", "--namespace", release.namespace, "--values", "values.json"];
      const result = await runProgram("helm", [...args, ...flags], folder, {
        ...options,
        env: { ...isolatedIn(folder), ...(isSmall && { GOGC: "400" }), ...env },
      });
      if (result.missing)
        throw new ProgramError(
          "this package is a Helm chart, and helm is not on PATH; get it from https://helm.sh/docs/intro/install/",
        );
      if (result.ok) return result.stdout;
      const hidden = [...sensitiveValues(release.values), ...(release.secrets ?? []), ...(secrets?.() ?? [])];
      const cause = redact(causeIn(result.stderr), hidden);
      throw new InputError("InvalidPackage", `${chart.location}: helm: ${cause.replace(/\s+/g, " ").slice(0, 1000)}`);
    }),
  );
}

/** Helm gets none of the user's configuration, plugins or clusters, nor the pod's own. */
function isolatedIn(folder: string): Record<string, string | undefined> {
  const inherited = Object.keys(process.env).filter((name) => /^(HELM_|KUBERNETES_|KUBECACHEDIR$)/.test(name));
  const homes = ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_PLUGINS", "KUBECONFIG"];
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...Object.fromEntries(homes.map((name) => [name, join(folder, "none")])),
    // No folder can be made there, so helm writes no cache that it would never read.
    KUBECACHEDIR: devNull,
  };
}

function causeIn(stderr: string): string {
  const noise = /^(Use --debug|WARNING|level=|[EWI]\d{4} |\d{4}\/\d\d\/\d\d )/;
  const lines = stderr.split("\n").filter((line) => line.trim() !== "" && !noise.test(line));
  return lines.join("\n").replace(/^Error: ((INSTALLATION|UPGRADE) FAILED: )?/, "");
}

/** A failed render does not show which values go into Secrets, so they are guessed from their keys. */
export function sensitiveValues(values: unknown): string[] {
  if (!isRecord(values) && !Array.isArray(values)) return [];
  return Object.entries(values).flatMap(([key, value]) =>
    /pass|secret|token|key|cred|auth/i.test(key) ? scalarsIn(value) : sensitiveValues(value),
  );
}
