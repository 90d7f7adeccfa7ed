// The first half of an attempt's life: sending its create, and following it to a usable cluster or a failure.

import { failAttempt } from '../clusters/outcomes.ts';
import { concludeAttempt, isContender, moveAttempt } from '../clusters/transitions.ts';
import { clusterRequestOf } from '../gke/cluster-request.ts';
import { failureOfCall, failureOfOperation, isAmbiguous, isTransient, verdictOn } from '../gke/failures.ts';
import { belongsTo } from '../gke/naming.ts';
import { type GkeCluster, GkeError, GRPC } from '../gke/transport.ts';
import { type Failure, failure } from '../model/failure.ts';
import type { AttemptRecord, ClusterAccess } from '../model/records.ts';
import type { Next } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';

/** Creates that failed together, as in a race for one subnet, must not all start again together. */
const RETRY_JITTER_MS = 3000;
const MOST_VERSIONS_LISTED = 20;

export const createKey = (attemptId: string) => `create ${attemptId}`;

export async function sendCreate(term: Term, attempt: AttemptRecord, onSent: () => void): Promise<Next> {
  const create = await term.gke.prepareCreate();
  // Intent first: after a crash from here on, the store knows that GKE may hold this cluster.
  const request = await term.changeAttempt(attempt, (stored, { cluster, change }) => {
    if (stored.state !== 'SENDING') return undefined;
    Object.assign(stored, { sentAt: stored.sentAt ?? change.now, unansweredAt: change.now });
    return clusterRequestOf(cluster, stored, term.store.instanceId);
  });
  if (!request) return 'rest';
  onSent();

  try {
    const { name } = await create(attempt.location, request);
    return await markCreating(term, attempt, name || undefined);
  } catch (error) {
    if (!(error instanceof GkeError)) throw error;
    if (!isAmbiguous(error)) return afterRefusal(term, attempt, error);
    await term.changeAttempt(attempt, (stored, { change }) => Object.assign(stored, { unansweredAt: change.now }));
    throw error;
  }
}

async function afterRefusal(term: Term, attempt: AttemptRecord, error: GkeError): Promise<Next> {
  // An earlier send may have landed, and be the very reason for this refusal.
  const { unansweredAt } = attempt;
  if (error.code === GRPC.ALREADY_EXISTS || (unansweredAt !== undefined && !isTransient(error))) {
    const cluster = await term.gke.findCluster('confirm', attempt).catch((unread) => {
      // What refused the create can refuse the read too. The attempt then fails, and is cleaned up as one that may exist.
      if (!(unread instanceof GkeError) || isTransient(unread)) throw unread;
    });
    if (cluster && belongsTo(cluster, attempt)) return markCreating(term, attempt, undefined);
    if (error.code === GRPC.ALREADY_EXISTS) {
      if (!cluster) throw error;
      return fail(
        term,
        attempt,
        failure('BRING_UP_FAILED', `Someone else's cluster is named ${attempt.gkeName}.`),
        true,
      );
    }
  }
  await term.changeAttempt(attempt, (stored) => Object.assign(stored, { unansweredAt }));
  if (isTransient(error)) throw error;
  return fail(term, attempt, failureOfCall(error), unansweredAt === undefined);
}

async function markCreating(term: Term, attempt: AttemptRecord, gkeOperation: string | undefined): Promise<Next> {
  await term.changeAttempt(attempt, (stored, draft) => {
    Object.assign(stored, { gkeOperation, unansweredAt: undefined });
    const words = gkeOperation ? `GKE is creating it in ${gkeOperation}` : 'an earlier request had landed';
    if (stored.state === 'SENDING') moveAttempt(draft, stored, 'CREATING', words);
  });
  return 'rest';
}

export async function followCreate(term: Term, attempt: AttemptRecord, wake: () => void): Promise<Next> {
  if (attempt.cause === 'WARM') return inspect(term, attempt);
  const { location, gkeName, gkeOperation } = attempt;
  const target = { location, gkeOperation, cluster: { gkeName, busyStatus: 'PROVISIONING', lane: 'confirm' } } as const;
  const sighting = term.watcher.watch(createKey(attempt.id), target, wake);

  if (sighting.state === 'running') {
    const { stage = attempt.stage, progress = attempt.progress, trouble } = sighting;
    if (stage === attempt.stage && progress === attempt.progress && !trouble && !attempt.trouble) return 'rest';
    await term.changeAttempt(
      attempt,
      (stored) => isContender(stored) && Object.assign(stored, { stage, progress, trouble }),
    );
    return 'rest';
  }
  const error = sighting.state === 'ended' && sighting.operation && failureOfOperation(sighting.operation);
  return error ? fail(term, attempt, error) : inspect(term, attempt);
}

/** A clean operation is not yet success: the cluster itself must be usable. */
async function inspect(term: Term, attempt: AttemptRecord): Promise<Next> {
  const cluster = await term.gke.findCluster('confirm', attempt);
  if (!cluster || !belongsTo(cluster, attempt)) {
    return fail(term, attempt, failure('BRING_UP_FAILED', `GKE no longer has the cluster ${attempt.gkeName}.`), true);
  }
  const verdict = verdictOn(cluster);
  if (verdict === 'pending') return 'back off';
  if (verdict !== 'usable') return fail(term, attempt, verdict);

  await term.changeAttempt(attempt, (stored, draft) => {
    if (stored.state !== 'CREATING') return;
    Object.assign(stored, { gkeId: cluster.id || undefined, access: accessOf(cluster) });
    concludeAttempt(draft, stored);
    moveAttempt(draft, stored, 'LIVE', 'usable');
  });
  return 'rest';
}

function accessOf({ currentMasterVersion, endpoint, currentNodeCount, masterAuth }: GkeCluster): ClusterAccess {
  return {
    version: currentMasterVersion ?? '',
    endpoint: endpoint ?? '',
    nodeCount: currentNodeCount ?? 0,
    caCertificate: masterAuth?.clusterCaCertificate || undefined,
  };
}

async function fail(term: Term, attempt: AttemptRecord, cause: Failure, leftNothing = false): Promise<Next> {
  const error = cause.code === 'UNSUPPORTED_VERSION' ? await withValidVersions(term, attempt, cause) : cause;
  const pauseMs = error.code === 'BRING_UP_FAILED' && attempt.cause !== 'WARM' ? term.random() * RETRY_JITTER_MS : 0;
  await term.changeAttempt(attempt, (stored, draft) => {
    if (stored.state === 'DELETING' && leftNothing) moveAttempt(draft, stored, 'GONE', 'nothing is left of it');
    if (!isContender(stored)) return;
    stored.retryAt = draft.change.now + Math.round(pauseMs);
    failAttempt(draft, stored, error, { leftNothing });
  });
  return 'rest';
}

async function withValidVersions({ gke }: Term, { location }: AttemptRecord, error: Failure): Promise<Failure> {
  // The list is a courtesy, and the failure stands without it.
  const versions = await gke.validVersions(location).catch(() => []);
  if (versions.length === 0) return error;
  return {
    ...error,
    message: `${error.message} Valid in ${location}: ${versions.slice(0, MOST_VERSIONS_LISTED).join(', ')}.`,
  };
}
