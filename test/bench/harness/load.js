import { setTimeout as sleep } from 'node:timers/promises';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Starts the tasks on a schedule, however long each takes, so that a slow service can't thin out its own load. */
export const paced = ({ signal }, { count, everyMs }, task) =>
  Promise.all(times(count, (index) => sleep(index * everyMs, index, { signal }).then(task)));

/** Runs `count` tasks, each caller starting its next as soon as its last has ended. */
export async function flatOut({ count, callers }, task) {
  let started = 0;
  await Promise.all(
    times(callers, async () => {
      while (started < count) await task(started++);
    }),
  );
}

export async function millisecondsOf(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** A quick failure must never count as a quick result. */
export function succeeded(operation) {
  if (operation.state !== 'SUCCEEDED') throw new Error(`An operation is ${operation.state}: ${operation.message}`);
  return operation;
}

const WARM_UP_READS = 10;
const LONGEST_QUERY_MS = 8000;

/** The two services take turns, read by read, so that the machine's noise falls on both. */
export async function timesInTurn(apis, path, reads) {
  const deadline = Date.now() + LONGEST_QUERY_MS;
  const samples = apis.map(() => []);
  for (let read = -WARM_UP_READS; read < reads && (read < 1 || Date.now() < deadline); read++) {
    for (const [index, api] of apis.entries()) {
      const ms = await millisecondsOf(() => api.read(path));
      if (read >= 0) samples[index].push(ms);
    }
  }
  return samples;
}
