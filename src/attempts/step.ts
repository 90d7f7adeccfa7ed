import { answerOf } from '../gke/failures.ts';
import { GkeError } from '../gke/transport.ts';
import type { AttemptRecord } from '../model/records.ts';
import type { Next, Steps } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';
import { deleteKey, remove } from './delete.ts';
import { createKey, followCreate, sendCreate } from './send.ts';

/**
 * The only caller of CreateCluster and DeleteCluster. Each attempt has a step of its own, so that a call that hangs
 * for one never holds up a hedge beside it.
 */
export function createAttemptSteps(term: Term, onSent: () => void): Steps {
  const steps = term.createSteps(async (id) => {
    const attempt = await term.store.attempt(id);
    if (attempt?.state !== 'CREATING') term.watcher.forget(createKey(id));
    if (attempt?.state !== 'DELETING') term.watcher.forget(deleteKey(id));
    if (!attempt) return 'rest';
    try {
      return await act(attempt, () => steps.wake(id));
    } catch (error) {
      // A failed call is not a failed attempt.
      if (!(error instanceof GkeError)) throw error;
      const trouble = answerOf(error);
      const isNew = attempt.trouble?.code !== trouble.code;
      term.log[isNew ? 'warn' : 'debug'](
        { clusterId: attempt.clusterId, gke: trouble },
        'A GKE call failed, and will be tried again',
      );
      await term.changeAttempt(
        attempt,
        (stored) => stored.state === attempt.state && Object.assign(stored, { trouble }),
      );
      return 'back off';
    }
  });

  async function act(attempt: AttemptRecord, wake: () => void): Promise<Next> {
    switch (attempt.state) {
      case 'SENDING':
        return sendCreate(term, attempt, onSent);
      case 'CREATING':
        return followCreate(term, attempt, wake);
      case 'DELETING':
        return remove(term, attempt, wake);
      default:
        return 'rest';
    }
  }

  return steps;
}
