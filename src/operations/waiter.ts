// Follows all of one project's GKE operations on one ticker, and only reports what it sees.
//
// With few operations it reads each on every tick. With more, one ListClusters per tick hints at which have ended, and
// those are read. GetOperation stays the truth: every operation is also read in rotation, in case the hint is wrong.
import type { Logger } from 'pino';
import type { Budget, Lane } from '../gke/budget.ts';
import { answerOf, isTransient } from '../gke/failures.ts';
import { type Progress, progressOf } from '../gke/progress.ts';
import type { GkeProject } from '../gke/project.ts';
import { GkeError, type GkeOperation, GRPC } from '../gke/transport.ts';
import type { GkeAnswer } from '../model/failure.ts';
import { backoffMs } from '../runtime/backoff.ts';
import type { Clock, Random } from '../runtime/clock.ts';
import { runTicker } from '../runtime/ticker.ts';

export interface Target {
  location: string;
  /** Unset if it isn't known, and the cluster's status must tell. */
  gkeOperation?: string | undefined;
  /** The cluster, its status for as long as the operation runs, and the lane of the work that waits for it. */
  cluster?: { gkeName: string; busyStatus: string; lane: Lane };
}

export type Sighting =
  | ({ state: 'running'; trouble?: GkeAnswer | undefined } & Progress)
  /** `operation` is unset if it was the cluster's status that told. */
  | { state: 'ended'; operation?: GkeOperation }
  /** Only for a target with no cluster to fall back on. */
  | { state: 'unreadable'; error: GkeError };

export interface Watcher {
  /** Starts to follow the target, unless the key is followed already, and gives the latest sighting. */
  watch(key: string, target: Target, onNews: () => void): Sighting;
  sighting(key: string): Sighting | undefined;
  forget(key: string): void;
}

interface Watch {
  target: Target;
  onNews(): void;
  sighting: Sighting;
  isReading: boolean;
  lastReadAt: number;
  /** Reads in a row that failed, or that a hint promised an end and didn't find one. */
  misses: number;
  refusals: number;
  notBefore: number;
}

interface WatcherOptions {
  gke: GkeProject;
  budget: Budget;
  intervalMs: number;
  clock: Clock;
  random: Random;
  log: Logger;
  signal: AbortSignal;
  onTick(durationMs: number): void;
}

const MOST_READ_EVERY_TICK = 2;
/** A list over all locations can take seconds. Beyond this it counts as slow, and operations are read one by one. */
const LIST_PATIENCE_MS = 5000;
const TICKS_BETWEEN_ROTATED_READS = 4;
/** Reads on the off chance join the budget's line only while it is short, so that the list doesn't wait long. */
const LONGEST_POLL_LINE = 2;
const TICKS_FOR_A_ROTATION_UNDER_LOAD = 8;
const WORK_LANES: Lane[] = ['delete', 'confirm'];
const MOST_REFUSALS = 3;
const LONGEST_BACKOFF_MS = 5000;

