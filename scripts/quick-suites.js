// Which suites are quick: those that stay in one process. A suite is slow if it, or a helper that it imports, can
// start a program, so a new suite is sorted without being listed anywhere.
import { readdirSync } from 'node:fs';
import { build } from 'esbuild';

const STARTS_PROGRAMS = ['node:child_process', 'test/support/programs.js'];

export async function findQuickSuites() {
  const suites = readdirSync('test', { recursive: true })
    .filter((path) => path.endsWith('.test.js'))
    .map((path) => `test/${path}`);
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
  });

  function isQuick(suite) {
    const reached = new Set([suite]);
    for (const file of reached) {
      for (const { path } of metafile.inputs[file]?.imports ?? []) reached.add(path);
    }
    return !STARTS_PROGRAMS.some((name) => reached.has(name));
  }
  return suites.filter(isQuick).sort();
}
