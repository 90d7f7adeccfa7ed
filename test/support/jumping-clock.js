import { systemClock } from '#src/runtime/clock.js';

/** Real time, which a test can also move on at once. Timers that a jump passes fire at once. */
export function createJumpingClock() {
  let aheadMs = 0;
  const timers = new Set();
  const now = () => Date.now() + aheadMs;

  function arm(timer) {
    timer.cancel?.();
    timer.cancel = systemClock.setTimer(() => {
      timers.delete(timer);
      timer.callback();
    }, timer.at - now());
  }

  return {
    now,
    nextTurn: systemClock.nextTurn,
    setTimer(callback, delayMs) {
      const timer = { callback, at: now() + delayMs };
      timers.add(timer);
      arm(timer);
      return () => {
        timers.delete(timer);
        timer.cancel();
      };
    },
    jump(ms) {
      aheadMs += ms;
      for (const timer of timers) arm(timer);
    },
  };
}
