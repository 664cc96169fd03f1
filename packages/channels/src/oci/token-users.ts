import { DOCKER_HUB } from "./reference.ts";

/** Registries that take a token only as the password of a certain user. */
const USERS: [RegExp, string][] = [
  [/\.dkr[.-]ecr(-fips)?\.[\w-]+\.(amazonaws\.com(\.cn)?|on\.aws)$|^public\.ecr\.aws$/, "AWS"],
  [/-docker\.pkg\.dev$|(^|\.)gcr\.io$/, "oauth2accesstoken"],
  [/\.azurecr\.(io|cn|us)$/, "00000000-0000-0000-0000-000000000000"],
];

/** What to try when a registry refuses a token that was given with no user. */
export function tokenUserAdvice(host: string): string {
  const user = USERS.find(([pattern]) => pattern.test(host))?.[1];
  const name = host === DOCKER_HUB ? "docker.io" : host;
  return `${user ? "it needs" : "it may need"} the token's user, as in oci://${user ?? "USER"}@${name}/…`;
}
