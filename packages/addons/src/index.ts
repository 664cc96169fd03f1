import type { AddonKind } from "@chandler/declarative";
import { addon } from "./addon/addon.ts";
import { app } from "./app/app.ts";
import { coreDns } from "./coredns/coredns.ts";
import { dashboard } from "./dashboard/dashboard.ts";
import { kubeProxy } from "./kubeproxy/kubeproxy.ts";
import { memcached } from "./memcached/memcached.ts";
import { metricsServer } from "./metrics-server/metrics-server.ts";
import { knitnet } from "./migrate/knitnet.ts";
import { oldMemcached } from "./migrate/memcached.ts";
import type { Migration } from "./migrate/migration.ts";
import { myapp } from "./migrate/myapp.ts";
import { submariner } from "./submariner/submariner.ts";

export type { Migration };
export * as brokers from "./submariner/broker/index.ts";

export const builtInKinds: readonly AddonKind[] = [
  addon,
  kubeProxy,
  coreDns,
  dashboard,
  metricsServer,
  memcached,
  app,
  submariner,
];

export const migrations: readonly Migration[] = [myapp, oldMemcached, knitnet];
