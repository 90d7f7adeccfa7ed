// Keeps each warm pool at its size. Members leave by a claim, or by expiry at the pool's `maxAge`.
import { addCluster } from '../clusters/new-cluster.ts';
import { changeCluster, editCluster } from '../clusters/settle.ts';
import { startDeletion } from '../clusters/transitions.ts';
import type { Uses } from '../dependencies.ts';
import { type ClusterRecord, isFromPool } from '../model/records.ts';
import type { Next } from '../runtime/steps.ts';
import { backoffOf, type Pool } from './pools.ts';

export const retire = ({ store }: Uses<'store'>, id: string) =>
  changeCluster(store, id, (draft) => startDeletion(draft, 'RETIRED'));

export async function refillPools(uses: Uses<'project' | 'pools' | 'store' | 'newId' | 'clock'>): Promise<Next> {
  const { project, store } = uses;
  const pools = [...uses.pools.values()].filter(({ member }) => member.project === project);
  const members = (await store.poolMembers()).filter((member) => member.project === project);
  const readyFirst = members.sort((a, b) => Number(b.state === 'READY') - Number(a.state === 'READY'));
  const wanted = new Map(
    pools.map((pool) => [pool, readyFirst.filter((member) => isFromPool(member, pool)).slice(0, pool.size)]),
  );
  const kept = new Set([...wanted.values()].flat());
  for (const { id } of members.filter((member) => !kept.has(member))) await retire(uses, id);

  let at = Number.POSITIVE_INFINITY;
  for (const [pool, itsMembers] of wanted) at = Math.min(at, (await refill(uses, pool, itsMembers)) ?? at);
  return Number.isFinite(at) ? { at } : 'rest';
}

/** Gives the time to look again, if the pool is backing off. */
async function refill(
  { store, newId, clock }: Uses<'store' | 'newId' | 'clock'>,
  pool: Pool,
  members: ClusterRecord[],
) {
  let missing = pool.size - members.length;
  if (missing <= 0) return undefined;
  const backoff = await backoffOf(store, pool);
  if (backoff && clock.now() < backoff.retryAt) return backoff.retryAt;
  // A failing pool tries one cluster at a time.
  if (backoff) missing = members.some(({ state }) => state === 'PROVISIONING') ? 0 : 1;
  const ownership = { owner: 'pool', pool: { name: pool.name, digest: pool.digest } } as const;
  for (; missing > 0; missing--) await store.change((change) => addCluster({ change }, newId, pool.member, ownership));
  return undefined;
}

/** After a rewind, any member may have been handed out in a commit that was lost. */
export const retireAllMembers = ({ store }: Uses<'store'>): Promise<void> =>
  store.change(async (change) => {
    const message = 'The database has lost its last commits, as in a failover. Every warm cluster is replaced.';
    change.emit({ type: 'DATABASE_REWOUND', message });
    for (const { id } of await store.poolMembers())
      await editCluster({ change }, id, (draft) => startDeletion(draft, 'RETIRED'));
  });
