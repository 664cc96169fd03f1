import { migrations as ofAddons, type Migration } from "@chandler/addons";
import { ecsMigration } from "@chandler/clusters";
import { decodeText, objectsIn, readDocuments, writeYaml, type Document } from "@chandler/input";
import { InputError, LAST_APPLIED, isRecord, messageOf, type Manifest } from "@chandler/object";
import { Command, Option } from "commander";
import { addonIn } from "../files/addon-in.ts";
import { readFiles } from "../files/resource-files.ts";
import type { Operator } from "../operator.ts";
import { repeatable, withExamples } from "../program/flags.ts";
import { formatObjects } from "../program/output.ts";

const migrations: readonly Migration[] = [...ofAddons, ecsMigration];

interface Flags {
  filename: string[];
  output: "yaml" | "json";
  memcachedImage?: string;
}

export function migrateCommand(operator: Operator): Command {
  const command = new Command("migrate")
    .description(
      "Convert Myapp, cache.aman.com, Knitnet and ecs.yun.com resources to App, Memcached, Submariner and KubernetesCluster. Other documents pass through. Needs no cluster.",
    )
    .requiredOption("-f, --filename <file|dir|->", "the old resources; repeatable", repeatable)
    .option("--memcached-image <image>", "the old operator's MEMCACHED_IMAGE, whose tag is in its selectors")
    .addOption(new Option("-o, --output <format>", "json prints one List").choices(["yaml", "json"]).default("yaml"))
    .action((flags: Flags) => migrate(operator, flags));
  return withExamples(command, {
    "From a file; read the warnings before you apply": "chandler migrate -f old.yaml > new.yaml",
    "From the cluster": "kubectl get myapps -A -o yaml | chandler migrate -f - > apps.yaml",
  });
}

async function migrate(operator: Operator, flags: Flags): Promise<void> {
  const documents = (await readFiles(flags.filename)).flatMap(({ name, content }) => {
    const text = migrations.reduce((text, { mendText }) => mendText?.(text) ?? text, decodeText(content, name));
    // A document that is not a Kubernetes object, such as a kustomization, is passed through unchanged.
    return readDocuments(text, name).map((document) => ({
      ...document,
      objects: isObject(document.value) ? objectsIn(document) : [],
    }));
  });
  if (documents.length === 0)
    throw new InputError("InvalidFlag", `${flags.filename.join(", ")}: there is nothing in it`);
  const objects = documents.flatMap((document) => document.objects.map(({ value }) => value));
  const warnings: string[] = [];
  const superseded = new Set<Manifest>();

  const convert = (old: Document<Manifest>): Manifest[] => {
    const { apiVersion, kind, metadata } = old.value;
    const migration = migrations.find((each) => each.kind === kind && apiVersion.startsWith(`${each.group}/`));
    if (!migration) return [old.value];
    const warn = (message: string): void => void warnings.push(`warning: ${kind} ${metadata.name}: ${message}`);
    const supersede = (object: Manifest): void => {
      superseded.add(object);
      warn(`its ${object.kind} was only read, and is left out of the output`);
    };
    const added: Manifest[] = [];
    const converted = migration.convert(old, {
      ...{ objects, metadata: carriedMetadata(old.value), memcachedImage: flags.memcachedImage },
      ...{ warn, supersede, add: (object) => void added.push(object) },
    });
    try {
      addonIn(operator, { value: converted, where: () => old.where() });
    } catch (error) {
      throw new InputError(
        "InvalidSpec",
        `${messageOf(error)} (in the ${converted.kind} that ${kind} ${metadata.name} becomes)`,
      );
    }
    return [...added, converted];
  };
  const conversions = documents.map(({ objects }) => objects.flatMap(convert));
  const results = documents.flatMap(({ value, text, objects }, position) => {
    const converted = (conversions[position] ?? []).filter((object) => !superseded.has(object));
    if (converted.length === 0 && objects.length > 0) return [];
    const same = objects.every((object, index) => object.value === converted[index]);
    return {
      values: objects.length > 0 ? converted : [value as object],
      yaml: same ? text.replace(/^---[ \t]*\n?/, "").replace(/(?<!\n)$/, "\n") : writeYaml(...converted),
    };
  });

  console.error(warnings.length > 0 ? warnings.join("\n") : "note: there was nothing to convert");
  process.stdout.write(
    flags.output === "json"
      ? formatObjects(
          results.flatMap(({ values }) => values),
          "json",
        )
      : results.map(({ yaml }) => yaml).join("---\n"),
  );
}

/** Without what belongs to the old resource alone, such as its UID and its operator's finalizer. */
function carriedMetadata({ metadata: { name, namespace, labels, annotations = {} } }: Manifest): Manifest["metadata"] {
  const kept = Object.entries(annotations).filter(([key]) => key !== LAST_APPLIED);
  return { name, namespace, labels, annotations: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}

function isObject(value: unknown): boolean {
  return (
    isRecord(value) &&
    "kind" in value &&
    ("items" in value ||
      (isRecord(value.metadata) && "name" in value.metadata) ||
      migrations.some(({ kind }) => kind === value.kind))
  );
}
