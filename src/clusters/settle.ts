// The rules that follow from a cluster's stored state and the time. They run around every change to it, whoever makes
// it, so that an operation's end and its cluster's new state are always one transaction.

import { lastFailure, nextAttemptAt, wantsAttempt } from '../attempts/fallback.ts';
import { failure } from '../model/failure.ts';
import { type ClusterFamily, isOpen, type OperationRecord } from '../model/records.ts';
import { describe, timeoutOf } from '../operations/describe.ts';
import type { Change } from '../store/change.ts';
import { choose, declareWinner, finishOperation } from './outcomes.ts';
import {
  type Draft,
  discardAttempt,
  doomCluster,
  endOperation,
  isContender,
  noteCluster,
  type Origin,
  openOperation,
} from './transitions.ts';

/**
 * A create that has spent half its time queued gives up. Otherwise overload would start every create just before its
 * deadline, and none would succeed.
 */
export const givesUpAt = ({ state, createdAt, deadline }: OperationRecord): number =>
  state === 'QUEUED' ? Math.ceil((createdAt + deadline) / 2) : deadline;

/** Undefined if there is no such cluster. Deadlines come first, so nothing succeeds after its own. */
export async function editCluster<Result>(
  change: Change,
  clusterId: string,
  edit: (draft: Draft) => Result | Promise<Result>,
  origin?: Origin,
): Promise<Result | undefined> {
  const family = await change.family(clusterId);
  if (!family) return undefined;
  enforceDeadlines({ ...family, change });
  const result = await edit({ ...family, change, origin });
  settle({ ...family, change });
  return result;
}

function enforceDeadlines(draft: Draft) {
  const { now } = draft.change;
  for (const operation of draft.operations) {
    if (isOpen(operation) && now >= givesUpAt(operation)) finishOperation(draft, operation, timeoutOf(operation, now));
  }
}

export function settle(draft: Draft): void {
  const create = openOperation(draft, 'CREATE_CLUSTER');
  if (create) settleCreate(draft, create);

  const { cluster, attempts } = draft;
  const chosen = attempts.find(({ id }) => id === cluster.chosen?.attemptId);
  if (chosen) choose(draft, chosen);
  if (chosen?.state === 'GONE') {
    const error = failure('NOT_FOUND', 'The cluster vanished: something else deleted it from GKE.');
    if (openOperation(draft, 'CREATE_CLUSTER')) Object.assign(cluster, { error, failedAt: draft.change.now });
    doomCluster(draft, 'VANISHED', error);
  }
  for (const attempt of attempts) {
    const isSurplus = attempt !== chosen && (attempt.state === 'BROKEN' || attempt.state === 'LIVE');
    if (isSurplus) discardAttempt(draft, attempt, failure('CANCELLED', 'Another attempt was chosen.'));
  }
  if (cluster.state === 'DELETING' && attempts.every(({ state }) => state === 'GONE')) markDeleted(draft);

  const deletion = openOperation(draft, 'DELETE_CLUSTER');
  if (deletion && cluster.state === 'DELETED') endOperation(draft, deletion, 'The cluster is gone');
  for (const operation of draft.operations.filter(isOpen)) describe(draft, operation);
}

function settleCreate(draft: Draft, create: OperationRecord) {
  const { cluster, attempts } = draft;
  const usable = attempts.find(({ state }) => state === 'LIVE');
  if (usable && !cluster.chosen) {
    declareWinner(draft, usable);
    create.trouble = undefined;
    if (!create.work) finishOperation(draft, create, 'ready');
  } else if (!cluster.chosen && isHopeless(draft)) {
    finishOperation(draft, create, lastFailure(draft) ?? failure('INTERNAL', 'No attempt could be made.'));
  }
  if (!wantsAttempt(draft, draft.change.now)) create.heldBy = undefined;
}

const isHopeless = (family: ClusterFamily) => !family.attempts.some(isContender) && nextAttemptAt(family) === undefined;

function markDeleted(draft: Draft) {
  Object.assign(draft.cluster, { state: 'DELETED', deletedAt: draft.change.now });
  noteCluster(draft, 'CLUSTER_DELETED', 'Nothing of this cluster is left in GKE');
}
