import { setMaxListeners } from 'node:events';
import pTimeout from 'p-timeout';
import type { Clock } from './clock.ts';

export const TIMED_OUT = Symbol('timed out');

interface Limit {
  clock: Clock;
  deadline: number;
  signal?: AbortSignal | undefined;
}

/**
 * The work's result, or TIMED_OUT at the deadline even if the work hangs. The work itself is not stopped.
 * A deadline of Infinity never comes.
 */
export function byDeadline<T>(work: Promise<T>, { clock, deadline, signal }: Limit): Promise<T | typeof TIMED_OUT> {
  const timers = {
    setTimeout: (callback: () => void, delayMs: number) => clock.setTimer(callback, delayMs),
    clearTimeout: (cancelTimer?: () => void) => cancelTimer?.(),
  };
  return pTimeout<T, typeof TIMED_OUT>(work, {
    // p-timeout throws on a time that is not positive.
    milliseconds: Math.max(1, deadline - clock.now()),
    fallback: () => TIMED_OUT,
    customTimers: timers as unknown as Pick<typeof globalThis, 'setTimeout' | 'clearTimeout'>,
    ...(signal && { signal }),
  });
}

/** The same for work that can be stopped. Its signal aborts however the wait ends, so that no part of it goes on. */
export function stopAtDeadline<T>(work: (signal: AbortSignal) => Promise<T>, limit: Limit) {
  limit.signal?.throwIfAborted();
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  return byDeadline(work(over.signal), limit).finally(() => over.abort());
}
