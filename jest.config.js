import { availableParallelism } from "node:os";

const common = {
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": "<rootDir>/test/support/transform.js" },
  testMatch: ["**/*.test.ts"],
};

export default {
  testTimeout: 180_000,
  // Each integration file runs a control plane of up to 1 GB. With more workers than cores, each test takes half as long
  // again and the whole hardly less.
  maxWorkers: Math.min(4, availableParallelism()),
  reporters: ["default", "<rootDir>/test/support/tally.js"],
  projects: [
    { ...common, displayName: "unit", roots: ["<rootDir>/packages"] },
    { ...common, displayName: "integration", roots: ["<rootDir>/test"] },
  ],
};
