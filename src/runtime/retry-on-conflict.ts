import { type Backoff, backoffMs } from './backoff.ts';
import { type Clock, type Random, sleep } from './clock.ts';

export interface ConflictRetry {
  clock: Clock;
  random: Random;
  backoff: Backoff;
  maxTries: number;
  isConflict(error: unknown): boolean;
  onRetry?(retry: { error: unknown; tries: number; delayMs: number }): void;
  signal?: AbortSignal | undefined;
}

/**
 * Runs a read-change-write until its write meets no conflict. It must read afresh each time: resending a stale
 * version fails forever. When tries run out, the last conflict is thrown.
 */
export async function retryOnConflict<T>(readChangeWrite: () => Promise<T>, retry: ConflictRetry): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await readChangeWrite();
    } catch (error) {
      if (!retry.isConflict(error) || tries >= retry.maxTries) throw error;
      const delayMs = backoffMs(retry.backoff, tries, retry.random);
      retry.onRetry?.({ error, tries, delayMs });
      await sleep(retry.clock, delayMs, retry.signal);
    }
  }
}
