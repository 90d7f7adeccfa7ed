import { isatty } from 'node:tty';
import { Exit, exitCodeOfSignal } from './exit.ts';

const CAUGHT: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];

export type Signals = ReturnType<typeof catchSignals>;

/** From now on no signal ends this process by itself, since there may be a cluster to delete first. */
export function catchSignals() {
  const listeners = new Set<(signal: NodeJS.Signals) => void>();
  for (const signal of CAUGHT) {
    process.on(signal, () => {
      for (const listener of listeners) listener(signal);
    });
  }

  return {
    /** Aborts at the next signal, or `graceMs` after it. */
    next({ graceMs = 0 } = {}): AbortSignal {
      const stop = new AbortController();
      listeners.add((signal) => {
        const abort = () => stop.abort(new Exit(exitCodeOfSignal(signal), `Stopped by ${signal}.`));
        if (graceMs === 0) abort();
        else setTimeout(abort, graceMs).unref();
      });
      return stop.signal;
    },

    /** A terminal sends Ctrl-C to the command too, and many programs take a second one as "skip the cleanup". */
    passOn(send: (signal: NodeJS.Signals) => void): void {
      const isOnTerminal = isatty(0) || isatty(2);
      listeners.add((signal) => {
        if (!isOnTerminal || !FROM_KEYBOARD.includes(signal)) send(signal);
      });
    },
  };
}
