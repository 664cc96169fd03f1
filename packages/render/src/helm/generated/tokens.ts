// Cuts a generated text into what is fixed and the tokens that differ between renders, such as a password in a URL.

export const PEM = /-----BEGIN [A-Z0-9 ]+-----[^-]*-----END [A-Z0-9 ]+-----/g;
export const BCRYPT = /\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}/;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
const TIME = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z| ?[-+]\d\d:?\d\d)?)?/;
const WORD = new RegExp(`(${BCRYPT.source}|${UUID.source}|${TIME.source}|[A-Za-z0-9]+)`);
export const BASE64 = /([A-Za-z0-9+/]{14,}={0,2})/g;

/** A token in the first render, and the same in the second. */
export type Pair = readonly [string, string];

/** The text is `fixed[0] + tokens[0][0] + fixed[1] + …`. */
export interface Pattern {
  fixed: string[];
  tokens: Pair[];
}

type Piece = string | Pair;

/** `known` are tokens that other fields have shown. They are cut out exactly, wherever both texts have them. */
export function patternOf(a: string, b: string, known: readonly Pair[] = []): Pattern {
  const pattern: Pattern = { fixed: [""], tokens: [] };
  for (const piece of byMarks(a, b, known)) {
    if (typeof piece === "string") pattern.fixed.push(`${pattern.fixed.pop()}${piece}`);
    else void (pattern.tokens.push(piece), pattern.fixed.push(""));
  }
  return pattern;
}

export function fill({ fixed }: Pattern, tokens: readonly string[]): string {
  return fixed.map((text, index) => text + (tokens[index] ?? "")).join("");
}

/** The tokens of another text with the same fixed parts, if it has them. */
export function tokensIn(text: string, { fixed, tokens }: Pattern): string[] | undefined {
  let at = fixed[0]?.length ?? 0;
  const found = tokens.map(([token], index) => {
    const next = fixed[index + 1] ?? "";
    const block = token.startsWith("-----BEGIN") ? text.slice(at).match(PEM)?.[0] : undefined;
    const usual = at + (block ?? token).length;
    const isLast = index === tokens.length - 1;
    const end = isLast ? text.length - next.length : text.startsWith(next, usual) ? usual : text.indexOf(next, at);
    const value = text.slice(at, Math.max(at, end));
    at = Math.max(at, end) + next.length;
    return value;
  });
  return fill({ fixed, tokens }, found) === text ? found : undefined;
}

/** Cuts both texts alike, and goes on with the parts; `undefined` if they have different numbers of parts. */
function inParts(a: string[], b: string[], cut: (a: string, b: string, index: number) => Piece[]): Piece[] | undefined {
  if (a.length !== b.length) return undefined;
  return a.flatMap((part, index) => (part === b[index] ? [part] : cut(part, b[index] ?? "", index)));
}

/** No token reaches over the marks of `unfold`. */
function byMarks(a: string, b: string, known: readonly Pair[]): Piece[] {
  const marks = /([⟦⟧]|⟨\w+⟩)/;
  return inParts(a.split(marks), b.split(marks), (x, y) => byPem(x, y, known)) ?? [[a, b]];
}

function byPem(a: string, b: string, known: readonly Pair[]): Piece[] {
  const blocks = new RegExp(`(${PEM.source})`);
  const cut = (x: string, y: string, index: number): Piece[] => (index % 2 ? [[x, y]] : byKnown(x, y, known));
  return inParts(a.split(blocks), b.split(blocks), cut) ?? [[a, b]];
}

function byKnown(a: string, b: string, known: readonly Pair[]): Piece[] {
  const pair = known.findLast(([x, y]) => a.includes(x) && a.split(x).length === b.split(y).length);
  if (!pair) return inParts(a.split(/(\n)/), b.split(/(\n)/), byRuns) ?? byEnds(a, b);
  const others = b.split(pair[1]);
  return a.split(pair[0]).flatMap((part, index): Piece[] => {
    const other = others[index] ?? "";
    return [...(index > 0 ? [pair] : []), ...(part === other ? [part] : byKnown(part, other, known))];
  });
}

/** Random bytes in base64 are one token, whichever + or / two renders share by chance. */
function byRuns(a: string, b: string): Piece[] {
  const isRandom = (x: string, y: string): boolean =>
    x.length === y.length && x.length % 4 === 0 && !x.split(/\W/).some((word) => word.length > 2 && y.includes(word));
  const pieces = inParts(a.split(BASE64), b.split(BASE64), (x, y, index) =>
    index % 2 && isRandom(x, y) ? [[x, y]] : byWords(x, y),
  );
  // A run may also be a chance part of a value with punctuation, or of a hash.
  const isClean = (piece: Piece): boolean => typeof piece === "string" || /^[A-Za-z0-9+/]+=*$/.test(piece[0]);
  return pieces?.every(isClean) && !BCRYPT.test(a) ? pieces : byWords(a, b);
}

/** Where only whole words differ, and fixed text lies between them, each is a token. */
function byWords(a: string, b: string): Piece[] {
  const pieces = inParts(a.split(WORD), b.split(WORD), (x, y) => [[x, y]]);
  // Even places hold what is between words. Base64 has + and / of its own, which two renders may share by chance.
  const isClean = (piece: Piece, index: number, all: Piece[]): boolean =>
    typeof piece === "string" ||
    (index % 2 === 1 && !(typeof all[index + 2] === "object" && /^[+/]+$/.test(String(all[index + 1]))));
  return pieces?.every(isClean) ? pieces : byEnds(a, b);
}

/** One token, from the first difference to the last. It takes in the punctuation beside it, which may be random too. */
function byEnds(a: string, b: string): Piece[] {
  const [x, y] = [a.split(WORD), b.split(WORD)];
  const shared = (left: string[], right: string[]): string[] => {
    const count = left.findIndex((part, index) => part !== right[index]);
    const parts = left.slice(0, count === -1 ? undefined : count);
    // Short words may be equal by chance.
    return parts.slice(0, parts.findLastIndex((part, index) => index % 2 === 1 && part.length > 2) + 1);
  };
  const head = shared(x, y).join("");
  const tail = shared(x.toReversed(), y.toReversed()).reverse().join("");
  if (head.length + tail.length >= Math.min(a.length, b.length)) return [[a, b]];
  const middle = (text: string): string => text.slice(head.length, text.length - tail.length);
  return [head, [middle(a), middle(b)], tail];
}

export function isTime(token: string): boolean {
  return TIME.exec(token)?.[0] === token;
}

/** Whether the token is the present Unix time. Two renders seldom differ in it, so a new revision takes the new value. */
export function isClock(token: string, now: number): boolean {
  return /^\d{10}$/.test(token) && Math.abs(Number(token) - now / 1000) < 600;
}
