// Compiles, and runs the quick suites, or those at the given paths, with no coverage.
// It starts them itself, because the `tap` command spends its first 15 seconds in a fresh clone on building plugins.
// Usage: node scripts/quick/main.js [--watch] [PATH...]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, watch } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify, styleText } from 'node:util';
import pLimit from 'p-limit';
import { parse } from 'yaml';
import { compile } from './compile.js';
import { quickBatches, suitesAt } from './suites.js';

const WATCHED = ['src', 'routes', 'test'];
const PASSING_LINES = /^ *(ok \d|1\.\.\d|# Subtest|TAP version).*\n+/gm;
const { 'node-arg': nodeArgs, timeout } = parse(readFileSync('.taprc', 'utf8'));
const { values, positionals: paths } = parseArgs({ options: { watch: { type: 'boolean' } }, allowPositionals: true });
const failing = new Set();

const secondsSince = (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`;
const paint = (colour, text) => (process.stdout.hasColors?.() ? styleText(colour, text) : text);

async function runBatch(suites) {
  const start = performance.now();
  const name = suites.join(' ');
  const options = { env: { ...process.env, TAP_TIMEOUT: timeout }, maxBuffer: Infinity };
  const files = [...suites.slice(0, -1).map((suite) => `--import=./${suite}`), suites.at(-1)];
  try {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--enable-source-maps', ...nodeArgs, ...files],
      options,
    );
    failing.delete(name);
    console.log(`${paint('green', 'ok')} ${name} (${secondsSince(start)})`);
    for (const [skipped] of stdout.matchAll(/ok \d+ - .* # SKIP.*/g)) console.log(paint('yellow', `   ${skipped}`));
  } catch ({ stdout, stderr }) {
    failing.add(name);
    console.log(`${paint('red', 'not ok')} ${name}\n${stdout.replace(PASSING_LINES, '')}${stderr}`);
  }
}

/** Whether all passed. After the signal no more suites start, but none is killed, lest it leave a server behind. */
async function runOnce(signal) {
  const start = performance.now();
  let batches;
  try {
    await compile();
    batches = paths.length > 0 ? paths.flatMap(suitesAt).map((suite) => [suite]) : await quickBatches();
  } catch (error) {
    console.log(paint('red', error.message));
    return false;
  }
  const hasFailed = (suites) => failing.has(suites.join(' '));
  const sizeOf = (suites) => suites.reduce((sum, suite) => sum + statSync(suite).size, 0);
  // Those that failed last time go first, and then the biggest, so that no long one starts last.
  batches.sort((a, b) => hasFailed(b) - hasFailed(a) || sizeOf(b) - sizeOf(a));
  await pLimit(availableParallelism()).map(batches, (suites) => signal?.aborted || runBatch(suites));
  if (signal?.aborted) return false;
  const failed = batches.filter(hasFailed);
  console.log(
    `\n${batches.flat().length} suites ran in ${secondsSince(start)}${failed.length > 0 ? '' : ', and passed'}.`,
  );
  for (const suites of failed) console.log(`${paint('red', 'not ok')} ${suites.join(' ')}`);
  return failed.length === 0;
}

/** Aborts at the next change. Folder by folder, as Node 20's recursive watch loses a file that is saved by renaming. */
function nextChange() {
  const changed = new AbortController();
  const inner = WATCHED.flatMap((top) => readdirSync(top, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isDirectory())
    .map(({ parentPath, name }) => join(parentPath, name));
  const watchers = [...WATCHED, ...inner].map((folder) => watch(folder, () => changed.abort()));
  changed.signal.addEventListener('abort', () => {
    for (const watcher of watchers) watcher.close();
  });
  return changed.signal;
}

while (values.watch) {
  const signal = nextChange();
  await runOnce(signal);
  if (!signal.aborted) {
    console.log('Waiting for a change.');
    await once(signal, 'abort');
  }
  console.log('\nFiles have changed.');
  // An editor's save, or a checkout, is several changes.
  await sleep(200);
}
process.exitCode = (await runOnce()) ? 0 : 1;
