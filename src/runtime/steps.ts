import { type Backoff, backoffMs } from './backoff.ts';
import type { Clock, Random } from './clock.ts';
import { byDeadline } from './deadline.ts';

/** What a step wants next. It runs again sooner if it is woken. */
export type Next = 'rest' | 'back off' | { at: number };

export interface Steps {
  /** Runs the key's step now, or once more after the run that is under way. */
  wake(key: string): void;
  /** Aborts the key's step, and forgets the key. */
  abort(key: string): void;
  /** Aborts every step, and resolves when all have returned. */
  stop(): Promise<void>;
}

interface StepOptions {
  clock: Clock;
  random: Random;
  backoff: Backoff;
  onError(error: unknown, key: string): void;
}

interface Loop {
  controller: AbortController;
  wake(): void;
}

/** Runs a step for each key: one at a time for a key, and keys side by side. A step that throws backs off. */
export function createSteps(
  step: (key: string, signal: AbortSignal) => Promise<Next>,
  { clock, random, backoff, onError }: StepOptions,
): Steps {
  const loops = new Map<string, Loop>();
  const running = new Set<Promise<void>>();
  let isStopped = false;

  async function run(key: string, loop: Loop) {
    const { signal } = loop.controller;
    let failures = 0;
    while (!signal.aborted) {
      let wasWoken = false;
      const woken = new Promise<void>((resolve) => {
        loop.wake = () => {
          wasWoken = true;
          resolve();
        };
      });
      const next = await step(key, signal).catch((error): Next => {
        if (!signal.aborted) onError(error, key);
        return 'back off';
      });
      failures = next === 'back off' ? failures + 1 : 0;
      if (wasWoken) continue;
      if (next === 'rest') break;
      const deadline = next === 'back off' ? clock.now() + backoffMs(backoff, failures, random) : next.at;
      await byDeadline(woken, { clock, deadline });
    }
    if (loops.get(key) === loop) loops.delete(key);
  }

  function abort(key: string) {
    const loop = loops.get(key);
    loops.delete(key);
    loop?.controller.abort();
    loop?.wake();
  }

  return {
    abort,
    wake(key) {
      if (isStopped) return;
      const existing = loops.get(key);
      if (existing) return existing.wake();
      const loop = { controller: new AbortController(), wake() {} };
      loops.set(key, loop);
      const done = run(key, loop).finally(() => running.delete(done));
      running.add(done);
    },
    async stop() {
      isStopped = true;
      for (const key of [...loops.keys()]) abort(key);
      await Promise.all(running);
    },
  };
}
