import { addCluster } from '../clusters/new-cluster.ts';
import { doomCluster } from '../clusters/transitions.ts';
import { type ClusterRecord, isFromPool } from '../model/records.ts';
import type { Steps } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';
import { type Pool, troubleOf } from './pools.ts';

/** Keeps each warm pool of the project at its size. Members leave by a claim, or by expiry at the pool's `maxAge`. */
export function createRefillSteps(term: Term): Steps {
  const { project, store, clock } = term;
  const pools = [...term.pools.values()].filter(({ member }) => member.project === project);

  /** Gives the time to look again, if the pool is backing off. */
  async function refill(pool: Pool, members: ClusterRecord[]): Promise<number | undefined> {
    let missing = pool.size - members.length;
    if (missing <= 0) return undefined;
    const trouble = await troubleOf(store, pool);
    if (trouble && clock.now() < trouble.retryAt) return trouble.retryAt;
    // A failing pool tries one cluster at a time.
    if (trouble) missing = members.some(({ state }) => state === 'PROVISIONING') ? 0 : 1;
    for (; missing > 0; missing--) await term.change((change) => addCluster(change, term.newId, pool.member, {}));
    return undefined;
  }

  return term.createSteps(async () => {
    const members = (await store.poolMembers()).filter((member) => member.project === project);
    const readyFirst = members.sort((a, b) => Number(b.state === 'READY') - Number(a.state === 'READY'));
    const wanted = new Map(
      pools.map((pool) => [pool, readyFirst.filter((member) => isFromPool(member, pool)).slice(0, pool.size)]),
    );
    const kept = new Set([...wanted.values()].flat());
    for (const { id } of members.filter((member) => !kept.has(member))) {
      await term.changeCluster(id, (draft) => doomCluster(draft, 'RETIRED'));
    }

    let at = Number.POSITIVE_INFINITY;
    for (const [pool, itsMembers] of wanted) at = Math.min(at, (await refill(pool, itsMembers)) ?? at);
    return { at };
  });
}
