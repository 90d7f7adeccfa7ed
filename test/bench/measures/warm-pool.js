// The time from the POST to the long poll's reply for a claim: on a quiet service, and in another team's burst.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '#src/model/duration.js';
import { startGke } from '../harness/gke.js';
import { millisecondsOf, paced, succeeded, times } from '../harness/load.js';
import { figure, median, percentile, under } from '../harness/rows.js';
import { DEFAULT_BUDGET, serve, TEAMS } from '../harness/service.js';

const QUICK_ZONE = 'us-east1-b';
const [BUSY, CLAIMING, SINGLE] = TEAMS;

export async function measure(run) {
  const [claims, burst, createMs] = [run.scaled(20), run.scaled(200), run.scaled(30 * SECOND)];
  const gke = await startGke(run, { createMs, durationJitter: 0.1, locations: { [QUICK_ZONE]: { createMs: SECOND } } });
  const warmPools = { e2e: { size: claims, teams: [CLAIMING] } };
  const { as } = await serve(run, { gke, settings: { ...DEFAULT_BUDGET, warmPools } });
  const doneAt = new Map();
  gke.model.onOperationDone(({ clusterName, time }) => doneAt.set(clusterName, time));

  async function poolIsFull() {
    while ((await as(CLAIMING).read('/v1/warm-pools')).warmPools[0].ready < claims) await sleep(SECOND, undefined, run);
  }
  async function claim() {
    const [{ cause }] = succeeded(await as(CLAIMING).create({ warmPool: 'e2e' })).attempts;
    if (cause !== 'WARM') throw new Error(`An attempt was ${cause}, and not WARM`);
  }
  const timeClaims = () => paced(run, { count: claims, everyMs: SECOND }, () => millisecondsOf(claim));
  async function singleCreate() {
    const startedAt = Date.now();
    const { attempts } = succeeded(await as(SINGLE).create({ locations: [QUICK_ZONE] }));
    return { lagMs: Date.now() - doneAt.get(attempts[0].gkeName), tookMs: Date.now() - startedAt };
  }

  await poolIsFull();
  const quiet = await timeClaims();
  await poolIsFull();

  const doneBefore = doneAt.size;
  const started = await Promise.all(times(burst, () => as(BUSY).start('POST', '/v1/clusters', {})));
  const finishing = Promise.all(
    started.map(async ({ id }) => succeeded(await as(BUSY).read(`/v1/operations/${id}?wait=5m`))),
  );
  while (doneAt.size < doneBefore + burst / 4) await sleep(100, undefined, run);
  const [busy, single] = await Promise.all([timeClaims(), sleep(5 * SECOND).then(singleCreate), finishing]);

  run.note(
    `${claims} claims, one a second, at the default budget. In the burst they start when a quarter of ${burst} creates of about ${createMs / SECOND} s are DONE.`,
  );
  run.note(`The single create takes GKE 1 s, and took its caller ${figure(single.tookMs)} ms.`);
  const inBurst = `A warm claim while another team's ${burst} creates finish`;
  return [
    {
      measure: 'p95 of a warm claim on a quiet service',
      ours: percentile(quiet, 95),
      unit: 'ms',
      target: under(250, 'ms'),
    },
    {
      measure: `${inBurst}: median`,
      ours: median(busy),
      baseline: median(quiet),
      unit: 'ms',
      target: under(250, 'ms'),
    },
    {
      measure: `${inBurst}: slowest`,
      ours: Math.max(...busy),
      baseline: Math.max(...quiet),
      unit: 'ms',
      target: under(1000, 'ms'),
    },
    {
      measure: "The lag of a third team's single create in that burst",
      ours: single.lagMs,
      unit: 'ms',
      target: under(10_000, 'ms'),
    },
  ];
}
