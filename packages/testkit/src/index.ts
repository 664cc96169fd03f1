export { ControlPlane } from "./control-plane.ts";
export { Daemon } from "./daemon.ts";
export { freePort } from "./ports.ts";
export { KUBE_VERSION, NODE_VERSION } from "./programs/catalog.ts";
export { ensureHelm, ensureNode, ensureProgram } from "./programs/install.ts";
export { addInstalledToPath, cacheFolder, installedBin } from "./programs/places.ts";
export { SIMULATED, finishRollout, simulateCluster, simulateRollouts } from "./rollouts.ts";
export { eventually, until } from "./wait.ts";
