// Follows the values through a chart's templates. Every branch is taken, so it may find too many reads, never too few.
import { COST } from "./budget.ts";
import { callFunction, textsIn } from "./functions.ts";
import { ANY, UNKNOWN, type Heap, type Item, type Table, type Value } from "./heap.ts";
import { parseTemplate, type Operand, type Pipeline, type Statement } from "./parse.ts";

/** One template, with one argument. */
interface Call {
  body: Statement[];
  argument: Set<Item>;
  caller?: Call;
  /** By the place that declares or makes each. They last from one round to the next. */
  variables: Map<Pipeline, Set<Item>[]>;
  tables: Map<Operand, Table>;
}

interface Scope {
  call: Call;
  dot: Value;
  variables: Map<string, Set<Item>>;
  outer?: Scope;
}

/** Bitnami's library walks the values by a path in a text, which would read as a use of them all. */
const VALUE_FROM_KEY = "common.utils.getValueFromKey";
/** This Bitnami helper also walks the values by a path, but only for the notes that helm prints. */
const NOTE_ON_RESOURCES = "common.warnings.resources";

export class Tracer {
  private readonly named = new Map<string, Statement[][]>();
  private readonly callsOf = new Map<Statement[], Set<string>>();
  private readonly calls: Call[] = [];
  /** Stands for every context that `tpl` is given. */
  private readonly tplContext: Table;
  private readonly tplTexts = new Set<string>();

  constructor(private readonly heap: Heap) {
    this.tplContext = heap.table();
  }

  /** A file of `templates/`. It is run with each context; a file of helpers has none. */
  addFile(name: string, text: string, contexts: readonly Table[]): void {
    const body = this.parse(text);
    this.define(name, body);
    for (const context of contexts) this.enqueue(body, [context]);
  }

  /** A text that may be given to `tpl`. */
  addText(text: string): void {
    if (text.includes("{{")) this.tplTexts.add(text);
  }

  run(): void {
    const parsed = new Set<string>();
    do {
      this.heap.hasGrown = false;
      // The loop also visits the calls that it adds.
      for (const call of this.calls) {
        const variables = new Map([["$", call.argument]]);
        this.runBody(call.body, { call, dot: [...call.argument], variables });
      }
      for (const text of this.tplContext.merged.size > 0 ? this.tplTexts : []) {
        if (parsed.has(text)) continue;
        parsed.add(text);
        this.enqueue(this.parse(text), [this.tplContext]);
        this.heap.hasGrown = true;
      }
    } while (this.heap.hasGrown);
    this.heap.spreadUse();
  }

  private parse(text: string): Statement[] {
    const { body, defines, texts } = parseTemplate(text, this.heap.budget);
    for (const [name, defined] of defines) this.define(name, defined);
    for (const inner of texts) this.addText(inner);
    return body;
  }

  private define(name: string, body: Statement[]): void {
    const bodies = this.named.get(name) ?? [];
    bodies.push(body);
    this.named.set(name, bodies);
  }

  private enqueue(body: Statement[], argument: Value, caller?: Call): void {
    const key = JSON.stringify(argument.map((item) => (typeof item === "string" ? item : item.id)));
    this.heap.budget.spend(key.length);
    const known = this.callsOf.get(body) ?? new Set();
    if (known.has(key)) return;
    for (let above = caller; above; above = above.caller) {
      this.heap.budget.spend(1);
      // A recursion is one call, with all its arguments.
      if (above.body === body) return this.heap.grow(above.argument, argument);
    }
    this.heap.budget.spend(COST.table);
    this.callsOf.set(body, known.add(key));
    this.calls.push({ body, argument: new Set(argument), caller, variables: new Map(), tables: new Map() });
  }

  private runBody(body: Statement[], scope: Scope): void {
    const { heap } = this;
    for (const statement of body) {
      if ("commands" in statement) {
        const value = this.evaluate(statement, scope);
        if (statement.variables.length === 0) heap.use(value);
        continue;
      }
      const block = { ...scope, variables: new Map(), outer: scope };
      for (const { keyword, pipeline, body } of statement.branches) {
        const value = heap.test(this.evaluate(pipeline, block, keyword === "range"));
        const dot = keyword === "with" || keyword === "range" ? value : scope.dot;
        // The rest of the block is in another text.
        if (!statement.isClosed && dot === value) heap.use(value);
        this.runBody(body, { ...block, dot, variables: new Map(), outer: block });
      }
    }
  }

