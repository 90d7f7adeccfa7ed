import { endOperation } from '../clusters/transitions.ts';
import { failureOfCall, failureOfOperation } from '../gke/failures.ts';
import { isOpen, type OperationRecord } from '../model/records.ts';
import type { Steps } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';
import type { Change } from '../store/change.ts';
import { advance, timeoutOf } from './describe.ts';
import type { Sighting } from './waiter.ts';

/** Follows GKE operations that others started. It never writes to GKE. */
export function createTrackSteps({ watcher, change, createSteps }: Term): Steps {
  const steps = createSteps(async (id) => {
    const track = await change(async (draft) => {
      const stored = await draft.track(id);
      if (stored && isOpen(stored)) record(draft, stored, watcher.sighting(id));
      return stored;
    });
    if (!track?.tracked || !isOpen(track)) {
      watcher.forget(id);
      return 'rest';
    }
    watcher.watch(id, track.tracked, () => steps.wake(id));
    return { at: track.deadline };
  });
  return steps;
}

function record(change: Change, track: OperationRecord, sighting: Sighting | undefined) {
  if (change.now >= track.deadline) return endOperation({ change }, track, timeoutOf(track, change.now));
  switch (sighting?.state) {
    case 'unreadable':
      return endOperation({ change }, track, failureOfCall(sighting.error));
    case 'ended':
      return endOperation(
        { change },
        track,
        failureOfOperation(sighting.operation ?? {}) ?? 'The GKE operation succeeded',
      );
    case 'running':
      if (sighting.stage) track.message = `Waiting for GKE: ${sighting.stage}`;
      track.trouble = sighting.trouble;
      return advance(track, sighting.progress);
    default:
      return undefined;
  }
}
