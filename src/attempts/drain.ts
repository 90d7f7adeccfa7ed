// Before a cluster is deleted, removes the objects that have something in Compute Engine behind them, and waits for
// GKE's controllers to clean up. Sync and applies have stopped by now, since the cluster is no longer READY.

import { noteCluster } from '../clusters/draft.ts';
import { changeAttempt } from '../clusters/settle.ts';
import type { Uses } from '../dependencies.ts';
import { isTransient, StatusError } from '../kube/api/status-error.ts';
import type { KubeClient } from '../kube/client.ts';
import { type Holdings, lookInside } from '../kube/drain/look.ts';
import { removeHoldings } from '../kube/drain/remove.ts';
import { KubeFailure, TransientError } from '../kube/failure.ts';
import { describe, type ObjectRef } from '../kube/objects.ts';
import { formatDuration, MINUTE, SECOND } from '../model/duration.ts';
import type { AttemptRecord, SeenInside } from '../model/records.ts';
import { firstFew } from '../model/text.ts';
import { sleep } from '../runtime/clock.ts';
import { stopAtDeadline, TIMED_OUT } from '../runtime/deadline.ts';
import type { Next } from '../runtime/steps.ts';
import type { AttemptRun } from './step.ts';
import { nameOf } from './transitions.ts';

export type DrainUses = Uses<'settings' | 'store' | 'connections' | 'clock'>;

const FIRST_LOOK_MS = 5 * SECOND;
const LONGEST_DRAIN_MS = 5 * MINUTE;
const PAUSE = { firstMs: SECOND / 4, longestMs: 4 * SECOND };
const MOST_NAMED = 10;

/** A drain in progress: `holdings` is unset until the cluster has answered. */
interface Progress {
  deadline: number | undefined;
  holdings?: Holdings;
  lastError?: Error;
}

export async function drainAttempt(uses: DrainUses, { attempt, signal }: AttemptRun): Promise<Next> {
  const { store, clock, connections } = uses;
  const words = await connections.use(attempt, (client) => drain(uses, client, attempt, signal));
  await changeAttempt(store, attempt, (stored, draft) => {
    Object.assign(stored, { stagesLeft: ['DELETE'], drainEndsAt: undefined });
    if (words) noteCluster(draft, 'DRAIN_ENDED', `${nameOf(stored)}: ${words}`);
  });
  return { at: clock.now() };
}

/** Gives how it ended, unless there was nothing to drain. */
async function drain(uses: DrainUses, client: KubeClient, attempt: AttemptRecord, signal: AbortSignal) {
  const { clock } = uses;
  const progress: Progress = { deadline: attempt.drainEndsAt };
  const firstLookEndsAt = clock.now() + FIRST_LOOK_MS;

  /** Undefined if the cluster refuses, fails or is too slow. */
  async function ask<Result>(work: (signal: AbortSignal) => Promise<Result>) {
    const deadline = Math.max(progress.deadline ?? 0, firstLookEndsAt);
    try {
      const result = await stopAtDeadline(work, { clock, deadline, signal });
      return result === TIMED_OUT ? undefined : result;
    } catch (error) {
      if (![StatusError, TransientError, KubeFailure].some((type) => error instanceof type)) throw error;
      progress.lastError = error as Error;
      return undefined;
    }
  }

  for (let pauseMs = PAUSE.firstMs; ; pauseMs = Math.min(2 * pauseMs, PAUSE.longestMs)) {
    const holdings = await ask((scope) => lookInside(client, scope));
    if (holdings) {
      const isSameCluster = holdings.kubeSystemUid === (attempt.kubeSystemUid ?? holdings.kubeSystemUid);
      if (!isSameCluster) return 'not drained, since another cluster answers at its address';
      progress.holdings = holdings;
      progress.deadline = await record(uses, attempt, holdings);
      if (progress.deadline === undefined) return undefined;
      if (holdings.doomed.length + holdings.awaited.length === 0) return 'its disks and load balancers are gone';
      await ask((scope) => removeHoldings(client, holdings, scope));
    }
    const deadline = progress.deadline ?? (isHiccup(progress.lastError) ? firstLookEndsAt : 0);
    await sleep(clock, Math.min(pauseMs, deadline - clock.now()), signal);
    if (clock.now() >= deadline) return wordsOfGivingUp(progress);
  }
}

/** A server that is busy or drops a connection is asked again. One that refuses, or isn't there, is not. */
const isHiccup = (error: Error | undefined) =>
  error instanceof StatusError ? isTransient(error) : error instanceof TransientError && error.mayHaveLanded;

/** Stores what the search for leftovers will need, before anything is removed. Gives the deadline, if a drain is on. */
function record({ store }: DrainUses, attempt: AttemptRecord, { kubeSystemUid, seen, doomed, awaited }: Holdings) {
  return changeAttempt(store, attempt, (stored, draft) => {
    const both = (key: keyof SeenInside) => [...new Set([...(stored.seenInside?.[key] ?? []), ...seen[key]])];
    const seenInside = { keptDisks: both('keptDisks'), balancers: both('balancers'), ingressUids: both('ingressUids') };
    Object.assign(stored, { kubeSystemUid, seenInside });
    const held = [...doomed, ...awaited.filter(({ kind }) => kind === 'PersistentVolume')];
    if (stored.drainEndsAt === undefined && held.length > 0) {
      stored.drainEndsAt = draft.change.now + LONGEST_DRAIN_MS;
      noteCluster(draft, 'DRAIN_STARTED', `${nameOf(stored)}: removing ${namesOf(held)}`);
    }
    return stored.drainEndsAt;
  });
}

function wordsOfGivingUp({ deadline, holdings, lastError }: Progress) {
  if (deadline === undefined) {
    return `not drained. ${lastError?.message ?? `It gave no answer in ${formatDuration(FIRST_LOOK_MS)}`}`;
  }
  const sentences = [
    `the drain ran out of its ${formatDuration(LONGEST_DRAIN_MS)}.`,
    holdings && `Still there: ${namesOf([...holdings.doomed, ...holdings.awaited])}.`,
    lastError && `Last error: ${lastError.message}`,
  ];
  return sentences.filter(Boolean).join(' ');
}

const namesOf = (objects: ObjectRef[]) => firstFew(objects.map(describe), MOST_NAMED).join(', ');
