import process from "node:process";
import Sequencer from "@jest/test-sequencer";

/** With --long, these take longer than any below. */
const SLOWEST_IF_LONG = [
  "model/model",
  "channel-test/sound-packages",
  "channel-test/faults",
  "cli/newest-node",
  "sets/rollout",
  "docs/following",
  "clusters/hosted-live",
  "framework/scaffold",
  "engine/faults",
  "framework/package",
  "machines/kubeadm-playbooks",
  "machines/k3s",
  "machines/playbooks",
  "machines/kubeedge",
  "clusters/tunnel-live",
  "machines/care-playbooks",
  "kubeconfig/kubectl",
  "clusters/kops",
  "charts/differential",
  "charts/hooks-restart",
  "engine/crash",
  "engine/status",
  "addons/packages",
  "submariner/submariner",
  "machines/machines",
  "clusters/gateway",
];

/** The files that take longest. One that began last would leave the other cores idle. */
const SLOWEST = [
  ...(process.env.CHANDLER_LONG ? SLOWEST_IF_LONG : []),
  "engine/faults",
  "docs/docs",
  "release/takeover",
  "cli/cli",
  "clusters/hosted",
  "engine/upgrades",
  "model/model",
  "channel-test/sound-packages",
  "channel-test/faults",
];

/** jest orders files by their last run's times, and a fresh clone has none. */
export default class SlowestFirst extends Sequencer {
  async sort(tests) {
    const rank = ({ path }) => {
      const index = SLOWEST.findIndex((name) => path.endsWith(`/test/${name}.test.ts`));
      if (index >= 0) return index;
      // The unit tests are short, and fill the gaps at the end.
      return SLOWEST.length + (path.includes("/packages/") ? 1 : 0);
    };
    return (await super.sort(tests)).sort((a, b) => rank(a) - rank(b));
  }
}
