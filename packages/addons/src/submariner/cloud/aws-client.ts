import { EC2Client } from "@aws-sdk/client-ec2";
import { CloudError, awsSettings } from "@chandler/clouds";
import { Problem, getField } from "@chandler/declarative";
import { messageOf } from "@chandler/declarative/kit";
import type { Access } from "./firewall.ts";

/** EC2 is eventually consistent, so a new group can be missed, or be made twice. */
const NEW_GROUP = ["InvalidGroup.NotFound", "InvalidGroup.Duplicate"];
const PASSING = ["RequestLimitExceeded", "DependencyViolation", "IncorrectInstanceState", ...NEW_GROUP];

export async function withEc2(access: Access, work: (ec2: EC2Client) => Promise<void>): Promise<void> {
  const ec2 = new EC2Client(awsSettings(access, access.place.location));
  const stop = (): void => ec2.destroy();
  let operation: string | undefined;
  ec2.middlewareStack.add(
    (next, { commandName }) =>
      (request) => {
        access.signal.throwIfAborted();
        operation = commandName?.replace(/Command$/, "");
        return next(request);
      },
    { step: "initialize" },
  );
  access.signal.addEventListener("abort", stop);
  try {
    await work(ec2);
  } catch (error) {
    throw error instanceof Problem ? error : explain(error, operation);
  } finally {
    access.signal.removeEventListener("abort", stop);
    stop();
  }
}

function explain(error: unknown, operation = "the request"): Problem {
  const { name } = error as Error;
  const code = Number(getField(error, "$metadata.httpStatusCode") ?? 0);
  // The encoded part differs in each answer, and would change the status in every pass.
  const text = messageOf(error).replace(/\s*Encoded authorization failure message.*/s, "");
  const message = `AWS: ${operation}: ${code ? `${name}: ` : ""}${text}`;
  return new CloudError(code, message, PASSING.includes(name));
}

/** For `catch`: an error of one of these names means that the work is done already. */
export function unless(...names: string[]): (error: Error) => void {
  return (error) => {
    if (!names.includes(error.name)) throw error;
  };
}
