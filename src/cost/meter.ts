// Each cluster meters its own attempts, so that its cost needs no other record, and a claim passes the time on.
import { type Cost, CURRENCY } from '../model/cost.ts';
import { HOUR } from '../model/duration.ts';
import { nodesIn } from '../model/nodes.ts';
import { type AttemptPlan, type ClusterFamily, type ClusterRecord, type Run, runningSince } from '../model/records.ts';
import { priceOf } from './prices.ts';

/** Starts a run for each attempt that GKE has accepted, and ends that of each one that has gone or been claimed. */
export function keepMeter({ cluster, attempts }: ClusterFamily, now: number): void {
  const running = attempts.flatMap((attempt): Run | [] => {
    const since = attempt.state === 'GONE' ? undefined : runningSince(attempt);
    return since === undefined ? [] : { attemptId: attempt.id, since, zoneCount: attempt.nodes.zoneCount };
  });
  if (!cluster.meter && running.length === 0) return;
  const ended = endedRuns(cluster.meter?.running, running);
  cluster.meter = { ...timeOf(ended, now, cluster.meter), running };
}

export const endedRuns = (before: Run[] = [], after: Run[] = []): Run[] =>
  before.filter((run) => !after.some(({ attemptId }) => attemptId === run.attemptId));

function timeOf(runs: Run[], now: number, { clusterMs, zoneMs } = { clusterMs: 0, zoneMs: 0 }) {
  for (const { since, zoneCount } of runs) {
    clusterMs += Math.max(0, now - since);
    zoneMs += Math.max(0, now - since) * zoneCount;
  }
  return { clusterMs, zoneMs };
}

/** Undefined if the price is unknown. `zoneMs` counts the time once for each zone that had nodes. */
export function dollarsFor(plan: AttemptPlan, clusterMs: number, zoneMs: number): number | undefined {
  const { clusterHour, zoneHour } = plan.price ?? priceOf(plan.pools);
  return zoneHour === undefined ? undefined : (clusterMs * clusterHour + zoneMs * zoneHour) / HOUR;
}

export const rounded = (amount: number): number => Math.round(amount * 1e8) / 1e8;

export function hourlyCostOf(plan: AttemptPlan, location = plan.locations[0] ?? ''): Cost {
  const hourly = dollarsFor(plan, HOUR, HOUR * nodesIn(plan, location).zoneCount);
  return { currency: CURRENCY, hourly: hourly && rounded(hourly) };
}

export function costOf({ plan, chosen, meter }: ClusterRecord, now: number): Cost {
  const { clusterMs, zoneMs } = timeOf(meter?.running ?? [], now, meter);
  // A cluster that never existed cost nothing, whatever its price.
  const total = meter ? dollarsFor(plan, clusterMs, zoneMs) : 0;
  return { ...hourlyCostOf(plan, chosen?.location), total: total && rounded(total) };
}
