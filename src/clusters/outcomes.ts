// How creates and their attempts come to an end.
import { machineTypesOf } from '../gke/shape.ts';
import { formatDuration, MINUTE } from '../model/duration.ts';
import { type Failure, failure } from '../model/failure.ts';
import type { AttemptRecord, OperationRecord } from '../model/records.ts';
import {
  concludeAttempt,
  copyAttempts,
  type Draft,
  discardAttempt,
  doomCluster,
  endOperation,
  isContender,
  moveAttempt,
  noteCluster,
} from './transitions.ts';

const COOLDOWN_MS = 10 * MINUTE;

/** Moves the attempt's location to the back of every caller's list, for these machine types. */
function coolDown({ change, cluster }: Draft, { location }: AttemptRecord) {
  for (const machineType of machineTypesOf(cluster.plan.shape)) {
    change.coolDown(location, machineType, change.now + COOLDOWN_MS);
  }
}

/** Ends one attempt, and never a healthy one beside it. */
export function failAttempt(draft: Draft, attempt: AttemptRecord, error: Failure, { leftNothing = false } = {}): void {
  concludeAttempt(draft, attempt, error);
  moveAttempt(draft, attempt, 'BROKEN', `${error.code}: ${error.message}`);
  if (leftNothing) moveAttempt(draft, attempt, 'GONE', 'nothing is left of it');
  if (error.code === 'STOCKOUT') coolDown(draft, attempt);
}

export function choose({ cluster }: Draft, { id, location, gkeName, access }: AttemptRecord): void {
  cluster.chosen = { attemptId: id, location, gkeName, access };
}

export function declareWinner(draft: Draft, winner: AttemptRecord): void {
  choose(draft, winner);
  for (const loser of draft.attempts.filter(isContender)) {
    if (loser.state === 'CREATING' && loser.startedAt < winner.startedAt) coolDown(draft, loser);
    discardAttempt(draft, loser, failure('CANCELLED', `The attempt in ${winner.location} was usable first.`));
  }
}

/** Ends any kind of operation on a cluster, with what that means for the cluster. */
export function finishOperation(draft: Draft, operation: OperationRecord, outcome: string | Failure): void {
  if (operation.kind !== 'CREATE_CLUSTER') endOperation(draft, operation, outcome);
  else if (typeof outcome === 'string') completeCreate(draft, operation);
  else if (outcome.code === 'CANCELLED') doomCluster(draft, 'CANCELLED', outcome);
  else failCreate(draft, operation, outcome);
}

function completeCreate(draft: Draft, create: OperationRecord) {
  const { cluster, change } = draft;
  Object.assign(cluster, { state: 'READY', readyAt: change.now, expiresAt: change.now + cluster.ttlMs });
  noteCluster(draft, 'CLUSTER_READY', `Ready, with a ttl of ${formatDuration(cluster.ttlMs)}`);
  copyAttempts(draft, create);
  endOperation(draft, create, `The cluster is ready in ${cluster.chosen?.location}`);
}

function failCreate(draft: Draft, create: OperationRecord, error: Failure) {
  const { cluster, attempts, change } = draft;
  Object.assign(cluster, { error, failedAt: attempts.length > 0 ? change.now : undefined });
  const inGke = attempts.filter(({ state }) => state === 'CREATING' || state === 'LIVE' || state === 'BROKEN');
  const kept = cluster.plan.keepOnFailure ? inGke.at(-1) : undefined;
  if (!kept) return doomCluster(draft, 'CREATE_FAILED', error);

  choose(draft, kept);
  concludeAttempt(draft, kept, error);
  for (const attempt of attempts) if (attempt !== kept) discardAttempt(draft, attempt, error);
  Object.assign(cluster, { state: 'FAILED', expiresAt: change.now + cluster.ttlMs });
  noteCluster(draft, 'CLUSTER_FAILED', `Keeping ${kept.gkeName} for ${formatDuration(cluster.ttlMs)}, to debug`);
  copyAttempts(draft, create);
  endOperation(draft, create, error);
}
