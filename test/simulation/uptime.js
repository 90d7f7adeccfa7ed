// When the service could be expected to act. Lateness is counted outside its pauses only.
import { TIMES } from './scenario.js';

export function createUptime(clock) {
  const pauses = [];
  const inOrder = () => pauses.toSorted((a, b) => a.from - b.from);

  return {
    /** Gives a function that ends the pause, at once or after a time to recover. */
    pause(from = clock.now()) {
      const pause = { from, to: Number.POSITIVE_INFINITY };
      pauses.push(pause);
      return (recoveryMs = 0) => {
        pause.to = clock.now() + recoveryMs;
      };
    },

    /** The first moment from `time` on that is followed by `forMs` without a pause. */
    firstChance: (time, forMs) =>
      inOrder().reduce((at, { from, to }) => (from <= at + forMs ? Math.max(at, to) : at), time),

    /** The service measures running time by its lease's renewals, so what follows the last one doesn't count. */
    runningMsSince(time) {
      let [runningMs, at] = [0, time];
      for (const { from, to } of inOrder()) {
        runningMs += Math.max(0, from - TIMES.renewalMs - at);
        at = Math.max(at, to);
      }
      return runningMs + Math.max(0, clock.now() - at);
    },
  };
}
