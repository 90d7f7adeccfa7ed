import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, RefusedError } from '../../client/index.ts';
import { MINUTE, parseDuration } from '../../model/time.ts';
import { say } from '../terminal.ts';
import { warningLines } from '../views.ts';

/** Several in a row can be lost before the cluster expires. */
const BEATS_PER_TTL = 5;

interface Heartbeats {
  ttl: string;
  signal: AbortSignal;
  /** For a cluster that may have less than an interval left. */
  startsAtOnce?: boolean;
}

const isGone = (error: unknown) =>
  error instanceof RefusedError && ['CONFLICT', 'NOT_FOUND'].includes(error.problem.code);

/**
 * Renews the ttl until the signal aborts, and never rejects. It doesn't stop the command, even once the cluster is
 * gone: the command may be done with it, and be saving its results.
 */
export async function keepAlive(client: Client, id: string, { ttl, signal, startsAtOnce }: Heartbeats): Promise<void> {
  const intervalMs = Math.min(MINUTE, parseDuration(ttl) / BEATS_PER_TTL);
  let isFailing = false;
  let warnings: string[] = [];
  for (let pauseMs = startsAtOnce ? 0 : intervalMs; ; pauseMs = intervalMs) {
    try {
      await sleep(pauseMs, undefined, { signal });
      const latest = warningLines(await client.updateCluster(id, { minTtl: ttl }, { signal }));
      for (const line of latest) if (!warnings.includes(line)) say(line);
      warnings = latest;
      if (isFailing) say('Heartbeats get through again.');
      isFailing = false;
    } catch (error) {
      if (signal.aborted) return;
      const { message } = error as Error;
      if (isGone(error)) return say(`The cluster ${id} is gone while the command still runs. ${message}`);
      if (!isFailing) say(`A heartbeat failed, and the cluster expires after ${ttl} without one. ${message}`);
      isFailing = true;
    }
  }
}
