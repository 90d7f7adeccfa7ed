// Countdowns run on the service's clock, so that a laptop with a wrong one doesn't show a wrong time left.
import { signal } from '@preact/signals';

/** The Date header is in whole seconds and takes time to arrive, so a smaller difference means nothing. */
const LEAST_SKEW_MS = 5000;

const second = signal(0);
setInterval(() => second.value++, 1000);

let skewMs = 0;

export function noteServerTime(date: string | null): void {
  const differenceMs = Date.parse(date ?? '') - Date.now();
  skewMs = Math.abs(differenceMs) > LEAST_SKEW_MS ? differenceMs : 0;
}

export const serverTime = (): number => Date.now() + skewMs;

/** The time, and a new render each second. */
export function useNow(): number {
  void second.value;
  return serverTime();
}
