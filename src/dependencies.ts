import type { Logger } from 'pino';
import type { GkeMethod, GkeTransport } from './gke/transport.ts';
import type { NewId } from './model/ids.ts';
import type { Settings } from './model/settings.ts';
import type { Clock, Random } from './runtime/clock.ts';
import type { Pool } from './scheduling/pools.ts';
import type { Store } from './store/store.ts';
import type { Connections } from './workloads/connections.ts';

/** What the lifecycle reports for metrics, beyond its commits. */
export interface Counters {
  gkeCall(method: GkeMethod, code: number): void;
  watcherTick(durationMs: number): void;
  sweep(project: string, unknownClusters: number): void;
}

/** Everything that the lifecycle depends on. */
export interface Context {
  settings: Settings;
  pools: Map<string, Pool>;
  store: Store;
  transport: GkeTransport;
  connections: Connections;
  counters: Counters;
  newId: NewId;
  clock: Clock;
  random: Random;
  log: Logger;
}
