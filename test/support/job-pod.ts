// Stands in for the kubelet of one Job: the built runner starts from the live pod spec, under the pod's own account.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "./cli.ts";
import { textsOf } from "./job-desk.ts";
import { configMap, secret } from "./objects.ts";

/** `job` is one of a `JobDesk`. Gives what the pod has printed. */
export async function runPod(world, job) {
  const { namespace } = job.object.metadata;
  const { containers, volumes, serviceAccountName } = job.object.spec.template.spec;
  const root = mkdtempSync(join(world.plane.folder, "pod-"));
  for (const { name, mountPath } of containers[0].volumeMounts) {
    const source = volumes.find((volume) => volume.name === name);
    const files = {
      ...(source.secret && textsOf(await world.get(secret(source.secret.secretName), namespace))),
      ...(source.configMap && (await world.get(configMap(source.configMap.name), namespace)).data),
    };
    mkdirSync(root + mountPath);
    for (const [file, content] of Object.entries(files)) writeFileSync(join(root + mountPath, file), content);
  }
  const token = await world.kubectl("-n", namespace, "create", "token", serviceAccountName);
  const [, script, ...paths] = containers[0].command;
  const args = [script.replace("/opt/chandler/", ROOT), ...paths.map((path) => root + path)];
  const env = { KUBECONFIG: world.plane.writeKubeconfig({ token }) };
  const { failed, all } = await execa(process.execPath, args, { env, reject: false, all: true });
  await job.end(!failed);
  return all;
}
