// Stands in for the nodes and workload controllers of one namespace. Each pod is a local process of the real program,
// started from the live pod spec and Secrets. Only addresses and mount paths are rewritten, to loopback and to folders.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pause } from "@chandler/kube";
import { refOf } from "@chandler/object";
import { ensureProgram, finishRollout, freePort } from "@chandler/testkit";
import { execa } from "execa";
import http from "node:http";
import https from "node:https";
import { etcdProgram } from "./etcd-releases.ts";

/** hack/test sets it to save CPU. A pod gets nothing else of this environment. */
const { GOGC } = process.env;
const now = () => new Date().toISOString().replace(/\.\d+/, "");
const selects = (selector, { template }) =>
  Object.entries(selector).every(([key, value]) => template.metadata?.labels?.[key] === value);

export class LocalNode {
  folder = mkdtempSync(join(tmpdir(), "chandler-node-"));
  pods = new Map();
  ports = new Map();
  proxies = new Map();
  services = [];
  /** Each process that was started, as `WORKLOAD IMAGE`, and each Job that ended. */
  history = [];
  stopping = new AbortController();

  /** `exposed` is a Service's port that can be reached on loopback, as through a load balancer. */
  constructor(client, namespace, exposed) {
    Object.assign(this, { client, namespace, exposed });
    this.running = this.run();
  }

