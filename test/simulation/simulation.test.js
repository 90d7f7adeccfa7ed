import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { BUGS } from './bugs.js';
import { plant, ROOT } from './plant.js';
import { simulate } from './simulate.js';

t.setTimeout(600_000);

const SEEDS = 40;
const MOST_SEEDS_SEARCHED = 500;
const TROUBLES = [
  ...['CRASH', 'crashLoop', 'changeSettings', 'loseWakeUps', 'DATABASE_REWOUND', 'NAME_TAKEN', 'LANDED_LATE'],
  ...['HEDGE', 'FALLBACK', 'WARM', 'TIMED_OUT', 'REASON_EXPIRED', 'REASON_VANISHED', 'REASON_ORPHANED'],
  ...['LEFTOVERS_FOUND', 'LEFTOVERS_DELETED'],
];

/** Without the test runner's environment, since measuring coverage makes a seed several times slower. */
function run(cwd, flags) {
  return spawnSync('env', ['-i', process.execPath, 'test/simulation/run.js', ...flags.map(String)], {
    cwd,
    encoding: 'utf8',
    timeout: 300_000,
  });
}

t.test(`${SEEDS} seeds pass every check, and between them meet every kind of trouble`, async (t) => {
  const { status, stdout } = run(ROOT, ['--seeds', SEEDS]);
  t.match(stdout, `${SEEDS} seeds from 1: no violation`);
  t.equal(status, 0);
  for (const kind of TROUBLES) t.match(stdout, kind);
});

t.test('eviction and the refill of a pool do not chase each other', async (t) => {
  t.match(run(ROOT, ['--from', 52, '--seeds', 1]).stdout, 'no violation');
});

t.test('a seed runs the same way twice', async (t) => {
  const traces = [[], []];
  for (const trace of traces) await simulate(7, { onEvent: (event) => trace.push(event) });
  t.ok(traces[0].length > 10);
  t.same(traces[0], traces[1]);
});

for (const { bug, check, seed, ...mutation } of BUGS) {
  t.test(`"${check}" catches ${bug}`, async (t) => {
    const copy = mkdtempSync(join(tmpdir(), 'slipway-bug-'));
    t.teardown(() => rmSync(copy, { recursive: true }));
    plant(copy, mutation);
    const { stdout, stderr } = run(copy, ['--from', seed, '--seeds', MOST_SEEDS_SEARCHED, '--check', check]);
    t.match(stdout + stderr, `\n  ${check}: `);
    const [, caughtAt] = stdout.match(/^Seed (\d+) fails/) ?? [];
    if (caughtAt && Number(caughtAt) !== seed) t.comment(`To save the search, set its seed in bugs.js to ${caughtAt}.`);
  });
}
