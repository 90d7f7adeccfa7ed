import { backoffMs } from './backoff.ts';

export interface ReconcileState {
  /** 0 is off. */
  periodMs: number;
  paused: boolean;
  generation: number;
  observedGeneration: number;
  consecutiveFailures: number;
  lastAt?: number;
  /** In [0, 1). Drawn after each run and kept, so that the due time is the same after a restart. */
  jitter: number;
}

const PERIOD_JITTER_MS = 5000;
const FIRST_RETRY_MS = 2000;

/** When periodic work is next due, from stored state alone. Undefined while it is off or paused. */
export function reconcileDueAt(state: ReconcileState): number | undefined {
  const { periodMs, lastAt = 0, consecutiveFailures, jitter } = state;
  if (periodMs === 0 || state.paused) return undefined;
  if (state.generation !== state.observedGeneration) return lastAt;
  if (consecutiveFailures === 0) return lastAt + periodMs + Math.floor(jitter * PERIOD_JITTER_MS);
  return lastAt + backoffMs({ initialMs: FIRST_RETRY_MS, maxMs: periodMs }, consecutiveFailures, () => jitter);
}
