import { setMaxListeners } from 'node:events';
import type { Context } from '../dependencies.ts';
import { MINUTE } from '../model/duration.ts';
import { type LeaseTimes, leadProject } from '../runtime/leadership.ts';
import { runTicker } from '../runtime/ticker.ts';

const LONGEST_PRUNE_INTERVAL_MS = 10 * MINUTE;

/** Starts all that happens without a request. Returns a function that stops it. */
export async function startBackground(context: Context, leaseTimes?: LeaseTimes): Promise<() => Promise<void>> {
  const { settings, store, clock, log } = context;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);

  // A project that was taken out of the settings is driven for as long as it has clusters, or they would leak.
  const projects = new Set([...settings.projects, ...(await store.unfinished()).map(({ project }) => project)]);
  const loops = [
    ...[...projects].map((project) => leadProject(context, project, signal, leaseTimes)),
    runTicker(() => store.prune(settings.retentionMs, signal), {
      clock,
      intervalMs: Math.min(settings.retentionMs, LONGEST_PRUNE_INTERVAL_MS),
      signal,
      onError: (err) => log.warn({ err }, 'Cannot prune old rows'),
    }),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}
