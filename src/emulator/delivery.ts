import type { Clock } from '../runtime/clock.ts';
import type { Fault } from './settings.ts';
import { refusal, StatusError } from './status.ts';

const dropped = () => refusal('UNAVAILABLE', 'Connection dropped');

export const closedError = () => refusal('UNAVAILABLE', 'The emulator has stopped.');

export function abortError({ reason }: AbortSignal): StatusError {
  return reason?.name === 'TimeoutError'
    ? refusal('DEADLINE_EXCEEDED', 'Deadline exceeded')
    : refusal('CANCELLED', 'Cancelled by the caller');
}

/** The way between a caller and GKE, on which a request or its reply can be refused, held up or lost. */
export function createDelivery(clock: Clock) {
  /** For each thing that is waiting, how to end it. */
  const waiting = new Set<() => void>();

  /** With no delay, it ends only when the caller gives up or the model closes. */
  function hold(delayMs: number | undefined, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (error?: StatusError) => {
        cancelTimer?.();
        waiting.delete(onClose);
        signal?.removeEventListener('abort', onAbort);
        if (error) reject(error);
        else resolve();
      };
      const onClose = () => end(closedError());
      const onAbort = () => end(signal && abortError(signal));
      const cancelTimer = delayMs === undefined ? undefined : clock.setTimer(() => end(), delayMs);
      waiting.add(onClose);
      signal?.addEventListener('abort', onAbort);
    });
  }

  /** Nobody is left to hear a refusal of such a request. */
  function performUnheard(perform: () => object): void {
    try {
      perform();
    } catch (error) {
      if (!(error instanceof StatusError)) throw error;
    }
  }

  function attempt({ error, loseReply, landLateMs }: Fault, perform: () => object): object {
    if (error) throw new StatusError(error);
    if (loseReply) {
      performUnheard(perform);
      throw dropped();
    }
    if (landLateMs !== undefined) {
      const cancelTimer = clock.setTimer(() => {
        waiting.delete(cancelTimer);
        performUnheard(perform);
      }, landLateMs);
      waiting.add(cancelTimer);
      throw dropped();
    }
    return perform();
  }

  async function deliver(fault: Fault, perform: () => object, signal?: AbortSignal): Promise<object> {
    if (fault.hang) await hold(undefined, signal);
    try {
      return attempt(fault, perform);
    } finally {
      if (fault.delayMs) await hold(fault.delayMs, signal);
    }
  }

  function close(): void {
    for (const end of waiting) end();
    waiting.clear();
  }

  return { deliver, close };
}
