// Warm pools as the settings describe them, and what the stored clusters say of their health.

import { withDefaults } from '../clusters/defaults.ts';
import { type CreatePlan, nodeAccountsOf, planCreate, SHAPE_FIELDS } from '../clusters/plan.ts';
import { poolsOf } from '../gke/shape.ts';
import type { CreateRequest } from '../model/create-request.ts';
import { MINUTE, SECOND } from '../model/duration.ts';
import type { Failure } from '../model/failure.ts';
import { digestOf } from '../model/json.ts';
import { isFromPool } from '../model/records.ts';
import { invalid, Refusal, within } from '../model/refusal.ts';
import type { PoolSettings, Settings } from '../model/settings.ts';
import { spellingHint } from '../model/spelling.ts';
import { backoffMs } from '../runtime/backoff.ts';
import type { Store } from '../store/store.ts';

export interface Pool extends PoolSettings {
  name: string;
  digest: string;
  /** How one of its clusters is made. */
  member: CreatePlan;
}

const REFILL_BACKOFF = { initialMs: 10 * SECOND, maxMs: 10 * MINUTE };
const FAILURES_COUNTED = 10;

export async function planPools(settings: Settings): Promise<Map<string, Pool>> {
  const pools = new Map<string, Pool>();
  for (const [name, pool] of settings.warmPools) {
    const cluster = withDefaults(settings.defaults, pool.cluster);
    const made = await planCreate(settings, cluster).catch(within(`warmPools.${name}.cluster`));
    const { locations, nodeServiceAccount } = made.plan;
    // Stored on each member, so a change to what goes into it replaces every pool's clusters.
    const digest = digestOf([made.project, made.shape, locations, nodeServiceAccount, made.labels, made.work]);
    const plan = { ...made.plan, keepOnFailure: false };
    const member = { ...made, plan, pool: { name, digest }, ttlMs: pool.maxAgeMs, syncPeriodMs: 0 };
    pools.set(name, { ...pool, cluster, name, digest, member });
  }
  return pools;
}

export const mayClaim = ({ teams }: Pool, team: string): boolean => teams.length === 0 || teams.includes(team);

/** The plan of a create that claims a warm cluster, or else makes one just like it. */
export async function planClaim(settings: Settings, pools: Map<string, Pool>, request: CreateRequest, team: string) {
  const { warmPool: name = '', ...own } = request;
  const pool = pools.get(name);
  if (!pool) throw invalid('warmPool', `is not a configured pool.${spellingHint(name, [...pools.keys()])}`);
  if (!mayClaim(pool, team))
    throw new Refusal('PERMISSION_DENIED', `Team ${team} may not claim from the warm pool ${name}.`);
  const shaping = [...SHAPE_FIELDS, 'defaultPool', 'project', 'locations'].find((field) => field in own);
  if (shaping) throw invalid(shaping, "can't be set with warmPool: the pool's settings shape the cluster.");

  const { member } = pool;
  const allowed = nodeAccountsOf(settings, team);
  const { shape } = member;
  const { nodeServiceAccount = 'default' } = member.plan;
  const accounts = shape.autopilot
    ? [nodeServiceAccount]
    : poolsOf(shape).map((each) => each.serviceAccount ?? nodeServiceAccount);
  if (allowed.length > 0 && !accounts.every((account) => allowed.includes(account))) {
    throw new Refusal(
      'PERMISSION_DENIED',
      `The nodes of the warm pool ${name} use an account that team ${team} may not.`,
    );
  }

  const inherited = { ...pool.cluster, project: member.project, manifests: undefined, waitFor: undefined };
  const planned = await planCreate(settings, withDefaults(inherited, own), team);
  const ofPool = member.work && { objects: member.work.objects, waitFor: member.work.waitFor };
  const ownWork = planned.work ?? (member.work && { ...member.work, objects: [], waitFor: [] });
  return { ...planned, pool: member.pool, work: ownWork && { ...ownWork, ofPool } } satisfies CreatePlan;
}

/** Set while the pool's latest creates have failed. It comes from stored clusters, so any replica can tell. */
export async function backoffOf(store: Store, pool: Pool): Promise<{ error: Failure; retryAt: number } | undefined> {
  const latestFirst = (await store.latestOfPool(pool.name, pool.size + FAILURES_COUNTED))
    .filter((cluster) => isFromPool(cluster, pool) && (cluster.readyAt ?? cluster.failedAt))
    .sort((a, b) => (b.readyAt ?? b.failedAt ?? 0) - (a.readyAt ?? a.failedAt ?? 0));
  const [latest] = latestFirst;
  if (!latest?.error || latest.failedAt === undefined) return undefined;
  const lastSuccess = latestFirst.findIndex(({ error }) => !error);
  const failures = lastSuccess === -1 ? latestFirst.length : lastSuccess;
  return { error: latest.error, retryAt: latest.failedAt + backoffMs(REFILL_BACKOFF, failures, () => 1) };
}
