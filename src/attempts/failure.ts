import { changeAttempt } from '../clusters/settle.ts';
import type { Uses } from '../dependencies.ts';
import type { Failure } from '../model/failure.ts';
import { type AttemptRecord, isUnderWay } from '../model/records.ts';
import type { Next } from '../runtime/steps.ts';
import { failAttempt, moveAttempt, noteLateFailure } from './transitions.ts';

/** Creates that failed together, as in a race for one subnet, must not all start again together. */
const RETRY_JITTER_MS = 3000;
const MOST_VERSIONS_LISTED = 20;

/** Stores that GKE refused or failed the attempt, which may have been given up meanwhile. */
export async function recordFailure(
  { store, gke, random }: Uses<'store' | 'gke' | 'random'>,
  attempt: AttemptRecord,
  cause: Failure,
  { leftNothing = false } = {},
): Promise<Next> {
  const error = cause.code === 'UNSUPPORTED_VERSION' ? await withValidVersions({ gke }, attempt, cause) : cause;
  const pauseMs = error.code === 'BRING_UP_FAILED' && attempt.cause !== 'WARM' ? random() * RETRY_JITTER_MS : 0;
  await changeAttempt(store, attempt, (stored, draft) => {
    if (isUnderWay(stored)) {
      stored.retryAt = draft.change.now + Math.round(pauseMs);
      failAttempt(draft, stored, error);
    } else noteLateFailure(draft, stored, error);
    if (leftNothing && stored.state !== 'GONE') moveAttempt(draft, stored, 'GONE', 'nothing is left of it');
  });
  return 'rest';
}

async function withValidVersions({ gke }: Uses<'gke'>, { location }: AttemptRecord, error: Failure): Promise<Failure> {
  // The list is a courtesy, and the failure stands without it.
  const versions = (await gke.validVersions(location).catch(() => [])).slice(0, MOST_VERSIONS_LISTED);
  return versions.length === 0
    ? error
    : { ...error, message: `${error.message} Valid in ${location}: ${versions.join(', ')}.` };
}
