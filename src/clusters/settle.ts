// The rules that follow from a cluster's stored state and the time. `editCluster` runs them around every change to it,
// whoever makes it, so that an operation's end and its cluster's new state are always one transaction.
import { mostTellingFailure, nextAttemptAt, wantsAttempt } from '../attempts/fallback.ts';
import { discardAttempt } from '../attempts/transitions.ts';
import { keepMeter } from '../cost/meter.ts';
import { failure } from '../model/failure.ts';
import {
  type AttemptRecord,
  hasDeletionStarted,
  isOpen,
  isUnderWay,
  type OperationRecord,
  openOperation,
} from '../model/records.ts';
import { describe, timeoutOf } from '../operations/describe.ts';
import { type Draft, endOperation, failed, succeeded } from '../operations/transitions.ts';
import { timesOutAt } from '../operations/waiter.ts';
import type { Store } from '../store/store.ts';
import type { ClusterDraft } from './draft.ts';
import { endOfLife } from './expiry.ts';
import { choose, completeCreate, declareWinner, failCreate, finishOperation } from './outcomes.ts';
import { deletionFailure, markDeleted, startDeletion } from './transitions.ts';

type Edit<Result> = (draft: ClusterDraft) => Result | Promise<Result>;

/** Undefined if there is no such cluster. Deadlines come first, so nothing succeeds after its own. */
export async function editCluster<Result>(
  { change, origin }: Draft,
  id: string,
  edit: Edit<Result>,
): Promise<Result | undefined> {
  const family = await change.family(id);
  if (!family) return undefined;
  const { cluster, operations } = family;
  const draft = { ...family, change };
  const mayHaveTasks = cluster.state === 'READY' || cluster.state === 'FAILED';

  for (const operation of operations) {
    const isLate = isOpen(operation) && change.now >= timesOutAt(operation);
    if (isLate) finishOperation(draft, operation, failed(timeoutOf(operation, change.now)));
  }
  const result = await edit({ ...draft, origin });
  settle(draft);
  if (mayHaveTasks && hasDeletionStarted(cluster)) {
    const tasks = (await change.openTasks(id)).filter(isOpen);
    for (const task of tasks) endOperation({ change, origin }, task, failed(deletionFailure(cluster)));
  }
  return result;
}

export const changeCluster = <Result>(store: Store, id: string, edit: Edit<Result>) =>
  store.change((change) => editCluster({ change }, id, edit));

/** Edits the attempt as it is stored now, which may not be as the step read it. */
export const changeAttempt = <Result>(
  store: Store,
  { id, clusterId }: AttemptRecord,
  edit: (attempt: AttemptRecord, draft: ClusterDraft) => Result,
) =>
  changeCluster(store, clusterId, (draft) => {
    const attempt = draft.attempts.find((candidate) => candidate.id === id);
    return attempt && edit(attempt, draft);
  });

export function settle(draft: ClusterDraft): void {
  const { cluster, attempts } = draft;
  const create = openOperation(draft, 'CREATE_CLUSTER');
  if (create) settleCreate(draft, create);
  if (cluster.expiresAt !== undefined) cluster.expiresAt = Math.min(cluster.expiresAt, endOfLife(cluster));

  const chosen = attempts.find(({ id }) => id === cluster.chosen?.attemptId);
  if (chosen) choose(draft, chosen);
  if (chosen?.state === 'GONE') {
    const wasCreating = cluster.state === 'PROVISIONING';
    startDeletion(draft, 'VANISHED');
    if (wasCreating) Object.assign(cluster, { error: deletionFailure(cluster), failedAt: draft.change.now });
  }
  for (const attempt of attempts) {
    const isSurplus = attempt !== chosen && (attempt.state === 'BROKEN' || attempt.state === 'LIVE');
    if (isSurplus) discardAttempt(draft, attempt, failure('CANCELLED', 'Another attempt was chosen.'));
  }
  keepMeter(draft, draft.change.now);
  if (cluster.state === 'DELETING' && attempts.every(({ state }) => state === 'GONE')) markDeleted(draft);

  const deletion = openOperation(draft, 'DELETE_CLUSTER');
  if (deletion && cluster.state === 'DELETED') {
    const abandoned = failed(failure('CANCELLED', 'The cluster was abandoned, and may remain in GKE.'));
    endOperation(draft, deletion, cluster.deleteReason === 'ABANDONED' ? abandoned : succeeded('The cluster is gone'));
  }
  for (const operation of draft.operations.filter(isOpen)) describe(draft, operation);
}

function settleCreate(draft: ClusterDraft, create: OperationRecord) {
  const { cluster, attempts } = draft;
  const usable = attempts.find(({ state }) => state === 'LIVE');
  if (usable && !cluster.chosen) {
    declareWinner(draft, usable);
    create.lastError = undefined;
    if (!create.work) completeCreate(draft, create);
  } else if (!cluster.chosen && !attempts.some(isUnderWay) && nextAttemptAt(draft) === undefined) {
    failCreate(draft, create, mostTellingFailure(draft) ?? failure('INTERNAL', 'No attempt could be made.'));
  }
  if (!wantsAttempt(draft, draft.change.now)) create.heldBy = undefined;
}
