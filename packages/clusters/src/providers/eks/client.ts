import type { EKSClient } from "@aws-sdk/client-eks";
import { CloudError } from "@chandler/clouds";
import { getField } from "@chandler/declarative";
import { messageOf } from "@chandler/declarative/kit";
import { SignatureV4 } from "@smithy/signature-v4";
import type { Token } from "../cloud/cloud.ts";

/** EKS accepts a token for this long, whatever expiry the token states. */
const TOKEN_MS = 15 * 60_000;

/**
 * An EKS token is a presigned STS GetCallerIdentity request, which the cluster forwards. Signing it needs no network.
 */
export async function signToken({ config }: EKSClient, region: string, cluster: string): Promise<Token> {
  // Each partition, such as China's or the European Sovereign Cloud, has a domain of its own.
  const { url: eks } = config.endpointProvider({ Region: region, UseFIPS: false, UseDualStack: false });
  const hostname = eks.hostname.replace(/^eks\./, "sts.");
  const signer = new SignatureV4({ credentials: config.credentials, sha256: config.sha256, region, service: "sts" });
  const { query } = await signer.presign(
    {
      ...{ method: "GET", protocol: "https:", hostname, path: "/" },
      query: { Action: "GetCallerIdentity", Version: "2011-06-15" },
      headers: { host: hostname, "x-k8s-aws-id": cluster },
    },
    { expiresIn: 60 },
  );
  const url = `https://${hostname}/?${new URLSearchParams(query as Record<string, string>).toString()}`;
  return { value: `k8s-aws-v1.${Buffer.from(url).toString("base64url")}`, expiresAt: Date.now() + TOKEN_MS };
}

export function explain(operation: string, error: unknown): CloudError {
  const code = Number(getField(error, "$metadata.httpStatusCode") ?? 0);
  const { name } = error as Error;
  // A wrong signature is answered with the whole request, which differs each time.
  const [text] = messageOf(error).split("\n");
  return new CloudError(code, `EKS: ${operation}: ${code ? `${name}: ` : ""}${text}`, name === "ThrottlingException");
}
