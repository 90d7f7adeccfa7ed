import { MINUTE } from '../model/duration.ts';
import type { Clock } from '../runtime/clock.ts';

/** `confirm` is for the reads that finish a create, and `create` for the call that starts one. */
export type Lane = 'delete' | 'confirm' | 'poll' | 'create';

export interface Budget {
  /** Resolves when a call may be made. */
  take(lane: Lane): Promise<void>;
  waiting(lane: Lane): number;
  /** Holds back every call, after GKE has said that there are too many. */
  pause(durationMs: number): void;
  callsInLastMinute(): number;
}

interface BudgetOptions {
  requestsPerMinute: number;
  /** How long it is since anyone last drew on this project's budget. */
  unusedForMs: number;
  clock: Clock;
  signal: AbortSignal;
}

/**
 * Each lane's share when all are waiting. A cluster costs one call to start, two to confirm and four to delete, so
 * work is finished faster than it is started, and nobody is shut out.
 */
const SHARES: Record<Lane, number> = { delete: 8, confirm: 4, poll: 3, create: 1 };
const LANES = Object.keys(SHARES) as Lane[];

/** The share of a minute's calls that may go out at once. */
const BURST_SHARE = 0.1;

/**
 * A start commits the project to six more calls. Beyond a first rush, starts are held to a rate at which those can be
 * made too. Otherwise a flood of creates would use an idle budget to start more than could be finished or deleted in time.
 */
const STARTS = { burstShare: 1 / 3, rateShare: 1 / 12 };

type Bucket = ReturnType<typeof createBucket>;

/** A bucket whose burst and refill together stay within `perMinute`, in any minute. */
function bucketWithin(perMinute: number, unusedForMs: number, clock: Clock): Bucket {
  const capacity = Math.max(1, perMinute * BURST_SHARE);
  return createBucket(capacity, perMinute - capacity, unusedForMs, clock);
}

function createBucket(capacity: number, refillPerMinute: number, unusedForMs: number, clock: Clock) {
  const tokensPerMs = refillPerMinute / MINUTE;
  let tokens = Math.min(capacity, unusedForMs * tokensPerMs);
  let countedAt = clock.now();
  return {
    msUntilToken() {
      const now = clock.now();
      tokens = Math.min(capacity, tokens + Math.max(0, now - countedAt) * tokensPerMs);
      countedAt = now;
      return Math.max(0, (1 - tokens) / tokensPerMs);
    },
    spend() {
      tokens--;
    },
  };
}

/** Keeps all of one project's GKE calls within a rate, and its polls within half of it. */
export function createBudget({ requestsPerMinute, unusedForMs, clock, signal }: BudgetOptions): Budget {
  const all = bucketWithin(requestsPerMinute, unusedForMs, clock);
  const { burstShare, rateShare } = STARTS;
  const ofLane: Partial<Record<Lane, Bucket>> = {
    poll: bucketWithin(requestsPerMinute / 2, unusedForMs, clock),
    create: createBucket(
      requestsPerMinute * burstShare,
      requestsPerMinute * rateShare,
      Number.POSITIVE_INFINITY,
      clock,
    ),
  };
  const lines: Record<Lane, { resolve(): void; reject(reason: unknown): void }[]> = {
    delete: [],
    confirm: [],
    create: [],
    poll: [],
  };
  const callTimes: number[] = [];
  const nextTurns: Record<Lane, number> = { delete: 0, confirm: 0, poll: 0, create: 0 };
  let turn = 0;
  let pausedUntil = 0;
  let cancelTimer = () => {};

  function msUntilServed(lane: Lane) {
    if (lines[lane].length === 0) return Number.POSITIVE_INFINITY;
    return Math.max(pausedUntil - clock.now(), all.msUntilToken(), ofLane[lane]?.msUntilToken() ?? 0);
  }

  const nextLane = () =>
    LANES.filter((lane) => msUntilServed(lane) === 0).sort((a, b) => nextTurns[a] - nextTurns[b])[0];

  function serve() {
    cancelTimer();
    for (let lane = nextLane(); lane; lane = nextLane()) {
      // A lane that was idle joins the present turn, and gets nothing back for the ones it missed.
      turn = Math.max(turn, nextTurns[lane]);
      nextTurns[lane] = turn + 1 / SHARES[lane];
      all.spend();
      ofLane[lane]?.spend();
      callTimes.push(clock.now());
      lines[lane].shift()?.resolve();
    }
    const delayMs = Math.min(...LANES.map(msUntilServed));
    if (Number.isFinite(delayMs)) cancelTimer = clock.setTimer(serve, delayMs);
  }

  signal.addEventListener('abort', () => {
    cancelTimer();
    for (const line of Object.values(lines)) for (const waiter of line.splice(0)) waiter.reject(signal.reason);
  });

  return {
    take: (lane) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        lines[lane].push({ resolve, reject });
        serve();
      }),
    waiting: (lane) => lines[lane].length,
    pause(durationMs) {
      pausedUntil = Math.max(pausedUntil, clock.now() + durationMs);
    },
    callsInLastMinute() {
      const from = clock.now() - MINUTE;
      callTimes.splice(0, callTimes.findLastIndex((at) => at <= from) + 1);
      return callTimes.length;
    },
  };
}
