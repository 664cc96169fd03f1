// Cuts JSON at its commas, since JSON.parse of a whole large index blocks, and builds what nobody reads.
import { setImmediate as pause } from "node:timers/promises";
import { checkBytes, tooLarge } from "@chandler/input";
import { tryParseJson } from "@chandler/object";
import { MAX_PARTS, brokenIndex, type Outline } from "./outline.ts";

const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c] as const;
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [0x5b, 0x5d, 0x7b, 0x7d] as const;
const BYTES_PER_TURN = 2_000_000;
const KEY = /^("(?:[^"\\]|\\.)*")\s*:/;

export async function outlineJson(bytes: Buffer, file: string): Promise<Outline> {
  const top = await fieldsOf(trimmed(bytes), file);
  const entries = top.get("entries");
  const lists = entries?.[0] === OPEN_MAP ? await fieldsOf(entries, file) : undefined;
  const charts = lists && new Map([...lists].map(([name, list]) => [name, () => entriesIn(list, name, file)]));
  return { keys: [...top.keys()], charts };
}

async function* entriesIn(list: Buffer, name: string, file: string): AsyncGenerator<unknown> {
  for (const item of list[0] === OPEN_LIST ? await cut(list, file) : []) {
    checkBytes(file, item.length);
    const entry = tryParseJson(item);
    if (entry === undefined) throw brokenIndex(file, `an entry of ${name} is not valid JSON`);
    yield entry;
  }
}

async function fieldsOf(mapping: Buffer, file: string): Promise<Map<string, Buffer>> {
  const fields = new Map<string, Buffer>();
  for (const field of await cut(mapping, file)) {
    const [head = "", quoted = ""] = KEY.exec(field.toString("latin1", 0, 512)) ?? [];
    const key = tryParseJson(field.subarray(0, quoted.length));
    if (typeof key !== "string") throw brokenIndex(file, "this is not valid JSON: a key is missing");
    fields.set(key, trimmed(field.subarray(head.length)));
  }
  return fields;
}

/** The members of the list or mapping that `bytes` starts with. */
async function cut(bytes: Buffer, file: string): Promise<Buffer[]> {
  const members: Buffer[] = [];
  for (let at = 1, start = 1, depth = 1, quoted = false; at < bytes.length;) {
    for (const stop = Math.min(at + BYTES_PER_TURN, bytes.length); at < stop; at++) {
      const char = bytes[at];
      if (char === QUOTE) quoted = !quoted;
      else if (quoted) at += char === BACKSLASH ? 1 : 0;
      else if (char === OPEN_LIST || char === OPEN_MAP) depth++;
      else if (char === COMMA ? depth === 1 : (char === CLOSE_LIST || char === CLOSE_MAP) && --depth === 0) {
        const member = trimmed(bytes.subarray(start, at));
        if (depth === 0) return member.length > 0 ? [...members, member] : members;
        if (members.push(member) > MAX_PARTS) throw tooLarge(file, `${MAX_PARTS} charts or versions`);
        start = at + 1;
      }
    }
    await pause();
  }
  throw brokenIndex(file, "the JSON is cut short");
}

function trimmed(bytes: Buffer): Buffer {
  const start = bytes.findIndex((char) => char > 0x20);
  return bytes.subarray(start === -1 ? bytes.length : start);
}
