// The single moves of operations, attempts and clusters. Each edits a draft and writes its own event.
import type { DeleteReason } from '../model/cluster.ts';
import type { EventType } from '../model/event.ts';
import { type Failure, failure } from '../model/failure.ts';
import type { OperationKind } from '../model/operation.ts';
import { type AttemptRecord, type ClusterFamily, isDoomed, isOpen, type OperationRecord } from '../model/records.ts';
import type { Change, NewEvent } from '../store/change.ts';

/** Who asked for a change, if anyone did. */
export type Origin = Pick<NewEvent, 'actor' | 'requestId'>;

export interface Draft extends ClusterFamily {
  change: Change;
  origin?: Origin | undefined;
}

export const openOperation = ({ operations }: ClusterFamily, kind: OperationKind) =>
  operations.find((operation) => operation.kind === kind && isOpen(operation));

export const isContender = ({ state }: AttemptRecord): boolean => state === 'SENDING' || state === 'CREATING';

export function noteCluster(draft: Draft, type: EventType, message: string, more: Partial<NewEvent> = {}): void {
  const { id: clusterId, project, team } = draft.cluster;
  const operation = openOperation(draft, 'CREATE_CLUSTER') ?? openOperation(draft, 'DELETE_CLUSTER');
  const about = { clusterId, project, team, operationId: operation?.id, requestId: operation?.requestId };
  draft.change.emit({ type, message, ...about, ...draft.origin, ...more });
}

function noteOperation(change: Change, operation: OperationRecord, type: EventType, message: string, origin?: Origin) {
  const { id: operationId, clusterId, project, team, requestId } = operation;
  change.emit({ type, message, operationId, clusterId, project, team, requestId, ...origin });
}

type NewOperation = Pick<OperationRecord, 'id' | 'kind' | 'project' | 'message'> & Partial<OperationRecord>;

export function acceptOperation(change: Change, fields: NewOperation, timeoutMs: number, origin?: Origin) {
  const isQueued = fields.kind === 'CREATE_CLUSTER';
  const operation: OperationRecord = {
    state: isQueued ? 'QUEUED' : 'RUNNING',
    createdBy: origin?.actor ?? 'slipway',
    requestId: origin?.requestId,
    createdAt: change.now,
    startedAt: isQueued ? undefined : change.now,
    deadline: change.now + timeoutMs,
    attempts: [],
    objects: [],
    ...fields,
  };
  noteOperation(change, operation, 'OPERATION_ACCEPTED', `${operation.createdBy} asked for ${operation.kind}`, origin);
  return operation;
}

export function addOperation(draft: Draft, fields: Omit<NewOperation, 'project'>, timeoutMs: number): OperationRecord {
  const { id: clusterId, name: clusterName, project, team } = draft.cluster;
  const operation = acceptOperation(
    draft.change,
    { ...fields, clusterId, clusterName, project, team },
    timeoutMs,
    draft.origin,
  );
  draft.operations.push(operation);
  return operation;
}

const END_OF_CODE: Record<string, 'TIMED_OUT' | 'CANCELLED'> = { TIMEOUT: 'TIMED_OUT', CANCELLED: 'CANCELLED' };

/** Ends it in success, with these words, or in this failure. */
export function endOperation(
  { change, origin }: Pick<Draft, 'change' | 'origin'>,
  operation: OperationRecord,
  outcome: string | Failure,
): void {
  const end =
    typeof outcome === 'string'
      ? ({ state: 'SUCCEEDED', message: outcome, progress: 1 } as const)
      : ({ state: END_OF_CODE[outcome.code] ?? 'FAILED', message: outcome.message, error: outcome } as const);
  Object.assign(operation, end, { endedAt: change.now, heldBy: undefined, trouble: undefined });
  noteOperation(change, operation, `OPERATION_${end.state}`, end.message, origin);
}

export function moveAttempt(draft: Draft, attempt: AttemptRecord, state: AttemptRecord['state'], words: string): void {
  const types = {
    SENDING: 'ATTEMPT_STARTED',
    CREATING: 'ATTEMPT_CREATING',
    LIVE: 'ATTEMPT_LIVE',
    BROKEN: 'ATTEMPT_FAILED',
    DELETING: 'ATTEMPT_DELETING',
    GONE: 'ATTEMPT_GONE',
  } as const;
  Object.assign(attempt, { state, stage: undefined, trouble: undefined });
  if (state === 'DELETING') attempt.unwantedAt = draft.change.now;
  if (state === 'GONE') attempt.goneAt = draft.change.now;
  noteCluster(draft, types[state], `${attempt.gkeName} in ${attempt.location}: ${words}`, { attemptId: attempt.id });
}

/** Records how an attempt came out. The first outcome stands. */
export function concludeAttempt({ change }: Draft, attempt: AttemptRecord, error?: Failure): void {
  if (attempt.endedAt === undefined) Object.assign(attempt, { endedAt: change.now, error });
}

/** Only marks the attempt. Its own step does the deleting, so there is one way to clean up. */
export function discardAttempt(draft: Draft, attempt: AttemptRecord, reason: Failure): void {
  if (attempt.state === 'DELETING' || attempt.state === 'GONE') return;
  concludeAttempt(draft, attempt, reason);
  const isUnknownToGke = attempt.state === 'SENDING' && attempt.unansweredAt === undefined;
  if (isUnknownToGke) moveAttempt(draft, attempt, 'GONE', 'GKE never took it');
  else moveAttempt(draft, attempt, 'DELETING', 'no longer wanted');
}

export function copyAttempts({ attempts }: ClusterFamily, create: OperationRecord): void {
  create.attempts = attempts.map(({ location, gkeName, gkeOperation, cause, startedAt, endedAt, error }) => ({
    location,
    gkeName,
    gkeOperation,
    cause,
    startedAt,
    endedAt,
    error,
  }));
}

const WORDS_OF_REASON: Record<DeleteReason, string> = {
  REQUESTED: 'a delete was asked for',
  EXPIRED: 'its ttl ran out',
  CREATE_FAILED: 'its create failed',
  CANCELLED: 'its create was cancelled',
  VANISHED: 'GKE no longer has it',
  ORPHANED: "it carries this Slipway's label, is not in the database, and is older than the longest ttl",
  CLAIMED: 'it was handed to a caller, and goes on under their cluster id',
  RETIRED: 'its warm pool no longer needs it',
};

/** Starts the cluster's deletion, and ends every other operation on it with `error`. */
export function doomCluster(draft: Draft, reason: DeleteReason, error?: Failure): void {
  const { cluster } = draft;
  if (isDoomed(cluster)) return;
  const cause = error ?? failure('CANCELLED', `The cluster is being deleted: ${WORDS_OF_REASON[reason]}.`);
  Object.assign(cluster, { state: 'DELETING', deleteReason: reason });
  const verb = reason === 'CLAIMED' ? 'Leaving the pool' : 'Deleting the cluster';
  noteCluster(draft, 'CLUSTER_DELETING', `${verb}: ${WORDS_OF_REASON[reason]}`);
  for (const attempt of draft.attempts) discardAttempt(draft, attempt, cause);
  for (const operation of draft.operations.filter(isOpen)) {
    if (operation.kind === 'CREATE_CLUSTER') copyAttempts(draft, operation);
    if (operation.kind !== 'DELETE_CLUSTER') endOperation(draft, operation, cause);
  }
}
