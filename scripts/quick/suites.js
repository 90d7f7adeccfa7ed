// Finds the suites, and sorts the quick from the slow by what they import, so that none is listed anywhere.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';

/** A suite is slow if it reaches one of these, itself or through a helper: it starts programs, or the whole service. */
const SLOW_IMPORTS = ['node:child_process', 'test/support/programs.js', 'test/support/service.js'];

/** Each test of such a suite makes a world of its own, so they can share a process, which loads and warms the code once. */
const WORLD = 'test/support/world.js';

/** The file itself, or every suite in the folder. */
export function suitesAt(path) {
  if (!existsSync(path)) throw new Error(`No file or folder "${path}"`);
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.test.js'));
  if (names.length === 0) throw new Error(`No *.test.js in "${path}"`);
  return names.map((name) => join(path, name));
}

/** Gives the suites in batches, each to run in one process. */
export async function quickBatches() {
  const suites = suitesAt('test');
  const { metafile } = await build({
    entryPoints: suites,
    external: ['#src/*', '#routes/*'],
    packages: 'external',
    platform: 'node',
    format: 'esm',
    bundle: true,
    metafile: true,
    write: false,
    outdir: 'unwritten',
    logLevel: 'silent',
  });

  function reaches(suite, paths) {
    const reached = new Set([suite]);
    for (const file of reached) {
      for (const { path } of metafile.inputs[file]?.imports ?? []) reached.add(path);
    }
    return paths.some((path) => reached.has(path));
  }

  const quick = suites.filter((suite) => !reaches(suite, SLOW_IMPORTS));
  const sharing = quick.filter((suite) => reaches(suite, [WORLD]));
  const length = Math.min(availableParallelism(), sharing.length);
  return [
    ...Array.from({ length }, (_, batch) => sharing.filter((_suite, index) => index % length === batch)),
    ...quick.filter((suite) => !sharing.includes(suite)).map((suite) => [suite]),
  ];
}
