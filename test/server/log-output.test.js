import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, existsSync, openSync, readFileSync, readSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { freePort } from '#src/emulator/kubernetes/api-server.js';
import { createLogOutput } from '#src/server/log-output.js';
import { eventually } from '#test/support/eventually.js';
import { SLIPWAY, scratchFolder, UNMEASURED } from '#test/support/process.js';
import { findProgram, needs } from '#test/support/programs.js';

function openPipe(t) {
  const path = join(scratchFolder(t), 'pipe');
  execFileSync('mkfifo', [path]);
  const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
  t.teardown(() => closeSync(writer));
  return { path, reader, writer };
}

function readSome(reader) {
  const buffer = Buffer.alloc(1 << 20);
  try {
    return buffer.toString('utf8', 0, readSync(reader, buffer));
  } catch {
    return '';
  }
}

t.test('a reader that stalls gets whole lines in order, up to a bound, and then the count of the rest', async (t) => {
  const { reader, writer } = openPipe(t);
  t.teardown(() => closeSync(reader));
  const output = createLogOutput(writer, (dropped) => output.write(`dropped ${dropped}\n`));
  const lines = Array.from({ length: 600 }, (_, index) => String(index).padEnd(10_000, '.'));
  for (const line of lines) output.write(`${line}\n`);
  output.drain();

  let text = '';
  await eventually(() => {
    text += readSome(reader);
    return text.includes('dropped');
  });
  const kept = text.split('\n').length - 2;
  t.ok(kept > 400 && kept < 550, `${kept} lines were held`);
  t.ok(text === [...lines.slice(0, kept), `dropped ${600 - kept}`, ''].join('\n'));
});

t.test('a closed pipe drops lines until it has a reader again', async (t) => {
  const { path, reader, writer } = openPipe(t);
  const output = createLogOutput(writer, (dropped) => output.write(`dropped ${dropped}\n`));
  closeSync(reader);
  for (const line of ['one\n', 'two\n']) output.write(line);
  const next = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  t.teardown(() => closeSync(next));
  output.write('three\n');
  t.equal(readSome(next), 'three\ndropped 2\n');
});

/** Runs the service under a launcher that spoils its standard output, and has it log until it drops lines. */
async function serveUntilDropping(t, launcher) {
  const [cwd, port] = [scratchFolder(t), await freePort()];
  const serve = ['dev', '--port', port, '--database', ':memory:', '--kubernetes', 0].map(String);
  const [program, ...words] = [...launcher, ...UNMEASURED, process.execPath, SLIPWAY, ...serve];
  const env = { PATH: process.env.PATH, HOME: cwd, METADATA_SERVER_DETECTION: 'none' };
  const child = spawn(program, words, { cwd, env, stdio: 'ignore' });
  t.teardown(() => child.kill('SIGKILL'));
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`).then((reply) => reply.text());
  await eventually(() => get('/healthz').catch(() => false));
  await eventually(async () => {
    for (let count = 0; count < 100; count++) await get(`/${'x'.repeat(15_000)}`);
    return /^slipway_log_lines_dropped_total [1-9]/m.test(await get('/metrics'));
  });
  return { cwd, get, stop: () => child.kill('SIGTERM') && once(child, 'exit') };
}

const inPython = (code) => [
  findProgram('python3'),
  '-c',
  `import os, sys; ${code}; os.execvp(sys.argv[1], sys.argv[1:])`,
];
const unread = (pair) => inPython(`r, w = ${pair}; os.set_inheritable(r, True); os.dup2(w, 1)`);

for (const [output, options, launcher] of [
  ['a full disk', { skip: !existsSync('/dev/full') }, () => ['sh', '-c', 'exec "$@" > /dev/full', 'sh']],
  ['a pipe that nobody reads', needs('python3'), () => unread('os.pipe()')],
  ['a terminal that nobody reads', needs('python3'), () => unread('os.openpty()')],
]) {
  t.test(`with its log on ${output}, the service serves on and stops when told`, options, async (t) => {
    const { get, stop } = await serveUntilDropping(t, launcher());
    t.equal(await get('/readyz'), '{"status":"ok"}');
    t.same(await stop(), [0, null]);
  });
}

t.test('when its file has room again, the log goes on and says what it dropped', async (t) => {
  const { cwd, get } = await serveUntilDropping(t, ['sh', '-c', 'ulimit -f 100; exec "$@" >> log', 'sh']);
  truncateSync(join(cwd, 'log'));
  await get('/room-again');
  const read = () => readFileSync(join(cwd, 'log'), 'utf8');
  await eventually(() => read().includes('dropped'));
  t.match(read(), /^\{.*room-again.*\}$/m);
  t.match(read(), /^\{"severity":"WARNING".*"\d+ log lines were dropped.*\}$/m);
});