  async stop() {
    this.stopping.abort();
    await this.running;
    for (const name of this.pods.keys()) await this.kill(name);
    for (const proxy of this.proxies.values()) proxy.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** What to show when a wait has failed. */
  report() {
    const tails = [...this.pods].map(([name, { ready, output }]) => `${name} ${ready}: ${output.slice(-600)}`);
    return [this.error?.stack, ...tails].join("\n");
  }

  list = (apiVersion, kind) => this.client.list({ apiVersion, kind, namespace: this.namespace });
  read = (kind, name) => this.client.get({ apiVersion: "v1", kind, namespace: this.namespace, name });
  setStatus = (object, status) => this.client.patch(refOf(object), { status }, { subresource: "status" });

  async run() {
    for (const { signal } = this.stopping; !signal.aborted; await pause(200, signal))
      await this.sync().catch((error) => (this.error = error));
  }

  async sync() {
    this.services = await this.list("v1", "Service");
    for (const service of this.services) if (service.spec.clusterIP !== "None") await this.serve(service);
    const workloads = [...(await this.list("apps/v1", "StatefulSet")), ...(await this.list("apps/v1", "Deployment"))];
    const wanted = workloads.flatMap(({ metadata, spec }) =>
      Array.from({ length: spec.replicas }, (_, index) => `${metadata.name}-${index}`),
    );
    for (const name of this.pods.keys()) if (!wanted.includes(name)) await this.kill(name);
    for (const workload of workloads) await this.roll(workload);
    // The machines' Jobs are the test's to answer.
    const isDue = ({ metadata, status }) => !status.conditions && !metadata.labels?.["addons.x-k8s.io/operation"];
    for (const job of (await this.list("batch/v1", "Job")).filter(isDue)) await this.runJob(job);
  }

  /** Starts what is missing or has died, and replaces one old pod if all are ready. */
  async roll(workload) {
    const { metadata, spec, status } = workload;
    const names = Array.from({ length: spec.replicas }, (_, index) => `${metadata.name}-${index}`);
    const isOld = (pod) => JSON.stringify(pod.template) !== JSON.stringify(spec.template);
    for (const name of names) {
      const pod = this.pods.get(name);
      if (pod && !pod.ended) pod.ready = await this.probe(name, pod);
      else this.pods.set(name, await this.start(name, workload, pod?.output));
    }
    const pods = names.map((name) => this.pods.get(name));
    const old = pods.findLastIndex(isOld);
    const readyReplicas = pods.filter(({ ready }) => ready).length;
    if (old >= 0 && readyReplicas === pods.length) await this.kill(names[old]);
    const counts = { readyReplicas: old >= 0 ? 0 : readyReplicas, availableReplicas: old >= 0 ? 0 : readyReplicas };
    if (status.observedGeneration === metadata.generation && (status.readyReplicas ?? 0) === counts.readyReplicas)
      return;
    await finishRollout(this.client, refOf(workload), {
      ...counts,
      observedGeneration: metadata.generation,
      replicas: spec.replicas,
      updatedReplicas: spec.replicas,
    });
  }

  async runJob(job) {
    const startTime = now();
    const pod = await this.start(job.metadata.name, job);
    const { failed } = await pod.process;
    this.history.push(`${job.metadata.name} ${failed ? "failed" : "completed"}`);
    const types = failed ? ["FailureTarget", "Failed"] : ["SuccessCriteriaMet", "Complete"];
    const conditions = types.map((type) => ({ type, status: "True", message: pod.output.slice(-300) }));
    await this.setStatus(job, { startTime, conditions, ...(!failed && { completionTime: now() }) });
  }

  /** Runs a CronJob now, as its schedule would. */
  async fire(cronJob) {
    const lastScheduleTime = now();
    const { initContainers = [], containers, ...rest } = cronJob.spec.jobTemplate.spec.template.spec;
    for (const container of [...initContainers, ...containers]) {
      const template = { spec: { ...rest, containers: [container] } };
      const pod = await this.start(cronJob.metadata.name, { ...cronJob, spec: { template } });
      if ((await pod.process).failed) throw new Error(pod.output);
    }
    await this.setStatus(cronJob, { lastScheduleTime, lastSuccessfulTime: now() });
  }

  async start(name, { metadata, spec }, output = "") {
    const { template } = spec;
    const [{ command, env = [], image, volumeMounts }] = template.spec.containers;
    const values = {};
    for (const variable of env)
      values[variable.name] = variable.value ?? (await this.valueOf(name, variable.valueFrom));
    const expanded = command.map((word) => word.replace(/\$\((\w+)\)/g, (same, key) => values[key] ?? same));
    let [program, ...args] = await Promise.all(expanded.map((word) => this.localized(name, word)));
    for (const { name: volume, mountPath } of volumeMounts) {
      const folder = await this.mount(name, spec, volume);
      args = args.map((word) => word.replace(new RegExp(`(?<=^|=)${mountPath}(?=/|$)`), folder));
    }
    const release = program.startsWith("etcd") && etcdProgram(program, image);
    // Otherwise etcd is conda-forge's 3.4.16, whatever the image's tag, which has neither of these.
    if (program === "etcdctl" && !release)
      args = args.filter((word) => !/^--(bump-revision|mark-compacted)/.test(word));
    program = release || (await ensureProgram(program, { kubeVersion: /:v(.+)/.exec(image)?.[1] }));
    const process = execa(program, args, {
      env: { GOGC, ...values },
      extendEnv: false,
      reject: false,
      all: true,
      buffer: false,
    });
    const pod = { template, process, output, ready: false };
    process.all.on("data", (chunk) => (pod.output = (pod.output + chunk).slice(-4000)));
    void process.then(() => Object.assign(pod, { ended: true, ready: false }));
    this.history.push(`${metadata.name} ${image}`);
    return pod;
  }

  async kill(name) {
    const { process } = this.pods.get(name);
    this.pods.delete(name);
    process.kill("SIGKILL");
    await process;
  }

  async valueOf(pod, { fieldRef, configMapKeyRef }) {
    if (fieldRef) return { "metadata.name": pod }[fieldRef.fieldPath];
    return (await this.read("ConfigMap", configMapKeyRef.name)).data[configMapKeyRef.key];
  }

  /** A claim's folder goes by its UID, so a claim that is made again is empty. */
  async mount(pod, { template, selector, volumeClaimTemplates }, name) {
    const volume = template.spec.volumes.find((each) => each.name === name);
    const own = volumeClaimTemplates?.find(({ metadata }) => metadata.name === name);
    const claimName = own ? `${name}-${pod}` : volume.persistentVolumeClaim?.claimName;
    let claim = claimName && (await this.read("PersistentVolumeClaim", claimName));
    if (own && !claim) {
      const metadata = { name: claimName, namespace: this.namespace, labels: selector.matchLabels };
      claim = await this.client.create({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata, spec: own.spec });
    }
    const folder = join(this.folder, claimName ? claim.metadata.uid : `${pod}-${name}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const { secret } of volume?.projected?.sources ?? []) {
      const { data } = await this.read("Secret", secret.name);
      for (const { key, path } of secret.items)
        writeFileSync(join(folder, path), await this.localized(pod, Buffer.from(data[key], "base64").toString()));
    }
    return folder;
  }

  async localized(pod, text) {
    for (const [address, host, port] of text.matchAll(/([\w.-]+\.svc|0\.0\.0\.0):(\d+)/g)) {
      const local = await this.portOf(host === "0.0.0.0" ? pod : this.resolve(host), port);
      text = text.replace(address, `127.0.0.1:${local}`);
    }
    const [, secure] = /^--secure-port=(\d+)$/.exec(text) ?? [];
    return secure ? `--secure-port=${await this.portOf(pod, secure)}` : text.replace("=0.0.0.0", "=127.0.0.1");
  }

  /** The pod or Service that cluster DNS would give. */
  resolve(host) {
    const [, namespace, name, pod] = host.split(".").reverse();
    const service = this.services.find(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
    if (!service || Boolean(pod) !== (service.spec.clusterIP === "None")) throw new Error(`${host} would not resolve`);
    return pod ?? `Service ${name}`;
  }

  portOf(owner, port) {
    if (owner.startsWith("Service ") && Number(port) === this.exposed) return this.exposed;
    if (!this.ports.has(`${owner}:${port}`)) this.ports.set(`${owner}:${port}`, freePort());
    return this.ports.get(`${owner}:${port}`);
  }

  namedPort(name, { template }, port) {
    return this.portOf(name, template.spec.containers[0].ports.find((each) => each.name === port).containerPort);
  }

  async serve({ metadata, spec: { selector, ports } }) {
    if (this.proxies.has(metadata.name)) return;
    const proxy = createServer(async (near) => {
      near.on("error", () => undefined);
      const ready = [...this.pods].find(([, pod]) => pod.ready && selects(selector, pod));
      if (!ready) return near.destroy();
      const far = connect(await this.namedPort(...ready, ports[0].targetPort), "127.0.0.1").on(
        "error",
        () => undefined,
      );
      for (const [from, to] of [
        [near, far],
        [far, near],
      ])
        from.on("close", () => to.destroy()).pipe(to);
    });
    this.proxies.set(metadata.name, proxy);
    await once(proxy.listen(await this.portOf(`Service ${metadata.name}`, ports[0].port), "127.0.0.1"), "listening");
  }

  /** A pod that has passed both probes stays ready, or a loaded machine would make it flap. */
  async probe(name, pod) {
    if (pod.ready) return true;
    const [{ readinessProbe, livenessProbe }] = pod.template.spec.containers;
    for (const { scheme, path, port } of [readinessProbe.httpGet, livenessProbe.httpGet]) {
      const target = { host: "127.0.0.1", port: await this.namedPort(name, pod, port), path, agent: false };
      // Like a kubelet, this does not verify the certificate.
      const options = { ...target, rejectUnauthorized: false, signal: AbortSignal.timeout(1000) };
      const passed = await new Promise((resolve) =>
        (scheme === "HTTPS" ? https : http)
          .get(options, (response) => resolve(response.resume().statusCode === 200))
          .on("error", () => resolve(false)),
      );
      if (!passed) return false;
    }
    return !pod.ended;
  }
}
