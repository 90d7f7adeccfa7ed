// Events for what only the passing of time brings about, so that a webhook can tell someone.
import { nameOf } from '../attempts/transitions.ts';
import { formatDuration, HOUR } from '../model/duration.ts';
import { type ClusterDraft, noteCluster } from './draft.ts';
import { startDeletion, whyDeleted } from './transitions.ts';

/** Longer than a delete waits behind a create that is out of stock. */
const STUCK_AFTER_MS = HOUR;

export function expire(draft: ClusterDraft): void {
  const { cluster } = draft;
  // A warm cluster's expiry is routine.
  const why = whyDeleted({ ...cluster, deleteReason: 'EXPIRED' });
  if (cluster.owner === 'team') noteCluster(draft, 'CLUSTER_EXPIRED', `Nobody deleted the cluster before ${why}`);
  startDeletion(draft, 'EXPIRED');
}

/** Once for each attempt. */
export function noteStuckCleanups(draft: ClusterDraft): void {
  const { now } = draft.change;
  for (const attempt of draft.attempts) {
    const { state, unwantedAt = now, isStuck, lastError } = attempt;
    if (state !== 'DELETING' || isStuck || now < unwantedAt + STUCK_AFTER_MS) continue;
    attempt.isStuck = true;
    const words = `${nameOf(attempt)} has been unwanted for ${formatDuration(STUCK_AFTER_MS)}, and is not gone`;
    noteCluster(draft, 'CLEANUP_STUCK', lastError ? `${words}. Last error: ${lastError.message}` : words);
  }
}
