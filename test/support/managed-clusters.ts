// Loopback servers that answer as EKS, GKE and AKS are documented to. Each has one cluster, `prod`, with two pools.
import { createHash, createHmac, createVerify, generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

const base64 = (content) => Buffer.from(content).toString("base64");
const refusal = (status, code, message = code) => Object.assign(new Error(message), { status, code });

class ManagedCluster {
  /** `METHOD PATH` of every request. */
  calls = [];
  /** Each change that was accepted. */
  changes = [];
  /** Every token that was handed out, with what it is for. */
  tokens = new Map();
  tokenSeconds = 3_600;
  operations = [];
  /** Answers every call but those for a token: `[status, code, message]`. */
  outage = undefined;

  /** `front` stands for the cluster's API server. */
  async start(front) {
    this.front = front;
    this.reset();
    this.server = http.createServer(async (request, response) => {
      const [status, body, headers] = this.answer(request, await text(request));
      response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(JSON.stringify(body));
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return Object.assign(this, { url: `http://127.0.0.1:${this.server.address().port}` });
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  reset() {
    const version = this.release("1.33");
    const pools = ["main", "spare"].map((name) => ({ name, version, size: 2 }));
    Object.assign(this, { plane: { version }, pools, calls: [], changes: [], outage: undefined, tokenSeconds: 3_600 });
  }

  answer(request, body) {
    const url = new URL(request.url, this.url);
    const line = `${request.method} ${url.pathname}`;
    this.calls.push(line);
    try {
      if (line.endsWith("/token")) return this.signIn(new URLSearchParams(body), url);
      this.checkCaller(request, url);
      if (this.outage) throw refusal(...this.outage);
      const [pattern, route] = this.routes().find(([each]) => new RegExp(`^${each}$`).test(line)) ?? [];
      if (!route) throw refusal(404, "ResourceNotFoundException", `${url.pathname} was not found`);
      const [, name] = new RegExp(`^${pattern}$`).exec(line);
      return [200, route({ name, url, headers: request.headers, body: body && JSON.parse(body) })];
    } catch (error) {
      return this.failure({ status: 500, ...error, message: error.message });
    }
  }

  pool(name) {
    const pool = this.pools.find((each) => each.name === name);
    if (!pool) throw refusal(404, "ResourceNotFoundException");
    return pool;
  }

  begin(part, { version, size }) {
    if ([this.plane, ...this.pools].some(({ busy }) => busy)) throw refusal(409, "ResourceInUseException");
    const fields = version ? { version: this.release(version) } : { size };
    if (part !== this.plane && fields.version > this.plane.version) throw refusal(400, "InvalidParameterException");
    this.changes.push(`${part.name ?? "plane"} ${version?.slice(0, 4) ?? size}`);
    Object.assign(part, { busy: true, error: undefined });
    this.operations.push({ id: `operation-${this.operations.length}`, part, fields });
    return this.operations.at(-1);
  }

  /** Ends the operation that is under way. */
  finish(error) {
    const operation = Object.assign(this.operations.at(-1), { done: true, error });
    Object.assign(operation.part, { busy: false, error }, !error && operation.fields);
  }

  issue(purpose) {
    const access_token = `token-${randomUUID()}`;
    this.tokens.set(access_token, purpose);
    return [200, { access_token, token_type: "Bearer", expires_in: this.tokenSeconds }];
  }
}

export class Eks extends ManagedCluster {
  spec = { provider: "EKS", eks: { region: "eu-west-1", name: "prod" } };
  credentials = {
    aws_access_key_id: "AKIDEXAMPLE\n",
    AWS_SECRET_ACCESS_KEY: "not/a+real-secret",
    aws_session_token: "a+b/c=",
  };
  wrongCredentials = { ...this.credentials, aws_access_key_id: "AKIDUNKNOWN" };
  release = (version) => version;
  failure = ({ status, code, message }) => [status, { message }, { "x-amzn-ErrorType": code }];

  checkCaller({ headers }) {
    if (!/^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE\/\d{8}\/eu-west-1\/eks\/aws4_request,/.test(headers.authorization))
      throw refusal(403, "UnrecognizedClientException", "The security token included in the request is invalid.");
  }

  /** Signature Version 4, checked as STS would, and with no help from the SDK. */
  admits(token, cluster = "prod") {
    if (!token.startsWith("k8s-aws-v1.")) return false;
    const url = new URL(Buffer.from(token.slice(11), "base64url").toString());
    const { "X-Amz-Signature": signature, ...query } = Object.fromEntries(url.searchParams);
    const sorted = Object.keys(query)
      .sort()
      .map((key) => `${key}=${encodeURIComponent(query[key])}`);
    const sha = (content) => createHash("sha256").update(content).digest("hex");
    const headers = `host:sts.eu-west-1.amazonaws.com\nx-k8s-aws-id:${cluster}\n`;
    const request = ["GET", "/", sorted.join("&"), headers, "host;x-k8s-aws-id", sha("")].join("\n");
    const scope = [query["X-Amz-Date"].slice(0, 8), "eu-west-1", "sts", "aws4_request"];
    const signed = ["AWS4-HMAC-SHA256", query["X-Amz-Date"], scope.join("/"), sha(request)].join("\n");
    const expected = [...scope, signed].reduce(
      (key, part) => createHmac("sha256", key).update(part).digest(),
      "AWS4not/a+real-secret",
    );
    const asks = url.host === "sts.eu-west-1.amazonaws.com" && query.Action === "GetCallerIdentity";
    return asks && query["X-Amz-Security-Token"] === "a+b/c=" && expected.toString("hex") === signature;
  }

  routes() {
    const status = ({ busy }) => (busy ? "UPDATING" : "ACTIVE");
    const update = ({ id, done, error }) => ({
      update: {
        id,
        status: error ? "Failed" : done ? "Successful" : "InProgress",
        errors: error ? [{ errorCode: "PodEvictionFailure", errorMessage: error }] : [],
      },
    });
    const groups = "/clusters/prod/node-groups";
    return Object.entries({
      "GET /clusters/prod": () => ({
        cluster: {
          name: "prod",
          version: this.plane.version,
          status: status(this.plane),
          endpoint: this.front.url,
          certificateAuthority: { data: base64(this.front.ca) },
          ...this.plane.fields,
        },
      }),
      [`GET ${groups}`]: ({ url }) => {
        const at = Number(url.searchParams.get("nextToken"));
        return { nodegroups: [this.pools[at].name], nextToken: this.pools[at + 1] ? String(at + 1) : null };
      },
      [`GET ${groups}/(\\w+)`]: ({ name }) => {
        const pool = this.pool(name);
        const scalingConfig = { minSize: 1, maxSize: Math.max(3, pool.size), desiredSize: pool.size };
        const { version, fields } = pool;
        return { nodegroup: { nodegroupName: name, version, status: status(pool), scalingConfig, ...fields } };
      },
      "POST /clusters/prod/updates": ({ body }) => update(this.begin(this.plane, body)),
      [`POST ${groups}/(\\w+)/update-version`]: ({ name, body }) => update(this.begin(this.pool(name), body)),
      [`POST ${groups}/(\\w+)/update-config`]: ({ name, body: { scalingConfig } }) => {
        const { minSize = 1, maxSize = 3, desiredSize: size } = scalingConfig;
        if (size < minSize || size > maxSize) throw refusal(400, "InvalidParameterException");
        return update(this.begin(this.pool(name), { size }));
      },
      "GET /clusters/prod/updates/(.+)": ({ name, url }) => {
        const operation = this.operations.find(({ id }) => id === name);
        if ((operation.part.name ?? null) !== url.searchParams.get("nodegroupName"))
          throw refusal(404, "ResourceNotFoundException");
        return update(operation);
      },
    });
  }
}

const rsa = () => generateKeyPairSync("rsa", { modulusLength: 2048 });

export class Gke extends ManagedCluster {
  keys = rsa();
  spec = { provider: "GKE", gke: { project: "shop", location: "europe-west1", name: "prod" } };
  release = (version) => (version.includes("gke") ? version : `${version}.5-gke.100`);
  failure = ({ status, code, message }) => [status, { error: { code: status, message, status: code } }];
  admits = (token) => /cloud-platform .*userinfo.email/.test(this.tokens.get(token));

  keyFile({ privateKey }, more) {
    const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
    const file = {
      type: "service_account",
      client_email: "ops@shop.example",
      private_key,
      token_uri: `${this.url}/elsewhere`,
      ...more,
    };
    return { "key.json": `\ufeff${JSON.stringify(file)}\r\n` };
  }

  get credentials() {
    return this.keyFile(this.keys);
  }

  get wrongCredentials() {
    return this.keyFile(rsa());
  }

  signIn(form) {
    const [header, claims, signature] = form.get("assertion").split(".");
    if (!createVerify("RSA-SHA256").update(`${header}.${claims}`).verify(this.keys.publicKey, signature, "base64url"))
      return [400, { error: "invalid_grant", error_description: "The JWT's signature is invalid." }];
    return this.issue(JSON.parse(Buffer.from(claims, "base64url")).scope);
  }

  /** A pool may show what was asked for, although not all its nodes have it. */
  finish(error) {
    super.finish(error);
    const { part, fields } = this.operations.at(-1);
    if (part !== this.plane) Object.assign(part, fields);
  }

  checkCaller({ headers }) {
    if (!this.admits(headers.authorization.slice(7))) throw refusal(401, "UNAUTHENTICATED");
  }

  routes() {
    const status = ({ busy }) => (busy ? "RECONCILING" : "RUNNING");
    const shown = (pool) => ({
      ...{
        name: pool.name,
        version: pool.version,
        status: status(pool),
        initialNodeCount: 1,
        config: { imageType: "COS_CONTAINERD" },
      },
      instanceGroupUrls: ["b", "c"].map(
        (zone) =>
          `https://www.googleapis.com/compute/v1/projects/shop/zones/europe-west1-${zone}/instanceGroupManagers/${pool.name}`,
      ),
      ...pool.fields,
    });
    const operation = ({ id, done, error }) => ({
      name: id,
      status: done ? "DONE" : "RUNNING",
      error: error && { code: 9, message: error },
    });
    const location = "/v1/projects/shop/locations/europe-west1";
    const cluster = `${location}/clusters/prod`;
    return Object.entries({
      [`GET ${cluster}`]: () => ({
        ...{ currentMasterVersion: this.plane.version, status: status(this.plane), nodePools: this.pools.map(shown) },
        ...{ endpoint: new URL(this.front.url).host, masterAuth: { clusterCaCertificate: base64(this.front.ca) } },
        ...this.plane.fields,
      }),
      [`GET ${cluster}/nodePools/(\\w+)`]: ({ name }) => shown(this.pool(name)),
      "GET /compute/v1/projects/shop/zones/[\\w-]+/instanceGroupManagers/(\\w+)": ({ name }) => ({
        targetSize: this.pool(name).size,
      }),
      [`POST ${cluster}:updateMaster`]: ({ body }) =>
        operation(this.begin(this.plane, { version: body.masterVersion })),
      [`POST ${cluster}/nodePools/(\\w+):setSize`]: ({ name, body }) =>
        operation(this.begin(this.pool(name), { size: body.nodeCount })),
      [`PUT ${cluster}/nodePools/(\\w+)`]: ({ name, body }) => {
        if (body.imageType !== "COS_CONTAINERD") throw refusal(400, "INVALID_ARGUMENT");
        return operation(this.begin(this.pool(name), { version: body.nodeVersion }));
      },
      [`GET ${location}/operations/(.+)`]: ({ name }) => operation(this.operations.find(({ id }) => id === name)),
    });
  }
}

const SUBSCRIPTION = "00000000-0000-0000-0000-000000000001";

export class Aks extends ManagedCluster {
  spec = { provider: "AKS", aks: { subscription: SUBSCRIPTION, resourceGroup: "shop", name: "prod" } };
  credentials = {
    azure_tenant_id: "shop.example",
    AZURE_CLIENT_ID: "operator-app",
    azure_client_secret: "not&a~real=secret",
  };
  wrongCredentials = { ...this.credentials, azure_client_secret: "another-secret" };
  usesEntra = true;
  release = (version) => (version.length > 4 ? version : `${version}.5`);
  failure = ({ status, code, message }) => [status, { error: { code, message } }];
  admits = (token) =>
    this.usesEntra ? this.tokens.get(token) === "6dae42f8-4368-4678-94ff-3960e28e3630/.default" : token === "local";

  signIn(form, url) {
    const known = url.pathname === "/shop.example/oauth2/v2.0/token" && form.get("client_id") === "operator-app";
    if (known && form.get("client_secret") === this.credentials.azure_client_secret)
      return this.issue(form.get("scope"));
    const [trace_id, timestamp] = [randomUUID(), new Date().toISOString()];
    const error_description = `AADSTS7000215: The client secret is invalid. Trace ID: ${trace_id} Timestamp: ${timestamp}`;
    return [401, { error: "invalid_client", error_description, error_codes: [7000215], trace_id, timestamp }];
  }

  checkCaller({ headers }, url) {
    if (this.tokens.get(headers.authorization.slice(7)) !== "https://management.azure.com/.default")
      throw refusal(401, "InvalidAuthenticationToken");
    if (!url.searchParams.has("api-version")) throw refusal(400, "MissingApiVersionParameter");
  }

  /** Azure records what was asked for, even if it then fails. */
  finish(error) {
    super.finish(error);
    Object.assign(this.operations.at(-1).part, this.operations.at(-1).fields);
  }

  routes() {
    const eTag = `tag-${this.operations.length}`;
    const state = ({ busy, error }) => ({
      provisioningState: busy ? "Updating" : error ? "Failed" : "Succeeded",
      status: error && { provisioningError: { code: "UpgradeFailed", message: error } },
    });
    const shown = (pool) => ({
      ...state(pool),
      eTag,
      vmSize: "big",
      count: pool.size,
      orchestratorVersion: pool.version,
      currentOrchestratorVersion: pool.version,
    });
    const whole = () => ({
      ...{ eTag, location: "westeurope" },
      properties: {
        ...{
          ...state(this.plane),
          kubernetesVersion: this.plane.version,
          currentKubernetesVersion: this.plane.version,
        },
        aadProfile: this.usesEntra ? { managed: true } : undefined,
        agentPoolProfiles: this.pools.map((pool) => ({ name: pool.name, ...shown(pool) })),
      },
    });
    const put = (part, { headers }, isWhole, fields) => {
      if (headers["if-match"] !== eTag) throw refusal(412, "PreconditionFailed");
      if (!isWhole) throw refusal(400, "PropertyChangeNotAllowed");
      return (this.begin(part, fields), { properties: state(part) });
    };
    const user = this.usesEntra ? "{exec: {command: kubelogin}}" : "{token: local}";
    const kubeconfig = `clusters:\n- cluster: {server: "${this.front.url}", certificate-authority-data: ${base64(this.front.ca)}}\nusers:\n- user: ${user}\n`;
    const cluster = `/subscriptions/${SUBSCRIPTION}/resourceGroups/shop/providers/Microsoft.ContainerService/managedClusters/prod`;
    return Object.entries({
      [`GET ${cluster}`]: whole,
      [`POST ${cluster}/listClusterUserCredential`]: () => ({
        kubeconfigs: [{ name: "clusterUser", value: base64(kubeconfig) }],
      }),
      [`GET ${cluster}/agentPools/(\\w+)`]: ({ name }) => ({ name, properties: shown(this.pool(name)) }),
      [`PUT ${cluster}`]: (request) => {
        const { location, properties } = request.body;
        return put(this.plane, request, location && properties.aadProfile, { version: properties.kubernetesVersion });
      },
      [`PUT ${cluster}/agentPools/(\\w+)`]: (request) => {
        const [pool, { count, orchestratorVersion, vmSize }] = [this.pool(request.name), request.body.properties];
        return put(pool, request, vmSize, count === pool.size ? { version: orchestratorVersion } : { size: count });
      },
    });
  }
}
