import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { scratchFolder } from '#test/support/process.js';
import { findProgram, needs } from '#test/support/programs.js';
import { recipesWith } from './recipes.js';

t.test("actionlint finds no fault in the manual's workflows", needs('actionlint'), async (t) => {
  const cwd = scratchFolder(t);
  for (const folder of ['.git', '.github/workflows']) mkdirSync(join(cwd, folder), { recursive: true });
  cpSync('action', join(cwd, 'action'), { recursive: true });
  function lint(workflow) {
    // Only of a local Action does it know the inputs and outputs.
    writeFileSync(
      join(cwd, '.github/workflows/recipe.yml'),
      workflow.replaceAll(/acme\/slipway\/action@\S+/g, './action'),
    );
    const { stdout, stderr } = spawnSync(findProgram('actionlint'), { cwd, encoding: 'utf8' });
    return stdout + stderr;
  }

  const workflows = recipesWith(/^jobs:/m);
  t.same(workflows.map(lint), ['', '', '']);
  t.match(lint(workflows[0].replace('keep-failed', 'keep')), 'input "keep" is not defined');
});
