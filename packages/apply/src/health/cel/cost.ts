// Bounds what an expression may cost. The library counts nothing, so each expression is rewritten to call a meter
// before it loops or reads a value. The count is in steps, not time, so that a busy machine changes no verdict.
import { Optional, type ASTNode, type Environment } from "@marcbachmann/cel-js";
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";

const MAX_ARGUMENT = 256;
const MAX_PATTERN_SIZE = 1_000;
const ITEMS_PER_STEP = 10;
const CHARACTERS_PER_STEP = 100;
export const LOOPS = ["all", "exists", "exists_one", "map", "filter"];
/** The functions whose work is at most linear in what they are given. Any other, such as `join`, is charged more. */
const LINEAR = new Set([
  ..."size type dyn bool int uint double string bytes timestamp".split(" "),
  ..."startsWith endsWith lowerAscii upperAscii trim substring".split(" "),
  ..."hasValue value or orValue of none".split(" "),
]);

export class Meter {
  left = 0;
  private readonly exhausted = new Error("the cost limit is reached");

  spend(steps: number): void {
    this.left -= steps;
    if (this.left < 0) throw this.exhausted;
  }

  /** Stops as soon as the limit is reached, since a value that holds one list many times can be vast. */
  read(value: unknown, weight: number): void {
    this.spend(weight / ITEMS_PER_STEP);
    if (typeof value === "string" || value instanceof Uint8Array)
      this.spend((weight * value.length) / CHARACTERS_PER_STEP);
    else if (value instanceof Optional) this.read(value.orValue(null), weight);
    else for (const item of itemsOf(value)) this.read(item, weight);
  }
}

/** Adds the functions that `metered` calls. */
export function withMeter(environment: Environment, meter: Meter): Environment {
  return environment
    .clone()
    .registerFunction("_read(A, int): A", (value: unknown, weight: bigint) => {
      meter.read(value, Number(weight));
      return value;
    })
    .registerFunction("_loop(A, int): A", (range: unknown, steps: bigint) => {
      // This throws if the limit is already reached, before the keys of a large map are listed.
      meter.spend(1);
      meter.spend(itemsOf(range).length * Number(steps));
      return range;
    })
    .registerFunction("_short(A): A", (value: unknown) => {
      const length = typeof value === "string" ? value.length : 0;
      meter.spend(length > MAX_ARGUMENT ? Infinity : 10 + length ** 2 / 10);
      return value;
    })
    .registerFunction("_matches(string, string): bool", (text: string, pattern: string) => {
      const compiled = compilePattern(pattern);
      meter.read(text, compiled.programSize());
      return compiled.matcher(text).find();
    });
}

/** The same expression, with calls of the meter. Throws for what cannot be bounded. */
export function metered(node: ASTNode): string {
  switch (node.op) {
    case "value":
      return sourceOf(node);
    case "id":
      return node.args;
    case ".":
    case ".?":
      return `${metered(node.args[0])}${node.op}${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${metered(node.args[0])}${node.op.slice(0, -1)}${read(node.args[1])}]`;
    case "!_":
    case "-_":
      return `(${node.op[0]}${metered(node.args)})`;
    case "&&":
    case "||":
      return `(${node.args.map(metered).join(` ${node.op} `)})`;
    case "?:":
      return `(${metered(node.args[0])} ? ${metered(node.args[1])} : ${metered(node.args[2])})`;
    case "list":
      return `[${node.args.map(metered).join()}]`;
    case "map":
      // With any other key, the name of a map's type could double at each level.
      return `{${node.args.map(([key, value]) => `${keyOf(key)}: ${metered(value)}`).join()}}`;
    case "call": {
      const [name, args] = node.args;
      return `${name}(${args.map(name === "has" ? metered : argumentOf(name)).join()})`;
    }
    case "rcall":
      return meteredMethod(...node.args);
    default:
      return `(${read(node.args[0])} ${node.op} ${read(node.args[1])})`;
  }
}

function meteredMethod(name: string, receiver: ASTNode, args: ASTNode[]): string {
  if (name === "bind") return `${metered(receiver)}.bind(${args.map(metered).join()})`;
  if (LOOPS.includes(name)) return `_loop(${metered(receiver)}, ${sizeOf(args)}).${name}(${args.map(metered).join()})`;
  if (name === "matches") {
    const [pattern] = args;
    if (pattern?.op !== "value" || typeof pattern.args !== "string")
      throw new Error("the pattern of matches() must be a string literal");
    compilePattern(pattern.args);
    return `_matches(${metered(receiver)}, ${sourceOf(pattern)})`;
  }
  return `${read(receiver, LINEAR.has(name) ? 1 : 10)}.${name}(${args.map(argumentOf(name)).join()})`;
}

function argumentOf(name: string): (node: ASTNode) => string {
  return (node) => (LINEAR.has(name) ? read(node) : `_short(${metered(node)})`);
}

function read(node: ASTNode, weight = 1): string {
  return `_read(${metered(node)}, ${weight})`;
}

function keyOf(node: ASTNode): string {
  if (node.op !== "value") throw new Error("a map's key must be a literal");
  return sourceOf(node);
}

function sourceOf({ input, start, end }: ASTNode): string {
  return input.slice(start, end);
}

/** The number of nodes in a tree, or in a list of trees. */
export function sizeOf(tree: unknown): number {
  if (Array.isArray(tree)) return tree.reduce((sum: number, each) => sum + sizeOf(each), 0);
  return typeof tree === "object" && tree !== null && "op" in tree ? 1 + sizeOf((tree as ASTNode).args) : 0;
}

function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...value];
  return value?.constructor === Object ? Object.entries(value) : [];
}

const patterns = new LRUCache<string, RE2JS>({ max: 256 });

/** With RE2, as CEL specifies. The library would use JavaScript's engine, which can backtrack for hours. */
function compilePattern(pattern: string): RE2JS {
  // A few ranges of Unicode take a tenth of a second to compile.
  if (/[^\t-~]|\\[pP]|\\x\{/.test(pattern)) throw new Error("the pattern of matches() may name only ASCII characters");
  const compiled = patterns.get(pattern) ?? (pattern.length <= MAX_ARGUMENT ? RE2JS.compile(pattern) : undefined);
  if (!compiled || compiled.programSize() > MAX_PATTERN_SIZE) throw new Error("the pattern of matches() is too large");
  patterns.set(pattern, compiled);
  return compiled;
}