  /** For a `range`, it gives the items. */
  private evaluate(pipeline: Pipeline, scope: Scope, isRange = false): Value {
    let piped: Value[] = [];
    for (const command of pipeline.commands) piped = [this.runCommand(command, piped, scope)];
    const [whole = []] = piped;
    const value = isRange ? this.heap.field(whole, ANY) : whole;
    this.bind(pipeline, pipeline.variables.length > 1 ? [this.heap.keys(whole), value] : [value], scope);
    return value;
  }

  private bind(pipeline: Pipeline, values: Value[], scope: Scope): void {
    const { variables: names, assigns } = pipeline;
    if (names.length === 0) return;
    const declared = scope.call.variables.get(pipeline) ?? names.map(() => new Set<Item>());
    scope.call.variables.set(pipeline, declared);
    names.forEach((name, at) => {
      const [variable, value = []] = [assigns ? this.variable(name, scope) : declared[at], values[at]];
      // It may be declared in another text.
      if (!variable) return void this.heap.use(value);
      if (assigns) return this.heap.grow(variable, value);
      this.heap.add(variable, value);
      scope.variables.set(name, variable);
    });
  }

  private variable(name: string, scope: Scope | undefined): Set<Item> | undefined {
    this.heap.budget.spend(1);
    return scope && (scope.variables.get(name) ?? this.variable(name, scope.outer));
  }

  private runCommand([head, ...operands]: Operand[], piped: Value[], scope: Scope): Value {
    const { heap } = this;
    const args = [...operands.map((operand) => this.valueOf(operand, scope)), ...piped];
    heap.budget.spend(args.reduce((sum, { length }) => sum + length, 1));
    if (head?.type !== "function") {
      const value = head ? this.valueOf(head, scope) : [];
      return args.length > 0 ? heap.use([...value, ...args.flat()]) : value;
    }
    const [first = [], second = []] = args;
    if (head.name === "include") for (const name of textsIn(first, heap)) this.include(name, second, scope.call);
    else if (head.name === "tpl") heap.merge([this.tplContext], second);
    else return callFunction(head.name, args, heap, () => this.tableAt(head, scope.call));
    return heap.use(first);
  }

  private valueOf(operand: Operand, scope: Scope): Value {
    if (operand.type === "function") return this.runCommand([operand], [], scope);
    if (operand.type === "text") return [operand.text];
    const { of, keys } = operand;
    const start =
      typeof of !== "string"
        ? this.evaluate(of, scope)
        : of === "."
          ? scope.dot
          : [...(this.variable(of, scope) ?? UNKNOWN)];
    this.heap.budget.spend(start.length + keys.length);
    return this.fieldAt(start, keys);
  }

  private fieldAt(start: Value, keys: readonly string[]): Value {
    return keys.reduce((value, key) => this.heap.field(value, key), start);
  }

  private tableAt(site: Operand, { tables }: Call): Table {
    const table = tables.get(site) ?? this.heap.table();
    tables.set(site, table);
    return table;
  }

  private include(name: string, argument: Value, caller: Call): void {
    if (name === NOTE_ON_RESOURCES) return;
    if (name === VALUE_FROM_KEY) {
      for (const path of textsIn(this.fieldAt(argument, ["key"]), this.heap).filter((text) => !text.includes(ANY)))
        this.heap.use(this.fieldAt(argument, ["context", "Values", ...path.split(".")]));
      return;
    }
    for (const each of this.namesLike(name))
      for (const body of this.named.get(each) ?? []) this.enqueue(body, argument, caller);
  }

  private namesLike(pattern: string): string[] {
    if (!pattern.includes(ANY)) return [pattern];
    const [start, end] = [pattern.slice(0, pattern.indexOf(ANY)), pattern.slice(pattern.lastIndexOf(ANY) + 1)];
    this.heap.budget.spend(this.named.size);
    return [...this.named.keys()].filter((name) => name.startsWith(start) && name.endsWith(end));
  }
}
