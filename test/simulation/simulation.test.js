import t from 'tap';
import { ROOT, run } from './plant.js';
import { simulate } from './simulate.js';

t.setTimeout(600_000);

const SEEDS = 40;
const TROUBLES = [
  ...['CRASH', 'crashLoop', 'changeSettings', 'loseWakeUps', 'DATABASE_REWOUND', 'NAME_TAKEN', 'LANDED_LATE'],
  ...['HEDGE', 'FALLBACK', 'WARM', 'TIMED_OUT', 'REASON_EXPIRED', 'REASON_VANISHED', 'REASON_ORPHANED'],
  ...['LEFTOVERS_FOUND', 'LEFTOVERS_DELETED'],
];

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
