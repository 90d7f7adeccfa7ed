import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { simulate } from './simulate.js';

t.setTimeout(400_000);

/** Without the test runner's environment, since measuring coverage makes a seed several times slower. */
function run(seeds, mutation) {
  const hook = mutation ? ['--import', new URL('mutate.js', import.meta.url).href] : [];
  const args = [...hook, fileURLToPath(new URL('run.js', import.meta.url)), '--seeds', String(seeds)];
  return spawnSync('env', ['-i', `MUTATION=${JSON.stringify(mutation)}`, process.execPath, ...args], {
    encoding: 'utf8',
  });
}

t.test('200 seeds break no invariant, and between them meet every kind of trouble', async (t) => {
  const { status, stdout } = run(200);
  t.match(stdout, '200 seeds from 1: no violation');
  t.equal(status, 0);
  for (const kind of [
    'CRASH',
    'HEDGE',
    'FALLBACK',
    'WARM',
    'LANDED_LATE',
    'TIMED_OUT',
    'REASON_EXPIRED',
    'REASON_VANISHED',
  ]) {
    t.match(stdout, kind);
  }
});

t.test('a seed runs the same way twice', async (t) => {
  const traces = [[], []];
  for (const trace of traces) await simulate(7, { onEvent: (event) => trace.push(event) });
  t.ok(traces[0].length > 10);
  t.same(traces[0], traces[1]);
});

const BUGS = {
  'taking a clean DONE as success': {
    breaks: 'a success is usable',
    file: 'attempts/send.js',
    from: "verdict !== 'usable'",
    to: 'false',
  },
  'forgetting a create that lands late': {
    breaks: 'nothing is left',
    file: 'clusters/sweep.js',
    from: "attempt.state === 'GONE'",
    to: 'false',
  },
  'a heartbeat that extends nothing': {
    breaks: 'an unexpired winner is left alone',
    file: 'clusters/requests.js',
    from: 'cluster.expiresAt = change.now + ttlMs',
    to: '',
  },
  'one cluster too many in a project': {
    breaks: 'limits hold',
    file: 'scheduling/limits.js',
    from: '{ project }) >= maxClusters',
    to: '{ project }) > maxClusters',
  },
  'not waking at a deadline': {
    breaks: 'ends by its deadline',
    file: 'server/driver.js',
    from: '...open.map(givesUpAt),',
    to: '',
  },
};

for (const [bug, { breaks, ...mutation }] of Object.entries(BUGS)) {
  t.test(`the simulation catches ${bug}`, async (t) => {
    const { status, stdout, stderr } = run(300, mutation);
    t.match(stdout + stderr, new RegExp(`Seed \\d+ fails:\\n {2}${breaks}:`));
    t.equal(status, 1);
  });
}
