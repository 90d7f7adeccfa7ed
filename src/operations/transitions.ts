// The start and the end of an operation. Each writes its own event.
import type { Requester } from '../model/caller.ts';
import type { EventType } from '../model/event.ts';
import type { Failure, FailureCode } from '../model/failure.ts';
import type { OperationRecord } from '../model/records.ts';
import type { Change, NewEvent } from '../store/change.ts';

/** Who asked for a change, if anyone did. */
export type Origin = Pick<NewEvent, 'actor' | 'requestId'>;

export const originOf = ({ caller, requestId }: Requester): Origin => ({ actor: caller.name, requestId });

export interface Draft {
  change: Change;
  origin?: Origin | undefined;
}

export type Outcome =
  | { state: 'SUCCEEDED'; message: string }
  | { state: 'FAILED' | 'TIMED_OUT' | 'CANCELLED'; message: string; error: Failure };

const END_OF_CODE: Partial<Record<FailureCode, 'TIMED_OUT' | 'CANCELLED'>> = {
  TIMEOUT: 'TIMED_OUT',
  CANCELLED: 'CANCELLED',
};

export const succeeded = (message: string): Outcome => ({ state: 'SUCCEEDED', message });
export const failed = (error: Failure): Outcome => ({
  state: END_OF_CODE[error.code] ?? 'FAILED',
  message: error.message,
  error,
});

export function noteOperation({ change, origin }: Draft, operation: OperationRecord, type: EventType, message: string) {
  const { id: operationId, clusterId, project, team, requestId } = operation;
  change.emit({ type, message, operationId, clusterId, project, team, requestId, ...origin });
}

export type NewOperation = Pick<OperationRecord, 'id' | 'kind' | 'project'> & Partial<OperationRecord>;

export function acceptOperation(draft: Draft, fields: NewOperation, timeoutMs: number): OperationRecord {
  const { now } = draft.change;
  const isQueued = fields.kind === 'CREATE_CLUSTER';
  const operation: OperationRecord = {
    state: isQueued ? 'QUEUED' : 'RUNNING',
    createdBy: draft.origin?.actor ?? 'slipway',
    requestId: draft.origin?.requestId,
    message: '',
    createdAt: now,
    startedAt: isQueued ? undefined : now,
    deadline: now + timeoutMs,
    attempts: [],
    objects: [],
    ...fields,
  };
  noteOperation(draft, operation, 'OPERATION_ACCEPTED', `${operation.createdBy} asked for ${operation.kind}`);
  return operation;
}

export function endOperation(draft: Draft, operation: OperationRecord, outcome: Outcome): void {
  Object.assign(operation, outcome, { endedAt: draft.change.now, heldBy: undefined, lastError: undefined });
  if (outcome.state === 'SUCCEEDED') operation.progress = 1;
  noteOperation(draft, operation, `OPERATION_${outcome.state}`, outcome.message);
}
