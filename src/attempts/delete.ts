// The second half of an attempt's life: deleting its cluster, for as long as it takes GKE to confirm it gone.

import { endOperation, moveAttempt, noteCluster, openOperation } from '../clusters/transitions.ts';
import {
  blockerOf,
  failureOfCall,
  failureOfOperation,
  isBusy,
  isTransient,
  isUnknownLocation,
} from '../gke/failures.ts';
import { belongsTo } from '../gke/naming.ts';
import { type GkeCluster, GkeError, GRPC } from '../gke/transport.ts';
import { SECOND } from '../model/duration.ts';
import type { Failure } from '../model/failure.ts';
import type { AttemptRecord } from '../model/records.ts';
import { backoffMs } from '../runtime/backoff.ts';
import type { Next } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';

/** How long a create that got no answer is given to land. The sweep catches one that takes longer. */
const LANDING_MS = 30 * SECOND;
const DELETING = 'deleting';
const BUSY_STATUSES = ['PROVISIONING', 'STOPPING'];

/** Waiting out a blocker and then deleting is the usual course. Further rounds mean that something is wrong. */
const PROMPT_ROUNDS = 2;
const ROUND_BACKOFF = { initialMs: 2 * SECOND, maxMs: 30 * SECOND };

export const isOnItsWayOut = ({ state, stage = DELETING, trouble }: AttemptRecord): boolean =>
  state === 'DELETING' && stage === DELETING && !trouble;

export const deleteKey = (attemptId: string) => `delete ${attemptId}`;

export async function remove(term: Term, attempt: AttemptRecord, wake: () => void): Promise<Next> {
  const sighting = term.watcher.sighting(deleteKey(attempt.id));
  if (sighting?.state === 'running') {
    await term.changeAttempt(attempt, (stored) =>
      Object.assign(stored, { trouble: sighting.trouble ?? stored.trouble }),
    );
    return 'rest';
  }
  term.watcher.forget(deleteKey(attempt.id));
  const ownDelete = sighting?.state === 'ended' && attempt.stage === DELETING ? sighting.operation : undefined;
  const error = ownDelete && failureOfOperation(ownDelete);
  if (error) return noteFailure(term, attempt, error, { isFinal: false });
  if (attempt.deletes && term.clock.now() < attempt.deletes.nextAt) return { at: attempt.deletes.nextAt };

  try {
    return await lookThenDelete(term, attempt, wake);
  } catch (thrown) {
    if (!(thrown instanceof GkeError) || isTransient(thrown)) throw thrown;
    // A create that was never seen to land can't have landed in a location that doesn't exist.
    if (attempt.unansweredAt !== undefined && isUnknownLocation(thrown)) return confirmGone(term, attempt);
    return noteFailure(term, attempt, failureOfCall(thrown), { isFinal: thrown.code === GRPC.PERMISSION_DENIED });
  }
}

async function lookThenDelete(term: Term, attempt: AttemptRecord, wake: () => void): Promise<Next> {
  const cluster = await term.gke.findCluster('delete', attempt);
  if (!cluster || !belongsTo(cluster, attempt)) return confirmGone(term, attempt);

  const { gkeOperation, busyStatus, stage } = await askToDelete(term, attempt, cluster);
  const count = (attempt.deletes?.count ?? 0) + 1;
  const pauseMs = count > PROMPT_ROUNDS ? backoffMs(ROUND_BACKOFF, count - PROMPT_ROUNDS, term.random) : 0;
  const deletes = { count, nextAt: term.clock.now() + pauseMs };
  await term.changeAttempt(attempt, (stored) => Object.assign(stored, { stage, deletes, unansweredAt: undefined }));
  // With nothing to follow, all that is left is to look again.
  if (gkeOperation === undefined) return 'back off';
  const target = {
    location: attempt.location,
    gkeOperation,
    cluster: { gkeName: attempt.gkeName, busyStatus, lane: 'delete' },
  } as const;
  term.watcher.watch(deleteKey(attempt.id), target, wake);
  return 'rest';
}

/** Gives the operation to wait for: our delete, or the one that is in its way. */
async function askToDelete({ gke }: Term, attempt: AttemptRecord, { status }: GkeCluster) {
  try {
    const { name } = await gke.deleteCluster(attempt);
    return { gkeOperation: name || undefined, busyStatus: 'STOPPING', stage: DELETING };
  } catch (error) {
    if (!(error instanceof GkeError) || !(isBusy(error) || error.code === GRPC.NOT_FOUND)) throw error;
    const gkeOperation = isBusy(error) ? blockerOf(error) : undefined;
    const busyStatus = BUSY_STATUSES.find((busy) => busy === status) ?? 'RECONCILING';
    const isOnItsWay = status === 'STOPPING' || !isBusy(error);
    return {
      gkeOperation,
      busyStatus,
      stage: isOnItsWay ? DELETING : `the cluster is busy with ${gkeOperation ?? 'another operation'}`,
    };
  }
}

async function confirmGone(term: Term, attempt: AttemptRecord): Promise<Next> {
  const safeAt = (attempt.unansweredAt ?? 0) + LANDING_MS;
  const isSafe = term.clock.now() >= safeAt;
  await term.changeAttempt(attempt, (stored, draft) => {
    if (stored.state !== 'DELETING') return;
    if (isSafe) moveAttempt(draft, stored, 'GONE', 'GKE confirms that it is gone');
    else stored.stage = 'a create that got no answer may yet land';
  });
  return isSafe ? 'rest' : { at: safeAt };
}

/** The deleting goes on regardless. A caller is told at once only of a refusal that trying again won't change. */
async function noteFailure(
  term: Term,
  attempt: AttemptRecord,
  error: Failure,
  { isFinal }: { isFinal: boolean },
): Promise<Next> {
  await term.changeAttempt(attempt, (stored, draft) => {
    if (stored.trouble?.message !== error.message) {
      noteCluster(
        draft,
        'DELETE_FAILED',
        `${stored.gkeName} in ${stored.location}: ${error.message} Slipway keeps trying.`,
      );
    }
    stored.trouble = error.gke;
    const deletion = openOperation(draft, 'DELETE_CLUSTER');
    if (deletion && isFinal) endOperation(draft, deletion, error);
  });
  return 'back off';
}
