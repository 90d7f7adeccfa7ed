import { startEmulator } from '#src/emulator/emulator.js';
import { sleep } from '#src/runtime/clock.js';
import { seededRandom } from '#test/support/random.js';
import { sum } from './rows.js';

export const PROJECT = 'demo';
export const ZONE = 'us-central1-a';

/** No quota of the emulator's holds a measure back. */
export const ROOMY = { maxClustersPerZone: 100_000, podAddressesPerNetwork: 2 ** 40 };

/** The emulator, in the process that makes the load. */
export async function startGke(run, settings) {
  const emulator = await startEmulator({ settings: { ...ROOMY, ...settings }, random: seededRandom(run.name) });
  run.teardown(emulator.close);
  return emulator;
}

export const totalOf = (callCounts) => sum(Object.values(callCounts));

export const inWords = (callCounts) =>
  Object.entries(callCounts)
    .map(([method, count]) => `${count} ${method}`)
    .join(', ');

/** The baseline: create a cluster, and read its operation on every tick. It ignores quota, and never reads the cluster. */
export async function createAndPoll({ transport, clock, intervalMs }, name) {
  const parent = `projects/${PROJECT}/locations/${ZONE}`;
  const options = { timeoutMs: 30_000 };
  let operation = await transport('CreateCluster', { parent, cluster: { name, initialNodeCount: 1 } }, options);
  const startedAt = clock.now();
  for (let tick = 1; operation.status !== 'DONE'; tick++) {
    await sleep(clock, startedAt + tick * intervalMs - clock.now());
    operation = await transport('GetOperation', { name: `${parent}/operations/${operation.name}` }, options);
  }
  if (operation.statusMessage) throw new Error(`The baseline's create failed: ${operation.statusMessage}`);
  return { gkeName: name, noticedAt: clock.now() };
}
