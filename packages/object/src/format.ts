// How texts and times are written in messages and in a status.

/** The text on one line, cut at its end to at most this many characters. */
export function excerpt(text: string, most: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** Cuts from the middle, since a message starts with its object and often ends with its cause. */
export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most * 0.65)} … ${text.slice(-(most * 0.3))}`;
}

/** A time as Kubernetes writes it: in UTC, and in whole seconds. */
export function timestamp(ms = Date.now()): string {
  return new Date(ms).toISOString().replace(/\.\d+/, "");
}
