import { editCluster } from '../clusters/settle.ts';
import type { Draft } from '../clusters/transitions.ts';
import type { Context } from '../dependencies.ts';
import { createBudget } from '../gke/budget.ts';
import { createGkeProject } from '../gke/project.ts';
import { SECOND } from '../model/duration.ts';
import type { AttemptRecord } from '../model/records.ts';
import { createWatcher } from '../operations/waiter.ts';
import { createSteps, type Next } from '../runtime/steps.ts';
import type { Change } from '../store/change.ts';
import { LeaseLost, StoreUnavailable } from '../store/database.ts';
import type { Lease } from '../store/leases.ts';

export interface Tenure {
  lease: Lease;
  /** Aborts when the lease is given up or lost. */
  signal: AbortSignal;
  /** Throws once the lease may have run out by this process's own clock, as it has after a long pause. */
  assertDriving(): void;
  /** How long the last holder can have gone on calling GKE after its last renewal. */
  renewalMs: number;
}

/** What the steps of one project work with, for as long as this process holds its lease. */
export type Term = ReturnType<typeof createTerm>;

const STEP_BACKOFF = { initialMs: SECOND / 2, maxMs: 10 * SECOND };

export function createTerm(context: Context, { lease, signal, assertDriving, renewalMs }: Tenure) {
  const { settings, store, transport, counters, clock, random } = context;
  const { project } = lease;
  const log = context.log.child({ project });
  const unusedForMs = Math.max(0, lease.undrivenMs - renewalMs);
  const budget = createBudget({ requestsPerMinute: settings.requestsPerMinute, unusedForMs, clock, signal });
  const gke = createGkeProject({
    project,
    transport,
    budget,
    clock,
    random,
    signal,
    assertDriving,
    onCall: counters.gkeCall,
  });
  const watcher = createWatcher({
    gke,
    budget,
    intervalMs: settings.pollIntervalMs,
    clock,
    random,
    log,
    signal,
    onTick: counters.watcherTick,
  });

  const change = <Result>(edit: (change: Change) => Result | Promise<Result>) =>
    store.change((draft) => {
      assertDriving();
      return edit(draft);
    }, lease);
  const changeCluster = <Result>(clusterId: string, edit: (draft: Draft) => Result | Promise<Result>) =>
    change((draft) => editCluster(draft, clusterId, edit));

  return {
    ...context,
    project,
    log,
    signal,
    budget,
    gke,
    watcher,
    expiryResumesAt: clock.now() + lease.expiryPauseMs,
    change,
    changeCluster,

    /** Edits the attempt as it is stored now, which may not be as the step read it. */
    changeAttempt: <Result>({ id, clusterId }: AttemptRecord, edit: (attempt: AttemptRecord, draft: Draft) => Result) =>
      changeCluster(clusterId, (draft) => {
        const attempt = draft.attempts.find((candidate) => candidate.id === id);
        return attempt && edit(attempt, draft);
      }),

    createSteps: (step: (key: string, signal: AbortSignal) => Promise<Next>) =>
      createSteps(step, {
        clock,
        random,
        backoff: STEP_BACKOFF,
        onError(err, key) {
          // The lease's keeper reports these once, where every step would report them again.
          const isKnown = signal.aborted || err instanceof LeaseLost || err instanceof StoreUnavailable;
          log[isKnown ? 'debug' : 'error']({ err, key }, 'A step failed, and will be tried again');
        },
      }),
  };
}
