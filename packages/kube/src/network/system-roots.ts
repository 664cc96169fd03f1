import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";

/** Of Debian, Fedora, openSUSE and Alpine. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** What Node.js trusts, and the system's own bundle, where a company installs its CA and kubectl finds it. */
export function systemRoots(): string {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS = "" } = process.env;
  const system = (SSL_CERT_FILE ? [SSL_CERT_FILE] : BUNDLES).reduce((found, file) => found || read(file), "");
  return [...rootCertificates, read(NODE_EXTRA_CA_CERTS), system].join("\n");
}

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
