// The client runs this in browsers too, so it imports nothing.
export interface Backoff {
  initialMs: number;
  maxMs: number;
}

/**
 * The delay after `failures` failures in a row. It doubles up to the cap, and its upper half is random, so that
 * callers who failed together don't return together.
 */
export function backoffMs({ initialMs, maxMs }: Backoff, failures: number, random: () => number): number {
  const ceilingMs = Math.min(maxMs, initialMs * 2 ** Math.max(0, failures - 1));
  return Math.ceil((ceilingMs * (1 + random())) / 2);
}
