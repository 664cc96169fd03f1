import { proxiedAgent } from "@chandler/declarative/kit";
import { REQUEST_MS, wordsIn, type CloudAccess } from "./access.ts";

export const AWS_REGION_PATTERN = "^[a-z]{2,4}(-[a-z]+)+-[0-9]+$";

/** A setting that is left out would be looked for in the environment, in ~/.aws or at the metadata service. */
const FIXED = {
  ignoreConfiguredEndpointUrls: true,
  useFipsEndpoint: false,
  useDualstackEndpoint: false,
  authSchemePreference: ["sigv4"],
  defaultsMode: "standard" as const,
  retryMode: "standard",
  maxAttempts: 3,
  userAgentAppId: "chandler",
};

const LIMITS = { connectionTimeout: 5_000, requestTimeout: REQUEST_MS, throwOnRequestTimeout: true };

type Settings = typeof FIXED & {
  credentials: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  region: string;
  endpoint?: string;
  requestHandler: object;
};

/** For any client of the AWS SDK. */
export function awsSettings(access: CloudAccess, region: string): Settings {
  // The SDK's notice about versions of Node.js would be the one line of the log that is not JSON.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const keys = wordsIn(access, ["aws_access_key_id", "aws_secret_access_key"], ["aws_session_token"]);
  const [accessKeyId = "", secretAccessKey = "", sessionToken] = keys;
  const credentials = { accessKeyId, secretAccessKey, sessionToken: sessionToken || undefined };
  // A client lasts for one pass, so it keeps no socket.
  const requestHandler = { ...LIMITS, httpAgent: { keepAlive: false }, httpsAgent: proxiedAgent() };
  return { ...FIXED, requestHandler, credentials, region, endpoint: access.endpoint };
}
