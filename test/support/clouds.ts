// Loopback servers that answer as the EC2 Query API and Compute Engine's REST API are documented to.
import { createVerify, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

/** Small, so that every list takes several pages. */
const PAGE = 2;

class Refusal {
  constructor(status, code, message = code) {
    Object.assign(this, { status, code, message });
  }
}

class Cloud {
  /** The calls that could change something. */
  writes = [];
  /** `[call, status, code]`: each fails the next such call. */
  faults = [];

  async start() {
    this.server = http.createServer(async (request, response) => {
      const [status, type, body] = this.answer(request, await text(request));
      response.writeHead(status, { "Content-Type": type }).end(body);
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  failIfAsked(call) {
    const index = this.faults.findIndex(([name]) => call.includes(name));
    if (index !== -1) throw new Refusal(...this.faults.splice(index, 1)[0].slice(1));
  }
}

function pageOf(items, token) {
  const start = Number(token ?? 0);
  return [items.slice(start, start + PAGE), start + PAGE < items.length ? String(start + PAGE) : undefined];
}

function xml(value) {
  if (Array.isArray(value)) return value.map((item) => `<item>${xml(item)}</item>`).join("");
  if (typeof value !== "object") return String(value);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return fields.map(([name, item]) => `<${name}>${xml(item)}</${name}>`).join("");
}

/** `Filter.1.Value.2=x` as `{ Filter: [{ Value: [, "x"] }] }`. */
function nested(form) {
  const root = {};
  for (const [key, value] of new URLSearchParams(form)) {
    const steps = key.split(".").map((step) => (/^\d+$/.test(step) ? step - 1 : step));
    const last = steps.length - 1;
    steps.reduce(
      (parent, step, at) => (parent[step] ??= at === last ? value : typeof steps[at + 1] === "number" ? [] : {}),
      root,
    );
  }
  return root;
}

export class Ec2 extends Cloud {
  static credentials = { aws_access_key_id: "AKIDEXAMPLE", aws_secret_access_key: "not-a-real-secret" };
  groups = ["sg-nodes", "sg-control", "sg-ssh"].map((groupId) => ({
    groupId,
    groupName: groupId,
    vpcId: "vpc-1",
    tagSet: groupId === "sg-nodes" ? [{ key: "kubernetes.io/cluster/west", value: "owned" }] : [],
  }));
  rules = [];
  interfaces = [
    { id: "eni-1", instance: "i-01", device: 0, groups: ["sg-ssh", "sg-nodes"] },
    { id: "eni-2", instance: "i-02", device: 0, groups: ["sg-nodes"] },
    { id: "eni-3", instance: "i-03", device: 0, groups: ["sg-control"] },
  ];
  count = 0;

  /** Each rule as `GROUP PROTOCOL PORT SOURCE`, with groups by name. */
  summary() {
    const nameOf = (id) => this.groups.find(({ groupId }) => groupId === id).groupName;
    const source = (rule) => rule.cidrIpv4 ?? nameOf(rule.referencedGroupInfo.groupId);
    return this.rules
      .map((rule) => `${nameOf(rule.groupId)} ${rule.ipProtocol} ${rule.fromPort} ${source(rule)}`)
      .sort();
  }

  answer(request, body) {
    const { Action, ...input } = nested(body);
    try {
      const signed = /^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE\/\d{8}\/eu-west-1\/ec2\/aws4_request,/;
      if (!signed.test(request.headers.authorization)) throw new Refusal(401, "AuthFailure");
      this.failIfAsked(Action);
      const result = this[Action](input);
      if (!Action.startsWith("Describe")) this.writes.push(Action);
      return [200, "text/xml", xml({ [`${Action}Response`]: { requestId: "1", ...result } })];
    } catch (error) {
      const { status = 500, code = "InternalError", message } = error;
      return [
        status,
        "text/xml",
        xml({ Response: { Errors: { Error: { Code: code, Message: message } }, RequestID: "1" } }),
      ];
    }
  }

  describe(set, items, { Filter = [], NextToken }, fields) {
    const valuesOf = (item, name) =>
      name.startsWith("tag:")
        ? item.tagSet.filter(({ key }) => key === name.slice(4)).map(({ value }) => value)
        : [item[fields[name]]].flat();
    const matching = items.filter((item) =>
      Filter.every(({ Name, Value }) => valuesOf(item, Name).some((value) => Value.includes(value))),
    );
    const [page, nextToken] = pageOf(matching, NextToken);
    return { [set]: page, nextToken };
  }

  shown = ({ id, instance, device, groups }) => ({
    networkInterfaceId: id,
    vpcId: "vpc-1",
    attachment: { instanceId: instance, deviceIndex: device },
    groupSet: groups.map((groupId) => ({ groupId })),
  });

  tagsFor(type, { TagSpecification: [{ ResourceType, Tag }] }) {
    if (ResourceType !== type) throw new Refusal(400, "InvalidParameterValue");
    return Tag.map(({ Key, Value }) => ({ key: Key, value: Value }));
  }

  DescribeInstances(input) {
    const primaries = this.interfaces.filter(({ device }) => device === 0);
    const { page, nextToken } = this.describe("page", primaries, input, { "instance-id": "instance" });
    const instanceOf = ({ instance }) => ({
      instanceId: instance,
      networkInterfaceSet: this.interfaces
        .filter((each) => each.instance === instance)
        .map(this.shown)
        .reverse(),
    });
    return { reservationSet: page.map((each) => ({ instancesSet: [instanceOf(each)] })), nextToken };
  }

  DescribeNetworkInterfaces(input) {
    const { page, nextToken } = this.describe("page", this.interfaces, input, { "group-id": "groups" });
    return { networkInterfaceSet: page.map(this.shown), nextToken };
  }

  DescribeSecurityGroups = (input) =>
    this.describe("securityGroupInfo", this.groups, input, {
      "vpc-id": "vpcId",
      "group-name": "groupName",
      "group-id": "groupId",
    });

  DescribeSecurityGroupRules = (input) => this.describe("securityGroupRuleSet", this.rules, input, {});

  CreateSecurityGroup(input) {
    if (this.groups.some(({ groupName }) => groupName === input.GroupName))
      throw new Refusal(400, "InvalidGroup.Duplicate");
    if (!input.GroupDescription) throw new Refusal(400, "MissingParameter");
    const groupId = `sg-${++this.count}`;
    this.groups.push({
      groupId,
      groupName: input.GroupName,
      vpcId: input.VpcId,
      tagSet: this.tagsFor("security-group", input),
    });
    return { return: true, groupId };
  }

  AuthorizeSecurityGroupIngress(input) {
    const [{ IpProtocol, FromPort = "-1", ToPort = "-1", IpRanges, Groups }] = input.IpPermissions;
    const rule = {
      ...{ groupId: input.GroupId, ipProtocol: IpProtocol, fromPort: FromPort, toPort: ToPort },
      cidrIpv4: IpRanges?.[0].CidrIp,
      referencedGroupInfo: Groups && { groupId: Groups[0].GroupId },
    };
    const same = (other) => Object.keys(rule).every((key) => JSON.stringify(other[key]) === JSON.stringify(rule[key]));
    if (this.rules.some(same)) throw new Refusal(400, "InvalidPermission.Duplicate");
    this.rules.push({
      ...rule,
      securityGroupRuleId: `sgr-${++this.count}`,
      tagSet: this.tagsFor("security-group-rule", input),
    });
    return { return: true };
  }

  RevokeSecurityGroupIngress({ GroupId, SecurityGroupRuleId: [id] }) {
    const index = this.rules.findIndex((rule) => rule.groupId === GroupId && rule.securityGroupRuleId === id);
    if (index === -1) throw new Refusal(400, "InvalidSecurityGroupRuleId.NotFound");
    this.rules.splice(index, 1);
    return { return: true };
  }

  ModifyNetworkInterfaceAttribute({ NetworkInterfaceId, SecurityGroupId }) {
    this.interfaces.find(({ id }) => id === NetworkInterfaceId).groups = SecurityGroupId;
    return { return: true };
  }

  DeleteSecurityGroup({ GroupId }) {
    const referred = this.rules.some(
      (rule) => rule.groupId !== GroupId && rule.referencedGroupInfo?.groupId === GroupId,
    );
    if (referred || this.interfaces.some(({ groups }) => groups.includes(GroupId)))
      throw new Refusal(400, "DependencyViolation");
    this.groups = this.groups.filter(({ groupId }) => groupId !== GroupId);
    this.rules = this.rules.filter(({ groupId }) => groupId !== GroupId);
    return { return: true };
  }
}

export class ComputeEngine extends Cloud {
  keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  keyFile = {
    type: "service_account",
    client_email: "chandler@shop.iam.gserviceaccount.com",
    private_key: this.keys.privateKey.export({ type: "pkcs8", format: "pem" }),
  };
  firewalls = new Map();
  operations = new Map();
  instances = ["bystander", "one", "two", "three"].map((name, index) => ({
    name,
    zone: index % 2 ? "zone-a" : "zone-b",
    tags: { ...(name !== "two" && { items: ["web"] }), fingerprint: "0" },
    networkInterfaces: [{ network: "https://www.googleapis.com/compute/v1/projects/shop/global/networks/default" }],
  }));
  /** Set, it makes the next operation end in this error. */
  operationError = undefined;
  operationStatus = 403;

  tags = () => Object.fromEntries(this.instances.map(({ name, tags }) => [name, (tags.items ?? []).join(" ")]));

  answer(request, body) {
    const url = new URL(request.url, this.url);
    const json = (status, value) => [status, "application/json", JSON.stringify(value)];
    if (url.pathname === "/token") {
      const [header, claims, signature] = new URLSearchParams(body).get("assertion").split(".");
      return createVerify("sha256").update(`${header}.${claims}`).verify(this.keys.publicKey, signature, "base64url")
        ? json(200, { access_token: "issued", expires_in: 3600, token_type: "Bearer" })
        : json(400, { error: "invalid_grant", error_description: "Invalid JWT Signature." });
    }
    try {
      if (request.headers.authorization !== "Bearer issued") throw new Refusal(401, "authError");
      const call = `${request.method} ${url.pathname.replace("/compute/v1/projects/", "")}`;
      this.failIfAsked(call);
      const result = this.route(call, url.searchParams, body && JSON.parse(body));
      if (request.method !== "GET") this.writes.push(call);
      return json(200, result);
    } catch (error) {
      const { status = 500, code = "backendError", message } = error;
      return json(status, { error: { code: status, message, errors: [{ domain: "global", reason: code, message }] } });
    }
  }

  route(call, query, body) {
    const [, method, project, scope, collection, name] = /^(\w+) ([^/]+)\/(zones\/[^/]+|\w+)\/(\w+)\/?([^/]*)/.exec(
      call,
    );
    const existing = (value) => {
      if (!value) throw new Refusal(404, "notFound");
      return value;
    };
    // As in Compute Engine, a write has its effect only once its operation is done.
    const operation = (effect) => {
      const id = `operation-${this.operations.size}`;
      this.operations.set(`${project}/${scope}/${id}`, effect);
      return { name: id, status: "RUNNING" };
    };
    if (collection === "operations") {
      const [effect, message] = [existing(this.operations.get(`${project}/${scope}/${name}`)), this.operationError];
      this.operationError = undefined;
      if (!message) effect();
      const failure = { error: { errors: [{ message }] }, httpErrorStatusCode: this.operationStatus };
      return { name, status: "DONE", ...(message && failure) };
    }
    if (scope === "aggregated") {
      const [page, nextPageToken] = pageOf(this.instances, query.get("pageToken"));
      const inZone = (zone) => [`zones/${zone}`, { instances: page.filter((each) => each.zone === zone) }];
      return { items: { ...Object.fromEntries(["zone-a", "zone-b"].map(inZone)), "zones/zone-c": {} }, nextPageToken };
    }
    if (collection === "instances") {
      const instance = existing(this.instances.find((each) => each.name === name && scope === `zones/${each.zone}`));
      if (body.fingerprint !== instance.tags.fingerprint) throw new Refusal(412, "conditionNotMet");
      return operation(() => (instance.tags = { items: body.items, fingerprint: `${body.fingerprint}0` }));
    }
    const key = `${project}/${name || body.name}`;
    if (method === "POST" && this.firewalls.has(key)) throw new Refusal(409, "alreadyExists");
    if (method !== "POST") existing(this.firewalls.get(key));
    if (method === "GET") return this.firewalls.get(key);
    const stored = { kind: "compute#firewall", priority: 1000, disabled: false, ...body };
    return operation(() => (method === "DELETE" ? this.firewalls.delete(key) : this.firewalls.set(key, stored)));
  }
}
