import { type EventRecord, operationEndedBy } from '../model/records.ts';
import type { Clock, Random } from '../runtime/clock.ts';
import { createSteps, type Next } from '../runtime/steps.ts';

export interface Feed {
  /** Hears every event committed from now on, by any replica, in order. Returns a function that stops it. */
  subscribe(listener: (event: EventRecord) => void): () => void;
  /** The same, for the end of one operation. */
  onEnd(operationId: string, listener: () => void): () => void;
  /** Says that there may be new events. */
  wake(): void;
  stop(): Promise<void>;
}

interface FeedOptions {
  lastId: number;
  eventsAfter(id: number, limit: number): Promise<EventRecord[]>;
  /** Set where a wake-up can be missed. */
  pollMs: number | undefined;
  clock: Clock;
  random: Random;
  onError(error: unknown): void;
}

const BATCH = 500;

/** Follows the events table. It is how drivers, long polls and streams learn of each other's writes. */
export function createFeed({ lastId, eventsAfter, pollMs, clock, random, onError }: FeedOptions): Feed {
  const listeners = new Set<(event: EventRecord) => void>();
  const byOperation = new Map<string, Set<() => void>>();
  let cursor = lastId;

  async function readOn(): Promise<Next> {
    const events = await eventsAfter(cursor, BATCH);
    for (const event of events) {
      cursor = event.id;
      for (const listener of listeners) listener(event);
      for (const listener of byOperation.get(operationEndedBy(event) ?? '') ?? []) listener();
    }
    if (events.length === BATCH) return { at: clock.now() };
    return pollMs === undefined ? 'rest' : { at: clock.now() + pollMs };
  }

  const steps = createSteps(readOn, { clock, random, onError, backoff: { initialMs: 100, maxMs: 1000 } });
  const wake = () => steps.wake('feed');
  wake();

  return {
    wake,
    stop: steps.stop,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    onEnd(operationId, listener) {
      const waiting = byOperation.get(operationId) ?? new Set();
      byOperation.set(operationId, waiting.add(listener));
      return () => {
        if (waiting.delete(listener) && waiting.size === 0) byOperation.delete(operationId);
      };
    },
  };
}
