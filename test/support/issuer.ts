import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { certify } from "./web.ts";

/** An OpenID Connect issuer on loopback, with as much as an API server asks of one. */
export async function startIssuer(folder) {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const { certificate, key } = certify(folder, "issuer");
  const ca = readFileSync(certificate, "utf8");
  const server = createServer({ cert: ca, key: readFileSync(key) }, (request, response) => {
    const keys = [{ ...publicKey.export({ format: "jwk" }), alg: "RS256", use: "sig" }];
    const body = request.url === "/keys" ? { keys } : { issuer: url, jwks_uri: `${url}/keys` };
    response.setHeader("Content-Type", "application/json").end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `https://127.0.0.1:${server.address().port}`;
  function tokenFor(claims) {
    const parts = [{ alg: "RS256" }, { iss: url, exp: Math.floor(Date.now() / 1000) + 3600, ...claims }];
    const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }
  return { url, ca, tokenFor, stop: () => server.close().closeAllConnections() };
}
