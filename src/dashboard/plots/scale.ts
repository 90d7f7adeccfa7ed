import { MINUTE, SECOND } from '../../model/time.ts';

const ROUND_STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * SECOND),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360].map((minutes) => minutes * MINUTE),
];

/** Round durations from zero to at least `longestMs`, in at most `steps` steps. */
export function durationTicks(longestMs: number, steps: number): number[] {
  const stepMs = ROUND_STEPS_MS.find((each) => each * steps >= longestMs) ?? Math.ceil(longestMs / steps);
  return Array.from({ length: Math.max(1, Math.ceil(longestMs / stepMs)) + 1 }, (_, index) => index * stepMs);
}

export const asPercent = (share: number): string => `${(share * 100).toFixed(2)}%`;
