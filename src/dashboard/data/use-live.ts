import { signal } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';
import { isBadAddress } from './api.ts';
import { changes } from './changes.ts';
import { startRefresher } from './refresher.ts';

/** Progress writes no event, so work in flight is polled. */
const POLL_MS = { busy: 2000, idle: 10_000, failing: 3000, hidden: 60_000 };

export interface Source<Data> {
  /** Names what is read. A new key starts afresh. */
  key: string;
  /** A new variant is read at once too, but the old one shows until then. */
  variant?: string;
  load(): Promise<Data>;
  isBusy?(data: Data): boolean;
}

/** With both, the data is stale: it is from the last read that worked. */
interface Reading<Data> {
  last?: { data: Data; at: number };
  error?: Error;
}

export const isStale = signal(false);

export function useLive<Data>({ key, variant, load, isBusy }: Source<Data>): Reading<Data> {
  const [reading, setReading] = useState<Reading<Data> & { key: string }>({ key });

  useLayoutEffect(() => {
    let isCurrent = true;
    let last: Reading<Data>['last'];
    function show(error?: Error) {
      if (!isCurrent) return;
      setReading({ key, last, error });
      isStale.value = error !== undefined && !isBadAddress(error);
    }
    const refresher = startRefresher(async () => {
      try {
        last = { data: await load(), at: Date.now() };
        show();
        if (document.hidden) return POLL_MS.hidden;
        return isBusy?.(last.data) ? POLL_MS.busy : POLL_MS.idle;
      } catch (error) {
        show(error as Error);
        return POLL_MS.failing;
      }
    });
    const seen = changes.peek();
    const unsubscribe = changes.subscribe((count) => count > seen && refresher.nudge());
    return () => {
      isCurrent = false;
      refresher.stop();
      unsubscribe();
    };
  }, [key, variant]);

  return reading.key === key ? reading : {};
}
