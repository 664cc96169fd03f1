// When certificates are read, renewed and warned of. These rules read no cluster and no clock.
import { hashOf, parseDuration } from "@chandler/declarative/kit";
import type { Machine } from "../status.ts";
import type { CertificateSettings } from "./spec.ts";
import type { CareStatus } from "./status.ts";

const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
/** From here on a renewal waits for no other host, since an expiry would do more harm than a restart. */
const LAST_CALL_MS = 3 * DAY_MS;
/** A warning comes this long before the renewal. With the default, a kubelet has rotated its own by then. */
const NOTICE_MS = 5 * DAY_MS;
/** An agent of k3s may be handed copies of a server's certificates, so every server must have been renewed before it. */
const WORKER_LAG_MS = 2 * DAY_MS;
const AUTHORITY_NOTICE_MS = 365 * DAY_MS;
const MOST_NAMED = 5;

export interface Certificates {
  /** Those that hold certificates of the cluster. */
  hosts: Machine[];
  /** The addresses of a separate etcd. */
  etcd: string[];
  settings: CertificateSettings;
  check: CareStatus["certificateCheck"];
  now: number;
}

export interface Notice {
  reason: string;
  message: string;
}

export const timeText = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+/, "");

/** A time that a playbook has reported in seconds. */
export const reportedTime = (seconds = ""): string | undefined =>
  /^\d{1,11}$/.test(seconds) ? timeText(Number(seconds) * 1000) : undefined;

const expiresBy = ({ certificatesExpireAt = "" }: Machine, time: number): boolean =>
  Date.parse(certificatesExpireAt) <= time;

export const firstExpiry = (hosts: Machine[]): string | undefined =>
  hosts.flatMap(({ certificatesExpireAt }) => certificatesExpireAt ?? []).sort()[0];

/** Changes with whatever gives a host new certificates. */
export const hashOfHosts = (hosts: Machine[]): string =>
  hashOf(hosts.map(({ ip, version, certificatesExpireAt }) => [ip, version, certificatesExpireAt]));

/** How long before its expiry a host is renewed. */
export const leadOf = ({ renewBefore }: CertificateSettings, { role }: Machine): number =>
  parseDuration(renewBefore) - (role === "node" ? WORKER_LAG_MS : 0);

export function isRenewalDue({ settings, now }: Pick<Certificates, "settings" | "now">, host: Machine): boolean {
  return settings.policy === "Renew" && expiresBy(host, now + leadOf(settings, host));
}

/** Daily. Sooner once other work has changed the hosts, and while something is amiss: hourly, or when asked. */
export function isCheckDue(all: Certificates, { asked, idle }: { asked: string; idle: boolean }): boolean {
  const { hosts, settings, check, now } = all;
  if (settings.policy === "Ignore") return false;
  if (!check) return true;
  const age = now - Date.parse(check.time);
  if (age >= DAY_MS || (idle && check.found !== hashOfHosts(hosts))) return true;
  if (check.error !== undefined && age >= HOUR_MS) return true;
  return check.asked !== asked && (check.error !== undefined || expiring(all).length > 0);
}

/**
 * The next host to renew without asking the API server: one that has expired or is about to, or one that runs only etcd,
 * and so has no Node. Each goes after those that it needs.
 */
export function nextUrgent(all: Certificates): Machine | undefined {
  const { etcd, now } = all;
  const rank = (host: Machine): number =>
    (etcd.includes(host.ip) ? 0 : host.role === "master" ? 2 : 4) + (expiresBy(host, now) ? 0 : 1);
  return answering(all)
    .filter((host) => isRenewalDue(all, host) && (host.role === "etcd" || expiresBy(host, now + LAST_CALL_MS)))
    .sort((a, b) => rank(a) - rank(b))[0];
}

/** Whether the host can be healthy after its renewal. It cannot, while others that it needs still have to follow. */
export function canBeHealthy(all: Certificates, host: Machine): boolean {
  const needed = answering(all).filter(({ ip, role }) => role === "master" || all.etcd.includes(ip));
  return !needed.some((other) => other.ip !== host.ip && expiresBy(other, all.now));
}

export function expiredNotice({ hosts, settings, now }: Certificates): Notice | undefined {
  const expired = hosts.filter((host) => expiresBy(host, now));
  if (expired.length === 0) return undefined;
  const advice =
    settings.policy === "Renew" ? "each is renewed once it answers" : "set spec.certificates.policy: Renew";
  const message = `certificates on ${named(expired)} have expired, the first at ${firstExpiry(expired)}; ${advice}`;
  return { reason: "CertificatesExpired", message };
}

/** The most pressing comes first. */
export function warningsOf(all: Certificates, authoritiesExpireAt: string): Notice[] {
  const { settings, check, now } = all;
  const [soon, notices] = [expiring(all), [] as Notice[]];
  if (soon.length > 0) {
    const plan = settings.policy === "Renew" ? `are renewed from ${settings.renewBefore} before` : "are yours to renew";
    const message = `certificates on ${named(soon)} expire from ${firstExpiry(soon)}, and ${plan}`;
    notices.push({ reason: "CertificatesExpiring", message });
  }
  if (Date.parse(authoritiesExpireAt) <= now + AUTHORITY_NOTICE_MS) {
    const message = `a CA expires at ${authoritiesExpireAt}, and nothing renews it; move to a new cluster before then`;
    notices.push({ reason: "AuthorityExpiring", message });
  }
  const stale = check && now - Date.parse(check.time) > 2 * DAY_MS ? `none since ${check.time}` : undefined;
  const unread = check?.error ?? stale;
  if (unread) notices.push({ reason: "CertificatesUnread", message: `not all certificates were read: ${unread}` });
  return notices;
}

function expiring({ hosts, settings, now }: Certificates): Machine[] {
  return hosts.filter((host) => expiresBy(host, now + parseDuration(settings.renewBefore) + NOTICE_MS));
}

function answering({ hosts, check }: Certificates): Machine[] {
  return hosts.filter(({ ip }) => !check?.missed?.includes(ip));
}

function named(hosts: Machine[]): string {
  const first = hosts.slice(0, MOST_NAMED).map(({ ip }) => ip);
  return first.join(", ") + (hosts.length > MOST_NAMED ? ` and ${hosts.length - MOST_NAMED} more` : "");
}
