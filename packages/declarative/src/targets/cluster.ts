import type { ApplyTarget } from "@chandler/apply";
import { KubeClient } from "@chandler/kube";
import type { ClusterFacts } from "../kind/facts.ts";
import { Facts } from "./facts-cache.ts";
import { ObjectCache } from "./object-cache.ts";
import { RepairBudget } from "./repair-budget.ts";
import { Vacancies } from "./vacancies.ts";

/** One cluster that holds addons' objects, and what the operator keeps about it. */
export interface Cluster {
  /** Has the operator's own permissions there. */
  client: KubeClient;
  objects: ObjectCache;
  facts: Facts;
  repairs: RepairBudget;
  vacancies: Vacancies;
}

/** The cluster that holds one addon's objects, with the permissions that the addon may use there. */
export interface Target extends ApplyTarget {
  cache: ObjectCache;
  facts: ClusterFacts;
}
