// Which proxy the environment names for an address, by kubectl's rules.
import { BlockList, isIP } from "node:net";

type Environment = Record<string, string | undefined>;

const SCHEMES = ["http:", "https:", "socks:", "socks5:", "socks5h:"];
/** A proxy would reach its own loopback, and cannot resolve a Service's name. */
const ALWAYS_DIRECT = ["localhost", "127.0.0.0/8", "::1", ".svc", ".cluster.local"];

export function proxyFor(target: URL, env: Environment = process.env): URL | undefined {
  const name = target.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const value = env[name] || env[name.toLowerCase()];
  if (!value) return undefined;
  const listed = (env.NO_PROXY || env.no_proxy || "").split(/[,\s]+/);
  // An operator that has a proxy for its channels must still reach its own API server.
  const direct = [...ALWAYS_DIRECT, env.KUBERNETES_SERVICE_HOST ?? "", ...listed];
  return direct.some((entry) => entry && covers(entry.toLowerCase(), target)) ? undefined : parseProxy(value, name);
}

/** The scheme may be left out. The message does not quote the value, which may hold a password. */
export function parseProxy(value: string, field: string): URL {
  const text = value.includes("://") ? value : `http://${value}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && SCHEMES.includes(url.protocol)) return url;
  throw new Error(`${field} is not an http, https or socks5 URL, such as http://proxy.example.com:3128`);
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** An entry is `*`, a range, or an address or domain with an optional port. A leading dot means subdomains only. */
function covers(entry: string, target: URL): boolean {
  if (entry === "*") return true;
  const host = hostOf(target);
  const [, range, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (range) return isWithin(host, range, Number(bits));
  if (isIP(entry)) return isWithin(host, entry);
  const [, name = "", port] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (target.port || (target.protocol === "https:" ? "443" : "80"))) return false;
  if (isIP(name) || isIP(host)) return isWithin(host, name);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isWithin(host: string, network: string, bits?: number): boolean {
  const most = isIP(network) === 6 ? 128 : 32;
  if (!isIP(host) || !isIP(network) || (bits ?? 0) > most) return false;
  const family = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const range = new BlockList();
  range.addSubnet(network, bits ?? most, family(network));
  return range.check(host, family(host));
}
