import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import t from 'tap';
import { findProgram, needs } from '#test/support/programs.js';

t.test("actionlint finds no fault in the project's workflows", needs('actionlint'), async (t) => {
  const workflows = readdirSync('.github/workflows').map((name) => `.github/workflows/${name}`);
  const { status, stdout, stderr } = spawnSync(findProgram('actionlint'), workflows, { encoding: 'utf8' });
  t.equal(stdout + stderr, '');
  t.equal(status, 0);
});
