// The last stage of teardown. It is one step for a whole project, so that clusters which end together share their lists.
import { GoogleError } from '../compute/rest.ts';
import type { Uses } from '../dependencies.ts';
import { MINUTE, SECOND } from '../model/duration.ts';
import type { SearchRecord } from '../model/leftover.ts';
import { backoffMs } from '../runtime/backoff.ts';
import { sleep } from '../runtime/clock.ts';
import type { Step } from '../runtime/steps.ts';
import { markGone, openInventory } from './inventory.ts';
import { listProject } from './listing.ts';
import { createNotices } from './notices.ts';
import { type RoundUses, runRound } from './round.ts';

/** How long the first cluster to end waits for others. It also keeps the lists well within Compute's quota. */
const GATHER_MS = 3 * SECOND;
const RETRY_BACKOFF = { initialMs: 2 * SECOND, maxMs: 5 * MINUTE };
const SWEEPS_BETWEEN_RECHECKS = 10;

export function createLeftoverSearch(
  uses: Uses<'project' | 'settings' | 'store' | 'gke' | 'compute' | 'waiter' | 'clock' | 'random' | 'log'>,
): Step {
  const { project, store, compute, clock, random } = uses;
  const notices = createNotices(uses);
  let unfinishedRounds = 0;
  let retryAt = 0;
  let recheckAt = 0;

  return async (_project, signal) => {
    const waiting = await store.searches(project);
    if (!compute || uses.settings.leftovers === 'off') {
      for (const search of waiting) await callOff(uses, search);
      return 'rest';
    }
    const roundUses = { ...uses, compute, notices };
    if (clock.now() >= recheckAt) {
      recheckAt = clock.now() + SWEEPS_BETWEEN_RECHECKS * uses.settings.sweepIntervalMs;
      await recheck(roundUses);
    }
    if (waiting.length === 0) return { at: recheckAt };
    const hasNew = waiting.some(({ deadline }) => deadline === undefined);
    if (!hasNew && clock.now() < retryAt) return { at: retryAt };

    if (hasNew) await sleep(clock, GATHER_MS, signal);
    const isFinished = await runRound(roundUses, await store.searches(project), signal);
    unfinishedRounds = isFinished ? 0 : unfinishedRounds + 1;
    retryAt = isFinished ? 0 : clock.now() + backoffMs(RETRY_BACKOFF, unfinishedRounds, random);
    return { at: isFinished ? recheckAt : retryAt };
  };
}

/** The settings may have changed since the search began to delete. */
async function callOff({ store }: Uses<'store'>, search: SearchRecord) {
  const inventory = openInventory(search, await store.leftoversOfCluster(search.clusterId));
  for (const leftover of inventory.inState('DELETING'))
    inventory.put({ ...leftover, state: 'FOUND', message: 'It is left, because the search was turned off.' });
  await store.change((change) => {
    inventory.write(change);
    change.endSearch(search.id);
  });
}

/** Notices what its owners have deleted since it was reported. It deletes nothing. */
async function recheck({ project, store, compute, clock, log }: RoundUses) {
  const reported = await store.reportedLeftovers(project);
  if (reported.length === 0) return;
  try {
    const { lacks } = await listProject(compute);
    const gone = reported.filter(lacks).map((leftover) => markGone(leftover, clock.now(), 'Someone else deleted it.'));
    if (gone.length > 0) await store.change((change) => change.putLeftovers(gone));
  } catch (error) {
    if (!(error instanceof GoogleError)) throw error;
    log.debug({ cause: error.message }, 'Cannot check on the leftovers that were reported');
  }
}
