// Whether a create may make another attempt, when, and where.

import type { Failure, FailureCode } from '../model/failure.ts';
import { machineTypesOf, regionOf } from '../model/nodes.ts';
import { type AttemptRecord, type ClusterFamily, isUnderWay } from '../model/records.ts';

export interface Cooldown {
  location: string;
  machineType: string;
}

/** Whether a failure in one location rules out another. A code that is not listed rules out all. */
const RULES_OUT: Partial<Record<FailureCode, (failed: string, other: string, words: string) => boolean>> = {
  STOCKOUT: (failed, other) => failed === other,
  UNSUPPORTED_VERSION: (failed, other) => failed === other,
  // Sibling zones share their region's quota.
  QUOTA_EXCEEDED: (failed, other) => regionOf(failed) === regionOf(other),
  // Such as a machine type or an accelerator that one zone lacks.
  INVALID_ARGUMENT: (failed, other, words) => failed === other || !words.includes(failed),
  BRING_UP_FAILED: () => false,
};

/** A warm cluster that turned out dead uses up nothing. */
const countedAttempts = ({ attempts }: ClusterFamily) => attempts.filter(({ cause }) => cause !== 'WARM');

function openLocations(family: ClusterFamily): string[] {
  const { state, chosen, plan } = family.cluster;
  const tried = countedAttempts(family);
  if (state !== 'PROVISIONING' || chosen || tried.length >= plan.maxAttempts) return [];
  const blocks = ({ location, error }: AttemptRecord, other: string) =>
    error ? (RULES_OUT[error.code]?.(location, other, error.message) ?? true) : location === other;
  return plan.locations.filter((location) => !tried.some((attempt) => blocks(attempt, location)));
}

/** Undefined if no further attempt may start. */
export function nextAttemptAt(family: ClusterFamily): number | undefined {
  if (openLocations(family).length === 0) return undefined;
  const { cluster, attempts } = family;
  // Checking a warm cluster is one read. Hedging that would only use up the pool.
  if (attempts.some((attempt) => attempt.cause === 'WARM' && isUnderWay(attempt))) return undefined;
  const hedgeTimes = attempts.filter(isUnderWay).map(({ startedAt }) => startedAt + cluster.plan.hedgeAfterMs);
  return Math.max(0, ...hedgeTimes, ...attempts.map(({ retryAt }) => retryAt ?? 0));
}

export const wantsAttempt = (family: ClusterFamily, now: number): boolean =>
  (nextAttemptAt(family) ?? Number.POSITIVE_INFINITY) <= now;

/** The least tried of the open locations. Among equals, cooling ones go last and the caller's order decides. */
export function nextLocation(family: ClusterFamily, cooldowns: Cooldown[]): string | undefined {
  const machineTypes = machineTypesOf(family.cluster.plan);
  const timesTried = (location: string) =>
    countedAttempts(family).filter((tried) => tried.location === location).length;
  const isCooling = (location: string) =>
    Number(cooldowns.some((cooldown) => cooldown.location === location && machineTypes.includes(cooldown.machineType)));
  return openLocations(family).sort((a, b) => timesTried(a) - timesTried(b) || isCooling(a) - isCooling(b))[0];
}

export function causeOfNextAttempt({ attempts }: ClusterFamily): AttemptRecord['cause'] {
  if (attempts.some(isUnderWay)) return 'HEDGE';
  return attempts.length === 0 ? 'FIRST' : 'FALLBACK';
}

export function lastFailure({ attempts }: ClusterFamily): Failure | undefined {
  const failed = attempts.filter(({ error }) => error && error.code !== 'CANCELLED');
  return failed.sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0)).at(-1)?.error;
}
