export { clusterKind } from "./cluster.ts";
export { ecsMigration } from "./migrate/ecs.ts";
