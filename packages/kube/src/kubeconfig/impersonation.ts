import type { Headers } from "../connection.ts";
import { asFields, listOf } from "./document.ts";
import type { Entry } from "./entry.ts";

/** The headers for a user's `as`, `as-uid`, `as-groups` and `as-user-extra`. */
export function impersonationOf(user: Entry): Headers {
  const extras = Object.entries(asFields(user.fields["as-user-extra"]));
  const wanted: [header: string, value: unknown][] = [
    ["Impersonate-User", user.text("as")],
    ["Impersonate-Uid", user.text("as-uid")],
    ["Impersonate-Group", user.fields["as-groups"]],
    ...extras.map(([key, values]): [string, unknown] => [`Impersonate-Extra-${escapeKey(key)}`, values]),
  ];
  const headers = wanted
    .map(([header, value]) => [header, listOf(value).map((each) => asBytes(String(each)))] as const)
    .filter(([, values]) => values.length > 0);
  if (headers.length > 0 && !user.text("as")) throw user.error("as-uid, as-groups and as-user-extra need as");
  if (headers.some(([, values]) => values.some((value) => /[^\t -~\x80-\xff]/.test(value))))
    throw user.error("as, as-uid, as-groups and as-user-extra may hold no control character");
  return Object.fromEntries(headers);
}

/** Node.js sends each character of a header as one byte, and the server reads UTF-8. */
function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** The server undoes the percent-encoding of what a header's name cannot hold. */
function escapeKey(key: string): string {
  return encodeURIComponent(key).replaceAll("(", "%28").replaceAll(")", "%29");
}
