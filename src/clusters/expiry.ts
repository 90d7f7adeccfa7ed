import { MINUTE } from '../model/duration.ts';
import { type ClusterRecord, hasDeletionStarted } from '../model/records.ts';
import type { Outage } from '../store/leases.ts';

const LONGEST_GRACE_MS = 5 * MINUTE;

/** The time that no heartbeat or grace can pass. A cluster that is kept to debug counts from its failure. */
export const endOfLife = ({ readyAt, failedAt, maxLifetimeMs = Infinity }: ClusterRecord): number =>
  (readyAt ?? failedAt ?? Infinity) + maxLifetimeMs;

/**
 * When the cluster is to be deleted, if ever. Nobody can send a heartbeat during an outage, so the first one that
 * could have cost its owner a heartbeat earns it a grace. That is counted in driven time, and later outages don't renew it.
 */
export function expiryOf(cluster: ClusterRecord, outages: Outage[], drivingSince: number): number | undefined {
  const { expiresAt, ttlMs } = cluster;
  if (expiresAt === undefined || hasDeletionStarted(cluster)) return undefined;
  const graceOf = ({ durationMs }: Outage) => Math.min(durationMs, ttlMs, LONGEST_GRACE_MS);
  const first = outages.find((outage) => outage.endedAt + graceOf(outage) > expiresAt);
  const graceEndsAt = first ? drivingSince + graceOf(first) - first.drivenSinceMs : 0;
  return Math.min(Math.max(expiresAt, graceEndsAt), endOfLife(cluster));
}
