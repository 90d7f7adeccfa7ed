// Moves one project's stored state toward what is wanted. Every step decides from the store, so starting after a
// crash is no special case: it wakes everything that is unfinished.

import { nextAttemptAt, wantsAttempt } from '../attempts/fallback.ts';
import { createAttemptSteps } from '../attempts/step.ts';
import { givesUpAt } from '../clusters/settle.ts';
import { createSweepSteps } from '../clusters/sweep.ts';
import { doomCluster } from '../clusters/transitions.ts';
import { type EventRecord, isDoomed, isOpen, operationEndedBy } from '../model/records.ts';
import { createTrackSteps } from '../operations/tracks.ts';
import type { Next } from '../runtime/steps.ts';
import { createQueue } from '../scheduling/queue.ts';
import { createRefillSteps } from '../scheduling/refill.ts';
import { createSyncSteps } from '../workloads/sync.ts';
import { isSyncing } from '../workloads/synced-set.ts';
import { createTaskSteps } from '../workloads/tasks.ts';
import type { Term } from './term.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** Returns a function that resolves once every step has stopped. Abort the term's signal first. */
export function startDriver(term: Term): () => Promise<void> {
  const { project, store, clock } = term;
  const queue = createQueue(term);
  const attempts = createAttemptSteps(term, queue.wake);
  const tracks = createTrackSteps(term);
  const tasks = createTaskSteps(term);
  const syncs = createSyncSteps(term);
  const refill = createRefillSteps(term);
  const sweep = createSweepSteps(term);
  const clusters = term.createSteps(stepCluster);

  /** Keeps a cluster's times. It touches only the store, so a deadline fires on time whatever GKE is doing. */
  async function stepCluster(id: string): Promise<Next> {
    const expiryOf = ({ expiresAt = NEVER }) => Math.max(expiresAt, term.expiryResumesAt);
    const family = await term.changeCluster(id, (draft) => {
      if (draft.change.now >= expiryOf(draft.cluster)) doomCluster(draft, 'EXPIRED');
      return { cluster: draft.cluster, attempts: draft.attempts, operations: draft.operations };
    });
    if (!family) return 'rest';
    const { cluster } = family;
    const open = family.operations.filter(isOpen);

    const isWaiting = wantsAttempt(family, clock.now());
    if (isWaiting) queue.join(family);
    else queue.leave(id);
    if (isSyncing(family)) syncs.wake(id);
    else syncs.abort(id);
    for (const operation of open) if (operation.work && cluster.chosen) tasks.wake(operation.id);

    const at = Math.min(
      ...open.map(givesUpAt),
      isDoomed(cluster) ? NEVER : expiryOf(cluster),
      isWaiting ? NEVER : (nextAttemptAt(family) ?? NEVER),
    );
    return at === NEVER ? 'rest' : { at };
  }

  function route(event: EventRecord) {
    const { type, clusterId, operationId, attemptId, team } = event;
    // A team's limits span projects.
    if (type === 'ATTEMPT_GONE') queue.wake();
    if (event.project !== project) return;
    if (attemptId) attempts.wake(attemptId);
    if (clusterId) clusters.wake(clusterId);
    else if (operationId) tracks.wake(operationId);
    tasks.abort(operationEndedBy(event) ?? '');
    if (team === undefined && type.startsWith('CLUSTER_')) {
      refill.wake(project);
      queue.wake();
    }
  }

  const resume = term.createSteps(async () => {
    for (const { id } of (await store.unfinished()).filter((each) => each.project === project)) {
      (id.startsWith('cl_') ? clusters : tracks).wake(id);
    }
    for (const { id } of await store.attemptsNotGone(project)) attempts.wake(id);
    refill.wake(project);
    sweep.wake(project);
    return 'rest';
  });

  // Subscribe first, so that nothing falls between the scan and the feed.
  const unsubscribe = store.feed.subscribe(route);
  resume.wake(project);

  return async () => {
    unsubscribe();
    await Promise.all(
      [resume, clusters, queue, attempts, tracks, tasks, syncs, refill, sweep].map(({ stop }) => stop()),
    );
  };
}
