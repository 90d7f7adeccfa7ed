import { setMaxListeners } from 'node:events';
import type { Context } from '../dependencies.ts';
import { SECOND } from '../model/duration.ts';
import { startDriver } from '../server/driver.ts';
import { createTerm } from '../server/term.ts';
import { LeaseLost } from '../store/database.ts';
import type { Lease } from '../store/leases.ts';
import { runTicker } from './ticker.ts';

export interface LeaseTimes {
  durationMs: number;
  renewalMs: number;
}

/** Another replica takes over within their sum. */
const AMONG_REPLICAS: LeaseTimes = { durationMs: 6 * SECOND, renewalMs: SECOND };
/** Nobody is waiting to take over, and a renewal can stand in line behind a burst of writes. */
const ALONE: LeaseTimes = { durationMs: 30 * SECOND, renewalMs: SECOND };

interface Holding {
  lease: Lease;
  validUntil: number;
  callsInLastMinute(): number;
  stop(): Promise<void>;
}

/** Drives the project whenever this process can hold its lease, until the signal aborts. */
export async function leadProject(
  context: Context,
  project: string,
  signal: AbortSignal,
  times = context.store.isShared ? AMONG_REPLICAS : ALONE,
) {
  const { store, clock } = context;
  const log = context.log.child({ project });
  let holding: Holding | undefined;
  /** A lease that this process stopped using, and that others would otherwise have to wait out. */
  let abandoned: Lease | undefined;
  let isFailing = false;

  function take(lease: Lease, validUntil: number): Holding {
    const ending = new AbortController();
    // Every call in flight listens to it.
    setMaxListeners(0, ending.signal);
    const assertDriving = () => {
      if (ending.signal.aborted || clock.now() >= taken.validUntil)
        throw new LeaseLost(`The lease on ${project} has ended`);
    };
    const term = createTerm(context, { lease, signal: ending.signal, assertDriving, renewalMs: times.renewalMs });
    const taken: Holding = {
      lease,
      validUntil,
      callsInLastMinute: term.budget.callsInLastMinute,
      stop() {
        ending.abort(new LeaseLost(`The lease on ${project} has ended`));
        return stopDriver();
      },
    };
    const stopDriver = startDriver(term);
    log.info({ epoch: lease.epoch, expiryPauseMs: lease.expiryPauseMs }, 'Driving the project');
    return taken;
  }

  async function stepDown() {
    const ended = holding;
    holding = undefined;
    abandoned = ended?.lease ?? abandoned;
    await ended?.stop();
  }

  async function release() {
    if (abandoned) await store.releaseLease(abandoned);
    abandoned = undefined;
  }

  async function tick() {
    const validUntil = clock.now() + times.durationMs;
    if (holding) {
      const isKept =
        clock.now() < holding.validUntil &&
        (await store.renewLease(holding.lease, times.durationMs, holding.callsInLastMinute()));
      if (isKept && clock.now() < holding.validUntil) holding.validUntil = validUntil;
      else {
        log.warn("Lost the project's lease");
        await stepDown();
      }
    } else {
      await release();
      const lease = await store.claimLease(project, times.durationMs);
      if (lease && signal.aborted) abandoned = lease;
      else if (lease) holding = take(lease, validUntil);
    }
    isFailing = false;
  }

  /** Callers couldn't reach the database either. Starting a new term is what measures that outage for expiry. */
  async function tickOrStepDown() {
    try {
      await tick();
    } catch (err) {
      if (!isFailing) log.error({ err }, 'Cannot reach the database; the project waits until it is back');
      isFailing = true;
      await stepDown();
    }
  }

  const onError = (err: unknown) => log.error({ err }, 'Cannot stop driving the project');
  await runTicker(tickOrStepDown, { clock, intervalMs: times.renewalMs, signal, onError });
  await stepDown();
  await release().catch((err) => log.warn({ err }, 'Cannot release the lease; it will run out'));
}
