import { type Clock, sleep } from './clock.ts';

export interface Ticker {
  clock: Clock;
  intervalMs: number;
  signal: AbortSignal;
  onError(error: unknown): void;
}

/** Ticks at once and then at each interval, until the signal aborts. Ticks never overlap, and outlive errors. */
export async function runTicker(tick: () => unknown, { clock, intervalMs, signal, onError }: Ticker): Promise<void> {
  while (!signal.aborted) {
    const nextAt = clock.now() + intervalMs;
    try {
      await tick();
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
    // Sleep rejects only on abort, which ends the loop.
    await sleep(clock, nextAt - clock.now(), signal).catch(() => {});
  }
}
