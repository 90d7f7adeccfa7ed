import { MINUTE } from '../model/duration.ts';
import type { Clock } from '../runtime/clock.ts';

export type TokenBucket = ReturnType<typeof createTokenBucket>;

/** It starts with what it would have gained in `unusedForMs`. */
export function createTokenBucket(capacity: number, refillPerMinute: number, unusedForMs: number, clock: Clock) {
  const tokensPerMs = refillPerMinute / MINUTE;
  let tokens = Math.min(capacity, unusedForMs * tokensPerMs);
  let countedAt = clock.now();
  return {
    msUntilToken() {
      const now = clock.now();
      tokens = Math.min(capacity, tokens + Math.max(0, now - countedAt) * tokensPerMs);
      countedAt = now;
      return Math.max(0, (1 - tokens) / tokensPerMs);
    },
    spend() {
      tokens--;
    },
  };
}
