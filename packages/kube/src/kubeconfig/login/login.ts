/** What proves who a user is. */
export interface Login {
  /** The value of the header. */
  authorization?: string;
  cert?: string;
  key?: string;
  /** In milliseconds since 1970. Without it, the login lasts until the server refuses it. */
  expiresAt?: number;
}

export function bearer(token: string): string {
  return `Bearer ${token.trim()}`;
}

export function basic(username = "", password = ""): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
}

export function hasExpired({ expiresAt = Infinity }: Login): boolean {
  return Date.now() > expiresAt;
}
