// Makes one call in each way that chandler calls a cloud or downloads a program, all to the URL in its first argument.
import { generateKeyPairSync } from "node:crypto";
import { DescribeVpcsCommand } from "@aws-sdk/client-ec2";
import { withEc2 } from "../../packages/addons/src/submariner/cloud/aws-client.ts";
import { Compute } from "../../packages/addons/src/submariner/cloud/gcp-client.ts";
import { call } from "../../packages/clusters/src/providers/cloud/http.ts";
import { signIn } from "../../packages/clusters/src/providers/gke/sign-in.ts";
import { download } from "../../packages/testkit/src/programs/download.ts";

const [endpoint, target] = process.argv.slice(2);
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });
const account = { type: "service_account", client_email: "us@example.com", private_key: key };
const data = {
  aws_access_key_id: btoa("AKIDEXAMPLE"),
  aws_secret_access_key: btoa("secret"),
  "serviceAccount.json": btoa(JSON.stringify(account)),
};
const access = {
  ...{ endpoint, credentials: { name: "cloud", data }, place: { location: "eu-west-1" } },
  ...{ keepSecret() {}, signal: new AbortController().signal },
};

await withEc2(access, (ec2) => ec2.send(new DescribeVpcsCommand({})));
await new Compute(access).get("ours/global/networks");
await call(access, "GKE", (await signIn(access)).value, { method: "POST", url: `${endpoint}/clusters`, body: {} });
await download({ url: `${endpoint}/program`, checksums: `${endpoint}/moved` }, target);
