// Puts into words what an open operation is waiting for.

import { lastFailure } from '../attempts/fallback.ts';
import { copyAttempts, isContender } from '../clusters/transitions.ts';
import { formatDuration } from '../model/duration.ts';
import { type Failure, failure } from '../model/failure.ts';
import type { AttemptRecord, ClusterFamily, OperationRecord } from '../model/records.ts';

const MOST_OBJECTS_NAMED = 50;
/** The share of a create's progress that GKE's part takes when workloads follow. */
const GKE_SHARE = 0.8;

export function describe(family: ClusterFamily, operation: OperationRecord): void {
  const isCreate = operation.kind === 'CREATE_CLUSTER';
  if (isCreate) copyAttempts(family, operation);
  if (operation.kind === 'DELETE_CLUSTER') describeDelete(family, operation);
  else if (isCreate && !family.cluster.chosen) describeAttempts(family, operation);
  else describeWork(operation, isCreate ? GKE_SHARE : 0);
}

export function advance(operation: OperationRecord, progress: number | undefined): void {
  if (progress !== undefined) operation.progress = Math.max(operation.progress ?? 0, Math.floor(progress * 100) / 100);
}

function stageOf({ state, stage, sentAt }: AttemptRecord) {
  if (state === 'SENDING') return sentAt === undefined ? 'its request budget' : 'its answer to the create';
  return stage ?? (state === 'DELETING' ? 'deleting' : 'starting');
}

function describeStages(operation: OperationRecord, attempts: AttemptRecord[]) {
  const stages = attempts.map((attempt) => stageOf(attempt) + (attempts.length > 1 ? ` in ${attempt.location}` : ''));
  operation.message = `Waiting for GKE: ${stages.join(', ')}`;
  operation.trouble = attempts.find(({ trouble }) => trouble)?.trouble;
}

function describeDelete({ attempts }: ClusterFamily, operation: OperationRecord) {
  describeStages(
    operation,
    attempts.filter(({ state }) => state !== 'GONE'),
  );
}

function describeAttempts(family: ClusterFamily, create: OperationRecord) {
  const contenders = family.attempts.filter(isContender);
  if (contenders.length > 0) {
    describeStages(create, contenders);
    if (create.heldBy) create.message += `; a hedge is waiting for ${create.heldBy}`;
    for (const { progress } of contenders) advance(create, progress && progress * (create.work ? GKE_SHARE : 0.99));
  } else {
    create.message = `Waiting for ${create.heldBy ?? (create.state === 'QUEUED' ? 'its turn' : 'the next attempt')}`;
  }
  if (contenders.length === 0 || !create.trouble) create.trouble = lastFailure(family)?.gke;
}

function describeWork(operation: OperationRecord, progressSoFar: number) {
  const { objects, work, kind } = operation;
  const pending = objects.filter(({ state }) => state === 'PENDING').length;
  if (work !== 'WAITING') {
    operation.message = `Waiting for the cluster to take the ${kind === 'PATCH_OBJECT' ? 'patch' : 'manifests'}`;
  } else if (objects.length === 0) {
    operation.message = 'Waiting for the cluster to report on the objects';
  } else {
    operation.message = `Waiting for ${pending} of ${objects.length} objects to be ready`;
    advance(operation, progressSoFar + (0.99 - progressSoFar) * (1 - pending / objects.length));
  }
}

/** Says what was being waited for, and the last error seen. */
export function timeoutOf(operation: OperationRecord, now: number): Failure {
  const { message, trouble, objects, createdAt, deadline } = operation;
  const pending = objects
    .filter(({ state }) => state === 'PENDING')
    .map(
      ({ kind, namespace, name, message }) =>
        `${kind} ${namespace ? `${namespace}/` : ''}${name} (${message ?? 'not ready'})`,
    );
  const unnamed = pending.length - MOST_OBJECTS_NAMED;
  const sentences = [
    now < deadline
      ? `Timed out without starting, after half of its ${formatDuration(deadline - createdAt)} in the queue.`
      : `Timed out after ${formatDuration(deadline - createdAt)}.`,
    `It was ${message.replace(/^W/, 'w')}.`,
    pending.length > 0 &&
      `Not ready: ${pending.slice(0, MOST_OBJECTS_NAMED).join('; ')}${unnamed > 0 ? `; and ${unnamed} more` : ''}.`,
    trouble && `Last error: ${trouble.message}`,
  ];
  return failure('TIMEOUT', sentences.filter(Boolean).join(' '), trouble?.code === undefined ? undefined : trouble);
}
