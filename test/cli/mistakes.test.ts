// What a newcomer types by mistake, and all that the command answers.
import { expect, test } from "@jest/globals";
import { chandler } from "../support/cli.ts";

const memcached = (rest, metadata = "{name: a}") =>
  `apiVersion: addons.x-k8s.io/v1beta1\nkind: Memcached\nmetadata: ${metadata}\n${rest}\n`;
const DURATION = "must be a duration such as 30s, 5m or 1h30m";

test.each([
  [memcached("spec:\n  size:2"), "4: spec: must be a mapping; put a space after each colon"],
  [memcached("spec:\n\tsize: 2"), "5: tab characters must not be used in indentation"],
  [memcached("spec: {upgrade: {timeout: 90}}"), `4: spec.upgrade.timeout: ${DURATION}`],
  [memcached("spec: {upgrade: {timeout: 5 min}}"), `4: spec.upgrade.timeout: ${DURATION}`],
  [
    memcached("", "{name: My_Cache}"),
    "3: metadata.name: must be small letters and digits, with only dashes or a dot between them",
  ],
  [
    memcached("", "{name: a, namespace: Team}"),
    "3: metadata.namespace: must be small letters and digits, with only dashes between them",
  ],
  [
    "apiVersion: v1alpha1\nkind: CoreDNS\nmetadata: {name: a}\n",
    "1: apiVersion: CoreDNS is in addons.x-k8s.io/v1alpha1",
  ],
])("a mistake in a file is named with its line (%#)", async (input, message) => {
  const { stderr, exitCode } = await chandler(["render", "-f", "-"], { input });
  expect([stderr, exitCode]).toEqual([`error: stdin:${message}`, 1]);
});

test.each([
  ["install memcached", /'install'\nAddons are installed with kubectl apply\. .*chandler --help$/],
  ["rollback addonset dns", /too many arguments.*\nusage: chandler rollback \[options\] <kind\/name>$/],
  ["packages --channel beta", /no such folder; a source is a folder or a whole URL, .* goes in spec\.channel$/],
  ["packages --channel ./beta", /no such folder$/],
  ["packages cert-manager", /"cert-manager"; there is only the built-in source, and --channel adds others; known: /],
  ["packages cert-manager --channel channels", /"cert-manager"; known: /],
  ["status", /^error: no kubeconfig at gone, where KUBECONFIG points$/],
  ["status --kubeconfig mistyped", /^error: mistyped: there is no such kubeconfig$/],
  ["status --kubeconfig manifests/samples/app.yaml", /app\.yaml: it has no contexts; is it a kubeconfig\?$/],
])("chandler %s says what is wrong", async (line, message) => {
  const { stderr, exitCode } = await chandler(line.split(" "), { env: { KUBECONFIG: "gone" } });
  expect([stderr, exitCode]).toEqual([expect.stringMatching(message), 1]);
});
