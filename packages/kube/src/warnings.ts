const WARNING = /\b(\d{3}) \S+ "((?:[^"\\]|\\.)*)"/g;

/** The texts of a response's Warning headers, as Node.js joins them. Kubernetes uses only the code 299. */
export function warningsIn(header: string): string[] {
  return [...Buffer.from(header, "latin1").toString().matchAll(WARNING)]
    .filter(([, code, text]) => code === "299" && text)
    .map(([, , text = ""]) => text.replace(/\\(.)/g, "$1").replace(/\p{Cc}/gu, " "));
}
