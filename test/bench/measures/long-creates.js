// GKE calls for creates of five minutes, beside a 10 s loop for each. Time is virtual, so there are no sockets: both
// sides call the emulator's model, and the service is asked through the functions that its routes call.

import { createCluster } from '#src/clusters/create.js';
import { createGkeModel } from '#src/emulator/model.js';
import { GkeError } from '#src/gke/transport.js';
import { MINUTE } from '#src/model/duration.js';
import { awaitOperation } from '#src/operations/requests.js';
import { sleep } from '#src/runtime/clock.js';
import { createLog } from '#src/server/log.js';
import { resolveSettings } from '#src/server/resolve-settings.js';
import { startService } from '#src/server/service.js';
import { seededRandom } from '#test/support/random.js';
import { createVirtualClock } from '#test/support/virtual-clock.js';
import { createAndPoll, inWords, ROOMY, totalOf } from '../harness/gke.js';
import { succeeded, times } from '../harness/load.js';
import { figure, percentile, timesFewer } from '../harness/rows.js';
import { SETTINGS } from '../harness/service.js';

const EVERY_MS = 20;
const LONGEST_RUN_MS = 20 * MINUTE;

/** Makes `count` clusters with the function that `prepare` gives. */
async function observe(run, count, prepare) {
  const clock = createVirtualClock();
  const settings = { ...ROOMY, createMs: 5 * MINUTE, durationJitter: 0.25 };
  const model = createGkeModel({ clock, random: seededRandom('gke'), settings });
  run.teardown(model.close);
  const doneAt = new Map();
  model.onOperationDone(({ clusterName, time }) => doneAt.set(clusterName, time));
  const transport = (method, request, { fieldMask }) =>
    model.call(method, request, { fieldMask }).catch(({ code, message, reason, retryAfterMs }) => {
      throw new GkeError(code, message, { reason, retryAfterMs });
    });

  const create = await prepare(run, { clock, transport });
  const creates = times(count, (index) => sleep(clock, index * EVERY_MS).then(() => create(`job-${index}`)));
  const noticed = await clock.run(Promise.all(creates), LONGEST_RUN_MS);
  const lags = noticed.map(({ gkeName, noticedAt }) => noticedAt - doneAt.get(gkeName));
  return { calls: model.callCounts(), lagMs: percentile(lags, 95) };
}

async function throughService(run, { clock, transport }) {
  const { context, close } = await startService(await resolveSettings({ ...SETTINGS, database: ':memory:' }), {
    log: createLog('error', process.stderr),
    clock,
    random: seededRandom('service'),
    gke: { transport, clusterToken: async () => '', close: async () => {} },
  });
  run.teardown(() => clock.run(close()));
  const caller = { name: 'ci', team: 'ci', role: 'user' };
  const longPoll = { waitMs: LONGEST_RUN_MS, cutShort: new Promise(() => {}) };
  return async (name) => {
    const { id } = await createCluster(context, { caller, requestId: name }, { name });
    const { attempts } = succeeded(await awaitOperation(context, caller, id, longPoll));
    return { gkeName: attempts[0].gkeName, noticedAt: clock.now() };
  };
}

const throughLoops = (_run, parts) => (name) => createAndPoll({ ...parts, intervalMs: 10_000 }, name);

export async function measure(run) {
  const count = run.scaled(200);
  const ours = await observe(run, count, throughService);
  const loops = await observe(run, count, throughLoops);

  run.note(`On a virtual clock: a create every ${EVERY_MS} ms, ±25% in length, with the default request budget.`);
  run.note(
    `Ours: ${inWords(ours.calls)}. p95 lag: ${figure(ours.lagMs)} ms, and the loops' ${figure(loops.lagMs)} ms.`,
  );
  return [
    {
      measure: `GKE calls, ${count} creates of about 5 minutes, beside a 10 s loop each`,
      ours: totalOf(ours.calls),
      baseline: totalOf(loops.calls),
      target: timesFewer(1.5),
    },
  ];
}
