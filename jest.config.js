import { availableParallelism } from "node:os";

const common = {
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": "<rootDir>/test/support/transform.js" },
  testMatch: ["**/*.test.ts"],
};

export default {
  testTimeout: 180_000,
  // Each integration file runs a control plane of about 1 GB, and spends some of its time waiting.
  maxWorkers: Math.min(4, availableParallelism() + 1),
  reporters: ["default", "<rootDir>/test/support/tally.js"],
  projects: [
    { ...common, displayName: "unit", roots: ["<rootDir>/packages"] },
    { ...common, displayName: "integration", roots: ["<rootDir>/test"] },
  ],
};
