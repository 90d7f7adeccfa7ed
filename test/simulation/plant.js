import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Copies the compiled code and the simulation to the directory, with one bug. A module hook would slow every import. */
export function plant(directory, { file, from, to }) {
  for (const part of ['package.json', 'dist/src', 'test/simulation', 'test/support']) {
    cpSync(join(ROOT, part), join(directory, part), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(directory, 'node_modules'));
  const path = join(directory, 'dist/src', file);
  const source = readFileSync(path, 'utf8');
  if (!source.includes(from)) throw new Error(`${file} no longer holds: ${from}`);
  writeFileSync(path, source.replace(from, to));
}

/** Without the test runner's environment, since measuring coverage makes a seed several times slower. */
export function run(cwd, flags) {
  const node = [process.execPath, '--min-semi-space-size=32', '--max-semi-space-size=64', '--single-threaded-gc'];
  return spawnSync('env', ['-i', ...node, 'test/simulation/run.js', ...flags.map(String)], {
    cwd,
    encoding: 'utf8',
    timeout: 300_000,
  });
}
