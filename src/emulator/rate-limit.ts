import { MINUTE } from '../model/duration.ts';
import type { Clock } from '../runtime/clock.ts';
import { refusal } from './status.ts';

/** Gives a function that admits a project's call, unless the last minute has had its fill. Refused calls don't count. */
export function createRateLimit(clock: Clock) {
  const admitted = new Map<string, number[]>();

  return (project: string, requestsPerMinute: number | undefined): void => {
    if (requestsPerMinute === undefined) return;
    const now = clock.now();
    const times = admitted.get(project) ?? [];
    while ((times[0] ?? now) <= now - MINUTE) times.shift();
    if (times.length >= requestsPerMinute) {
      throw refusal(
        'RESOURCE_EXHAUSTED',
        "Quota exceeded for quota metric 'Requests' and limit 'Requests per minute' of service 'container.googleapis.com'",
        'RATE_LIMIT_EXCEEDED',
      );
    }
    times.push(now);
    admitted.set(project, times);
  };
}
