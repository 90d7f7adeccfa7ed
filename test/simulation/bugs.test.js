import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { BUGS } from './bugs.js';
import { plant, run } from './plant.js';

t.setTimeout(600_000);

const MOST_SEEDS_SEARCHED = 500;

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
