// Deletes an unwanted attempt's cluster, for as long as it takes GKE to confirm it gone.
import { noteCluster } from '../clusters/draft.ts';
import { changeAttempt } from '../clusters/settle.ts';
import type { Uses } from '../dependencies.ts';
import { blockerOf, failureOfCall, isBusy, isTransient, isUnknownLocation, verdictOn } from '../gke/failures.ts';
import { belongsTo } from '../gke/naming.ts';
import { type GkeCluster, GkeError, GRPC } from '../gke/transport.ts';
import { SECOND } from '../model/duration.ts';
import type { Failure } from '../model/failure.ts';
import { type AttemptRecord, type Obstacle, openOperation } from '../model/records.ts';
import { endOperation, failed } from '../operations/transitions.ts';
import { backoffMs } from '../runtime/backoff.ts';
import type { Next } from '../runtime/steps.ts';
import type { AttemptRun } from './step.ts';
import { moveAttempt, nameOf, noteAccepted, noteIdentity, noteLateFailure } from './transitions.ts';

export type DeleteUses = Uses<'store' | 'gke' | 'waiter' | 'clock' | 'random'>;

/** How long a create that got no answer is given to land. The sweep catches one that takes longer. */
const LANDING_MS = 30 * SECOND;
const BUSY_STATUSES = ['PROVISIONING', 'STOPPING'];

/** Waiting out a blocker and then deleting is the usual course. Further rounds mean that something is wrong. */
const PROMPT_ROUNDS = 2;
const ROUND_BACKOFF = { initialMs: 2 * SECOND, maxMs: 30 * SECOND };

export async function deleteAttempt(uses: DeleteUses, run: AttemptRun): Promise<Next> {
  const { store, waiter, clock } = uses;
  const { attempt, waitKey } = run;
  const { obstacle, deletes } = attempt;
  const status = waiter.statusOf(waitKey);
  if (status?.state === 'running') {
    const { lastError } = status;
    // GKE's reason for failing an earlier delete stands until the cluster goes, but a poll's error doesn't.
    const hasRecovered = attempt.lastError && deletes?.count === 1;
    if (lastError || hasRecovered)
      await changeAttempt(store, attempt, (stored) => Object.assign(stored, { lastError }));
    return 'rest';
  }
  waiter.forget(waitKey);
  const error = status?.state === 'ended' ? status.error : undefined;
  if (error && !obstacle) return noteFailure(uses, attempt, error, { isFinal: false });
  if (error && obstacle?.kind === 'busy' && obstacle.gkeOperation === attempt.gkeOperation) {
    await changeAttempt(store, attempt, (stored, draft) => noteLateFailure(draft, stored, error));
  }
  if (deletes && clock.now() < deletes.nextAt) return { at: deletes.nextAt };

  try {
    return await lookThenDelete(uses, run);
  } catch (thrown) {
    if (!(thrown instanceof GkeError) || isTransient(thrown)) throw thrown;
    // A create that was never seen to land can't have landed in a location that doesn't exist.
    if (attempt.unansweredAt !== undefined && isUnknownLocation(thrown)) return confirmGone(uses, attempt);
    return noteFailure(uses, attempt, failureOfCall(thrown), { isFinal: thrown.code === GRPC.PERMISSION_DENIED });
  }
}

async function lookThenDelete(uses: DeleteUses, run: AttemptRun): Promise<Next> {
  const { attempt } = run;
  const cluster = await uses.gke.findCluster(run.turn('delete'), attempt);
  if (!cluster || !belongsTo(cluster, attempt)) return confirmGone(uses, attempt);

  // Before the delete: after it, a crash would leave nothing to read this from.
  if (attempt.gkeCreatedAt === undefined || attempt.gkeId !== cluster.id)
    await changeAttempt(uses.store, attempt, (stored) => noteIdentity(stored, cluster));

  const { gkeOperation, busyStatus, obstacle } = await askToDelete(uses, run, cluster);
  const count = (attempt.deletes?.count ?? 0) + 1;
  const pauseMs = count > PROMPT_ROUNDS ? backoffMs(ROUND_BACKOFF, count - PROMPT_ROUNDS, uses.random) : 0;
  const verdict = verdictOn(cluster);
  // Only its create can have broken a cluster that no delete has touched.
  const isUntouched = count === 1 || attempt.obstacle !== undefined;
  await changeAttempt(uses.store, attempt, (stored, draft) => {
    noteAccepted(draft, stored, cluster);
    if (isUntouched && verdict.state === 'broken' && cluster.status !== 'STOPPING')
      noteLateFailure(draft, stored, verdict.error);
    Object.assign(stored, {
      obstacle,
      stagesLeft: ['DELETE'],
      deletes: { count, nextAt: draft.change.now + pauseMs },
      unansweredAt: undefined,
    });
  });
  // With nothing to follow, all that is left is to look again.
  if (gkeOperation === undefined) return 'back off';
  run.follow(gkeOperation, { busyStatus, lane: 'delete' });
  return 'rest';
}

/** Gives the operation to wait for: our delete, or the one that is in its way. */
async function askToDelete(
  { gke }: Uses<'gke'>,
  { attempt, turn }: AttemptRun,
  { status }: GkeCluster,
): Promise<{ gkeOperation: string | undefined; busyStatus: string; obstacle?: Obstacle }> {
  try {
    const { name } = await gke.deleteCluster(turn('delete'), attempt);
    return { gkeOperation: name || undefined, busyStatus: 'STOPPING' };
  } catch (error) {
    if (!(error instanceof GkeError) || !(isBusy(error) || error.code === GRPC.NOT_FOUND)) throw error;
    const gkeOperation = isBusy(error) ? blockerOf(error) : undefined;
    const busyStatus = BUSY_STATUSES.find((busy) => busy === status) ?? 'RECONCILING';
    const isOnItsWay = status === 'STOPPING' || !isBusy(error);
    return { gkeOperation, busyStatus, obstacle: isOnItsWay ? undefined : { kind: 'busy', gkeOperation } };
  }
}

async function confirmGone({ store, clock }: Uses<'store' | 'clock'>, attempt: AttemptRecord): Promise<Next> {
  const safeAt = (attempt.unansweredAt ?? 0) + LANDING_MS;
  const isSafe = clock.now() >= safeAt;
  await changeAttempt(store, attempt, (stored, draft) => {
    if (stored.state !== 'DELETING') return;
    if (isSafe) moveAttempt(draft, stored, 'GONE', 'GKE confirms that it is gone');
    else stored.obstacle = { kind: 'unanswered create' };
  });
  return isSafe ? 'rest' : { at: safeAt };
}

/** The deleting goes on regardless. A caller is told at once only of a refusal that trying again won't change. */
async function noteFailure(
  { store }: Uses<'store'>,
  attempt: AttemptRecord,
  error: Failure,
  { isFinal }: { isFinal: boolean },
): Promise<Next> {
  await changeAttempt(store, attempt, (stored, draft) => {
    if (stored.state !== 'DELETING') return;
    if (stored.lastError?.message !== error.message) {
      noteCluster(draft, 'DELETE_FAILED', `${nameOf(stored)}: ${error.message} Slipway keeps trying.`);
    }
    stored.lastError = error.gke;
    const deletion = openOperation(draft, 'DELETE_CLUSTER');
    if (deletion && isFinal) endOperation(draft, deletion, failed(error));
  });
  return 'back off';
}
