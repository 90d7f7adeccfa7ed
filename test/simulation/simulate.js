// One seeded run: callers and GKE misbehave for a while, and then GKE recovers and everything must drain away.

import { createCluster } from '#src/clusters/create.js';
import { deleteCluster } from '#src/clusters/delete.js';
import { updateCluster } from '#src/clusters/update.js';
import { HOUR, MINUTE, SECOND } from '#src/model/duration.js';
import { Refusal } from '#src/model/refusal.js';
import { cancelOperation } from '#src/operations/requests.js';
import { sleep } from '#src/runtime/clock.js';
import { StoreUnavailable } from '#src/store/database.js';
import { seededRandom } from '#test/support/random.js';
import { createWorld } from '#test/support/world.js';
import { createReferee } from './referee.js';
import { ACTIVE_MS, createDice, drawCreate, drawGke, drawSettings, ZONES } from './scenario.js';

const LEASE_TIMES = { durationMs: 8 * MINUTE, renewalMs: 2 * MINUTE };
/** Longer than the latest landing and a sweep after it. */
const QUIET_MS = 12 * MINUTE;

/** Gives the violations, and counts of what happened. */
export async function simulate(seed, { onEvent } = {}) {
  const dice = createDice(seededRandom(`scenario ${seed}`));
  const { between, chance, pick } = dice;
  const settings = drawSettings(dice);
  const gkeSettings = drawGke(dice);
  const seen = new Map();
  const count = (what) => seen.set(what, (seen.get(what) ?? 0) + 1);

  let crashesLeft = pick([0, 1, 2, 4]);
  let boundariesToCrash = between(20, 1000);
  let restarting = Promise.resolve();
  const referee = createReferee(settings, () => world);
  const world = createWorld({
    seed,
    gke: gkeSettings,
    leaseTimes: LEASE_TIMES,
    onCall: referee.onCall,
    onBoundary: () => crashesLeft > 0 && --boundariesToCrash === 0 && crash(),
    onCommit(writes) {
      referee.onCommit(writes);
      for (const event of writes.events) onEvent?.({ at: writes.now, ...event });
      for (const { type, message } of writes.events) count(/landed late/.test(message) ? 'LANDED_LATE' : type);
      for (const { before, after } of writes.attempts) if (before?.clusterId !== after.clusterId) count(after.cause);
      for (const { before, after } of writes.clusters)
        if (after.deleteReason !== before?.deleteReason) count(`REASON_${after.deleteReason}`);
    },
  });
  world.landsLate = gkeSettings.faults.some((fault) => fault.landLateMs || fault.delayMs);
  const { clock, gke } = world;

  function restart(downMs) {
    const outage = { from: clock.now() };
    referee.outages.push(outage);
    restarting = world.kill().then(async () => {
      await sleep(clock, downMs);
      await world.start(settings);
      outage.to = clock.now();
    });
  }

  function crash() {
    crashesLeft--;
    boundariesToCrash = between(5, 700);
    count('CRASH');
    restart(pick([0, SECOND, 40 * SECOND, 7 * MINUTE]));
  }

  /** As a client does: the same request again until some process answers. Undefined if it is refused. */
  async function ask(request) {
    for (;;) {
      await restarting;
      try {
        if (world.context()) return await request(world.context());
      } catch (error) {
        if (error instanceof Refusal) return undefined;
        if (!(error instanceof StoreUnavailable)) throw error;
      }
    }
  }

  async function job(index) {
    await sleep(clock, between(0, chance(0.5) ? SECOND : ACTIVE_MS));
    const caller = { name: `job-${index}`, team: pick(['red', 'blue', 'green']), role: 'user' };
    const request = drawCreate(dice, settings);
    const send = () => ask((context) => createCluster(context, { caller, idempotencyKey: caller.name }, request));
    const [create, repeat] = await Promise.all([send(), chance(0.3) ? send() : undefined]);
    if (!create) return;
    if (repeat && repeat.id !== create.id) referee.violate('one operation for a key', caller.name);

    for (let steps = between(0, 4); steps > 0; steps--) {
      await sleep(clock, pick([0, between(1, 20) * SECOND, between(1, 5) * MINUTE]));
      await pick([heartbeat, heartbeat, heartbeat, remove, cancel])({ caller }, create);
    }
  }

  async function heartbeat(asking, { clusterId }) {
    const ttlMs = between(1, 8) * MINUTE;
    await ask(async (context) => {
      referee.extend(clusterId, clock.now() + ttlMs, { isConfirmed: false });
      const until = clock.now() + ttlMs;
      await updateCluster(context, asking, clusterId, { ttl: `${ttlMs}ms` });
      referee.extend(clusterId, until, { isConfirmed: true });
    });
  }

  function remove(asking, { clusterId }) {
    referee.release(clusterId);
    return ask((context) => deleteCluster(context, asking, clusterId, pick(['30s', '10m'])));
  }

  const cancel = (asking, { id }) => ask((context) => cancelOperation(context, asking, id));
  const ours = () => gke.clusters().filter(({ name }) => !name.startsWith('foreign'));

  async function meddle() {
    await sleep(clock, between(0, ACTIVE_MS));
    const victim = pick(ours());
    if (!victim) return;
    const path = `projects/${victim.project}/locations/${victim.location}/clusters/${victim.name}`;
    const act = pick(['startMaintenance', 'startMaintenance', 'vanish', 'breakCluster']);
    if (gke[act](path, between(1, 12) * MINUTE) && act !== 'startMaintenance') referee.tamper(victim.name);
  }

  /** One with no labels, one of another Slipway, and one that copies this Slipway's labels. */
  async function plantForeignClusters() {
    const { instanceId } = world.context().store;
    const labels = [{}, { 'slipway-instance': 'another' }, { 'slipway-instance': instanceId }];
    gke.configure({ faults: [], locations: {} });
    for (const [index, own] of labels.entries()) {
      const resourceLabels = index === 0 ? own : { ...own, 'slipway-attempt': 'at_copied' };
      const cluster = { name: `foreign-${index}`, initialNodeCount: 1, resourceLabels };
      await gke.call('CreateCluster', { parent: `projects/demo/locations/${ZONES[0]}`, cluster });
    }
    gke.configure(gkeSettings);
  }

  async function drain() {
    crashesLeft = 0;
    await restarting;
    gke.configure({ faults: [], missingZones: [] });
    if (settings.warmPools.e2e) {
      settings.warmPools.e2e.size = 0;
      restart(0);
      await restarting;
    }
    const { store } = world.context();
    const giveUpAt = clock.now() + 4 * HOUR;
    for (let quietSince = clock.now(); clock.now() - quietSince < QUIET_MS && clock.now() < giveUpAt; ) {
      await sleep(clock, 4 * MINUTE);
      if (ours().length + (await store.projectsWithWork()).length > 0) quietSince = clock.now();
    }
    for (const { name } of ours()) referee.violate('nothing is left', `${name} is still in GKE`);
    for (const { id } of await store.projectsWithWork()) referee.violate('nothing is left', `${id} is not DELETED`);
  }

  async function run() {
    await world.start(settings);
    await plantForeignClusters();
    const jobs = Array.from({ length: between(2, 7) }, (_, index) => job(index));
    await Promise.all([...jobs, ...Array.from({ length: between(0, 3) }, meddle)]);
    await sleep(clock, between(0, 15) * MINUTE);
    await drain();
  }

  await clock.run(run());
  const creators = [...referee.operations.values()].filter(({ kind, team }) => kind === 'CREATE_CLUSTER' && team);
  if (new Set(creators.map(({ createdBy }) => createdBy)).size < creators.length)
    referee.violate('one operation for a key', 'a job has two');
  for (const { id, endedAt } of referee.operations.values())
    if (endedAt === undefined) referee.violate('ends once', `${id} never ended`);
  for (const { severity, message, err } of world.logged) {
    if (severity === 'ERROR' && !/killed/.test(err?.message))
      referee.violate('no unexpected error', `${message}: ${err?.stack}`);
  }
  await world.close();
  if (clock.pendingTimers() > 0) referee.violate('nothing is left', 'a timer outlived the service');
  return { violations: referee.violations, seen };
}