export function createWatcher({
  gke,
  budget,
  intervalMs,
  clock,
  random,
  log,
  signal,
  onTick,
}: WatcherOptions): Watcher {
  const watches = new Map<string, Watch>();
  const backoff = { initialMs: intervalMs, maxMs: Math.max(intervalMs, LONGEST_BACKOFF_MS) };
  const list = { isReading: false, freshUntil: 0, failures: 0, notBefore: 0, covers: (_location: string) => true };
  let ticks = 0;
  let ticking: AbortController | undefined;

  const running = () => [...watches.values()].filter(({ sighting }) => sighting.state === 'running');
  const mayRead = (watch: Watch) => !watch.isReading && clock.now() >= watch.notBefore;

  function tick() {
    const startedAt = performance.now();
    const all = running();
    if (all.length === 0) return stopTicking();

    const usesHints = all.length > MOST_READ_EVERY_TICK && all.some(({ target }) => target.cluster);
    // The first list gets its time to answer before it counts as slow.
    if (!usesHints) list.freshUntil = 0;
    else list.freshUntil ||= clock.now() + intervalMs + LIST_PATIENCE_MS;
    const isHinted = ({ target }: Watch) =>
      target.cluster && clock.now() < list.freshUntil && list.covers(target.location);

    const longestUnread = all.filter(mayRead).sort((a, b) => a.lastReadAt - b.lastReadAt);
    // Under overload the budget is better spent on finishing work, so the rotation slows down.
    const isWorkWaiting = WORK_LANES.some((lane) => budget.waiting(lane) > 0);
    const rotates = ++ticks % (isWorkWaiting ? TICKS_FOR_A_ROTATION_UNDER_LOAD : 1) === 0;
    const rotated = rotates ? longestUnread.find(isHinted) : undefined;
    for (const watch of longestUnread) {
      if (budget.waiting('poll') >= LONGEST_POLL_LINE) break;
      const isTurn = watch === rotated && clock.now() - watch.lastReadAt >= TICKS_BETWEEN_ROTATED_READS * intervalMs;
      if (isTurn || !isHinted(watch)) void read(watch);
    }
    if (usesHints && !list.isReading && clock.now() >= list.notBefore) void readHints(all);
    onTick(performance.now() - startedAt);
  }

  /** Takes the watches from before the call, since a list says nothing of a cluster that is newer than it. */
  async function readHints(candidates: Watch[]) {
    list.isReading = true;
    try {
      const { find, covers } = await gke.listClusters(['status']);
      Object.assign(list, { covers, failures: 0, freshUntil: clock.now() + intervalMs + LIST_PATIENCE_MS });
      for (const watch of candidates) {
        const { location, cluster } = watch.target;
        if (!cluster || !covers(location) || watch.sighting.state !== 'running') continue;
        const looksEnded = find({ location, gkeName: cluster.gkeName })?.status !== cluster.busyStatus;
        if (looksEnded && mayRead(watch)) void read(watch, { isHinted: true });
        // An earlier false hint must not delay the true one.
        if (!looksEnded && !watch.sighting.trouble) Object.assign(watch, { misses: 0, notBefore: 0 });
      }
    } catch (err) {
      list.notBefore = clock.now() + backoffMs(backoff, ++list.failures, random);
      log.debug({ err }, 'Cannot list clusters; reading operations one by one');
    } finally {
      list.isReading = false;
    }
  }

  async function read(watch: Watch, { isHinted = false } = {}) {
    watch.isReading = true;
    // A first hint is nearly always right, so that read finishes the work, and needn't wait behind polls.
    const lane = (isHinted && watch.misses === 0 && watch.target.cluster?.lane) || 'poll';
    const sighting = await look(watch.target, lane).catch((error) => afterError(watch, error));
    const hasFailed = sighting.state === 'running' && sighting.trouble !== undefined;
    watch.misses = hasFailed || isHinted ? watch.misses + 1 : 0;
    watch.notBefore = watch.misses > 0 ? clock.now() + backoffMs(backoff, watch.misses, random) : 0;
    if (!hasFailed) watch.refusals = 0;
    watch.lastReadAt = clock.now();
    watch.isReading = false;
    if (signal.aborted || JSON.stringify(sighting) === JSON.stringify(watch.sighting)) return;
    watch.sighting = sighting;
    watch.onNews();
  }

  async function look({ location, gkeOperation, cluster }: Target, lane: Lane): Promise<Sighting> {
    if (gkeOperation === undefined && cluster) {
      const found = await gke.findCluster(lane, { location, gkeName: cluster.gkeName });
      return found?.status === cluster.busyStatus ? { state: 'running' } : { state: 'ended' };
    }
    const operation = await gke.getOperation(lane, location, gkeOperation ?? '');
    log.debug({ gkeOperation, status: operation.status }, 'Polled a GKE operation');
    return operation.status === 'DONE' ? { state: 'ended', operation } : { state: 'running', ...progressOf(operation) };
  }

  function afterError(watch: Watch, thrown: unknown): Sighting {
    const error = thrown instanceof GkeError ? thrown : new GkeError(GRPC.UNKNOWN, String(thrown));
    const { gkeOperation, cluster } = watch.target;
    if (gkeOperation !== undefined && !isTransient(error) && error.code !== GRPC.RESOURCE_EXHAUSTED) {
      if (!cluster && ++watch.refusals >= MOST_REFUSALS) return { state: 'unreadable', error };
      if (cluster) {
        log.warn({ gkeOperation, gke: answerOf(error) }, "Cannot read a GKE operation; going by its cluster's status");
        watch.target = { ...watch.target, gkeOperation: undefined };
      }
    }
    log.debug({ gkeOperation, gke: answerOf(error) }, 'A poll failed');
    return { ...watch.sighting, state: 'running', trouble: answerOf(error) };
  }

  function startTicking() {
    if (ticking || signal.aborted) return;
    ticking = new AbortController();
    const onError = (err: unknown) => log.error({ err }, "The watcher's tick failed");
    void runTicker(tick, { clock, intervalMs, signal: ticking.signal, onError });
  }

  function stopTicking() {
    ticking?.abort();
    ticking = undefined;
    list.freshUntil = 0;
  }
  signal.addEventListener('abort', stopTicking);

  return {
    watch(key, target, onNews) {
      const known = watches.get(key);
      if (known) return known.sighting;
      const sighting: Sighting = { state: 'running' };
      const now = clock.now();
      // It has only just started, and a read now would be wasted.
      const notBefore = now + intervalMs / 2;
      watches.set(key, {
        target,
        onNews,
        sighting,
        isReading: false,
        lastReadAt: now,
        misses: 0,
        refusals: 0,
        notBefore,
      });
      startTicking();
      return sighting;
    },
    sighting: (key) => watches.get(key)?.sighting,
    forget: (key) => void watches.delete(key),
  };
}
