#!/usr/bin/env node
// In place of the kops program. It records its calls, and keeps its state store in the file `world.json` beside it.
import console from "node:console";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

const file = `${import.meta.dirname}/world.json`;
const world = JSON.parse(readFileSync(file, "utf8"));
const { argv, env } = process;
const call = argv.slice(2).join(" ").replace(env.HOME, "~");
const given = () => readFileSync(argv.at(-1).replace("--filename=", ""), "utf8").split("\n---\n").map(JSON.parse);

function fail(message) {
  console.error(`Error: ${message}`);
  process.exitCode = 1;
}

world.calls.push(call);
world.env = env;
world.credentials = readFileSync(
  env[env.KOPS_STATE_STORE.startsWith("s3") ? "AWS_SHARED_CREDENTIALS_FILE" : "GOOGLE_APPLICATION_CREDENTIALS"],
  "utf8",
);
if (world.failing && call.startsWith(world.failing)) fail(`denied to ${world.credentials}`);
else if (call.startsWith("get clusters")) {
  if (world.cluster) console.log(JSON.stringify(world.cluster));
  else fail(`cluster not found "${argv[4]}"`);
} else if (call.startsWith("get instancegroups")) {
  if (Object.keys(world.groups).length > 0) console.log(JSON.stringify(Object.values(world.groups)));
  else fail("no InstanceGroup objects found");
} else if (call.startsWith("upgrade cluster")) {
  // As kops does, it gives the channel's newest image to each group that has none, or an older one of the channel.
  for (const { spec } of Object.values(world.groups))
    if (!spec.image || spec.image.startsWith("ubuntu-")) spec.image = world.image;
} else if (call.endsWith("/cluster.yaml")) [world.cluster] = given();
else if (call.endsWith("/groups.yaml")) for (const group of given()) world.groups[group.metadata.name] = group;
else if (call.startsWith("export kubeconfig")) writeFileSync(env.KUBECONFIG, world.kubeconfig);
else if (call.startsWith("delete instancegroup")) delete world.groups[argv[4]];
else if (call.startsWith("delete cluster")) Object.assign(world, { cluster: undefined, groups: {} });
writeFileSync(file, JSON.stringify(world));
