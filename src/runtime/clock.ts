import { setImmediate } from 'node:timers/promises';

/** The one source of time. Tests pass a virtual clock, so that a 35-minute wait takes no time. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Calls back once after the delay. Returns a function that cancels the timer. */
  setTimer(callback: () => void, delayMs: number): () => void;
  /** Lets timers and I/O run before synchronous work goes on. */
  nextTurn(): Promise<void>;
}

/** Gives a number in [0, 1), as `Math.random` does. */
export type Random = () => number;

// Node fires a longer timer at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  setTimer(callback, delayMs) {
    let timer: NodeJS.Timeout;
    const arm = (remainingMs: number) => {
      timer =
        remainingMs > LONGEST_TIMER_MS
          ? setTimeout(arm, LONGEST_TIMER_MS, remainingMs - LONGEST_TIMER_MS)
          : setTimeout(callback, Math.max(0, Math.ceil(remainingMs)));
    };
    arm(delayMs);
    return () => clearTimeout(timer);
  },
  nextTurn: () => setImmediate(),
};

/** Rejects with the signal's reason if it aborts first. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      cancelTimer();
      reject(signal?.reason);
    };
    const cancelTimer = clock.setTimer(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, delayMs);
    signal?.addEventListener('abort', abort, { once: true });
  });
}
