import { openSource, pushFolder, signFolder, signReference } from "@chandler/channels";
import { blobDigest } from "@chandler/object";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { cosign } from "../support/cosign.ts";
import { hasProgram } from "../support/debian.ts";
import { longTest } from "../support/long.ts";
import { Publisher, resolve, useScratch } from "../support/publisher.ts";
import { RegistryFront } from "../support/registry-front.ts";
import { Registry } from "../support/registry.ts";

const { folder, keep, keyPair } = useScratch();
const ours = keyPair();
const unsigned = { reason: "SignatureInvalid" };

(hasProgram("docker-registry") ? describe : describe.skip)("signatures in a real registry", () => {
  let registry, login;
  let count = 0;
  beforeAll(async () => {
    registry = keep(await Registry.start());
    login = { dockerConfig: registry.folder };
  });

  async function pushed(channels = keep(new Publisher()).release("1.0.0")) {
    const front = keep(await RegistryFront.start(registry, { scheme: "none" }));
    const pinned = await pushFolder(channels.path, `oci://${registry.host}/addons${++count}:prod`, login);
    const address = `oci://${front.host}/addons${count}:prod`;
    return { front, pinned, open: (pub) => openSource(address, { keyFiles: [pub] }) };
  }

  test("a signature is found on a later page of referrers, among hundreds of others", async () => {
    const { front, pinned, open } = await pushed();
    await signReference(pinned, login, ours.privateKey);
    const others = Array.from({ length: 150 }, (_, index) => ({
      digest: blobDigest(Buffer.from(`${index}`)),
      artifactType: "application/spdx+json",
    }));
    // This registry has no API for referrers, so the front makes one from the index that stands in for it.
    front.intercept = async ({ path, url, send }) => {
      if (path.endsWith(".sig")) return send(404);
      if (!path.includes("/referrers/")) return false;
      const headers = { accept: "application/vnd.oci.image.index.v1+json" };
      const index = { method: "GET", url: path.replace("referrers/sha256:", "manifests/sha256-"), headers };
      const page = Number(url.searchParams.get("page"));
      const body = page === 1 ? (await front.forward(index)).body : JSON.stringify({ manifests: others });
      return send(200, page < 2 ? { link: `<${path}?page=${page + 1}>; rel="next"` } : {}, body);
    };
    expect((await resolve(open(ours.pub))).version).toBe("1.0.0");
  });

  test.each([
    ["a version that no channel lists", { version: "6.6.6" }, "6.6.6"],
    ["a channel that was added later", { channel: "beta" }, "1.0.0"],
  ])("signed files cost one request a poll, until %s needs the artifact's signature", async (_, wish, version) => {
    const channels = keep(new Publisher()).release("1.0.0");
    channels.add("web", "6.6.6", { "a.yaml": "a: 1\n" }, null);
    await signFolder(channels.path, ours.privateKey);
    channels.write("beta", "manifests: [{name: web, version: 1.0.0}]");
    const { front, pinned, open } = await pushed(channels);
    const source = open(ours.pub);
    expect((await resolve(source)).version).toBe("1.0.0");
    front.requests = [];
    const before = await source.revision();
    expect(front.requests.map(({ method }) => method)).toEqual(["HEAD"]);

    await expect(resolve(source, wish)).rejects.toMatchObject(unsigned);
    await signReference(pinned, login, ours.privateKey);
    expect(await source.revision()).not.toBe(before);
    expect((await resolve(source, wish)).version).toBe(version);
  });

  longTest("what cosign signs with an Ed25519 key verifies, by that key alone", async () => {
    const [signer, other] = [keyPair("ed25519", {}), keyPair("ed25519", {})];
    const run = (command, ...args) => cosign(command, args, { cwd: folder, env: registry.env });
    await run("import-key-pair", "--key", signer.key);
    for (const flags of [[], ["--new-bundle-format=false"]]) {
      const { pinned, open } = await pushed();
      await run("sign", ...flags, "--key", "import-cosign.key", pinned.replace("oci://", "").replace(":prod", ""));
      expect((await resolve(open(signer.pub))).version).toBe("1.0.0");
      await expect(resolve(open(other.pub))).rejects.toMatchObject(unsigned);
    }
  });
});
