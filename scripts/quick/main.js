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
import { quickSuites, suitesAt } from './suites.js';

const WATCHED = ['src', 'routes', 'test'];
const PASSING_LINES = /^ *(ok \d|1\.\.\d|# Subtest|TAP version).*\n+/gm;
const { 'node-arg': nodeArgs, timeout } = parse(readFileSync('.taprc', 'utf8'));
const { values, positionals: paths } = parseArgs({ options: { watch: { type: 'boolean' } }, allowPositionals: true });
const failing = new Set();

const secondsSince = (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`;
const paint = (colour, text) => (process.stdout.hasColors?.() ? styleText(colour, text) : text);

async function runSuite(suite) {
  const start = performance.now();
  const options = { env: { ...process.env, TAP_TIMEOUT: timeout }, maxBuffer: Infinity };
  try {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--enable-source-maps', ...nodeArgs, suite],
      options,
    );
    failing.delete(suite);
    console.log(`${paint('green', 'ok')} ${suite} (${secondsSince(start)})`);
    for (const [skipped] of stdout.matchAll(/ok \d+ - .* # SKIP.*/g)) console.log(paint('yellow', `   ${skipped}`));
  } catch ({ stdout, stderr }) {
    failing.add(suite);
    console.log(`${paint('red', 'not ok')} ${suite}\n${stdout.replace(PASSING_LINES, '')}${stderr}`);
  }
}

/** Whether all passed. After the signal no more suites start, but none is killed, lest it leave a server behind. */
async function runOnce(signal) {
  const start = performance.now();
  let suites;
  try {
    await compile();
    suites = paths.length > 0 ? paths.flatMap(suitesAt) : await quickSuites();
  } catch (error) {
    console.log(paint('red', error.message));
    return false;
  }
  // Those that failed last time go first, and then the biggest, so that no long one starts last.
  suites.sort((a, b) => failing.has(b) - failing.has(a) || statSync(b).size - statSync(a).size);
  await pLimit(availableParallelism()).map(suites, (suite) => signal?.aborted || runSuite(suite));
  if (signal?.aborted) return false;
  const failed = suites.filter((suite) => failing.has(suite));
  console.log(`\n${suites.length - failed.length} of ${suites.length} suites passed in ${secondsSince(start)}.`);
  for (const suite of failed) console.log(`${paint('red', 'not ok')} ${suite}`);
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
