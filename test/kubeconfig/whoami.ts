// Prints who the server takes chandler's client for. It takes kubectl's flags, and --secret for a kubeconfig from a Secret.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { KubeClient, connect, connectInline } from "@chandler/kube";

const text = { type: "string" };
const { values } = parseArgs({ options: { kubeconfig: text, context: text, as: text, secret: { type: "boolean" } } });
try {
  const read = async () => readFileSync(values.kubeconfig, "utf8");
  const { transport } = new KubeClient(await (values.secret ? connectInline(read) : connect(values)), {
    user: values.as,
  });
  const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  const body = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
  console.log(JSON.stringify(await transport.json({ method: "POST", path, body })));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
