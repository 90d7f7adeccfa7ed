import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chown, cp, mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from '#src/emulator/kubernetes/api-server.js';
import { createScratchFolder } from '#src/emulator/kubernetes/processes.js';
import { eventually } from './eventually.js';
import { findProgram } from './programs.js';

const run = promisify(execFile);

// PostgreSQL refuses to run as root.
const NOBODY = { uid: 65_534, gid: 65_534 };
// Our end of the pipe closes however this process ends, and the server goes with it.
const RUN_UNTIL_INPUT_ENDS = 'exec 3<&0; (read -r _ <&3 || kill -QUIT $$) >/dev/null 2>&1 & exec "$@"';

/**
 * A real PostgreSQL on loopback, with a password, in a folder of its own. `stop()` and `start()` keep its data and
 * its port. `settings` are the server's own, such as `{ fsync: 'off' }`.
 */
export async function startPostgres({ settings } = {}) {
  const folder = await createScratchFolder();
  const user = process.getuid() === 0 ? NOBODY : undefined;
  const options = { ...user, cwd: folder.path, env: { PATH: process.env.PATH, TZ: 'UTC0' } };
  const password = randomBytes(12).toString('hex');
  const port = await freePort();
  const urlOf = (database) => `postgres://slipway:${password}@127.0.0.1:${port}/${database}`;
  const url = urlOf('postgres');
  const flags = Object.entries({ listen_addresses: '127.0.0.1', port, unix_socket_directories: '', ...settings });
  let bin;
  let server;
  let databases = 0;

  async function start() {
    const command = [join(bin, 'postgres'), '-D', 'data', ...flags.map(([name, value]) => `--${name}=${value}`)];
    const child = spawn('/bin/sh', ['-c', RUN_UNTIL_INPUT_ENDS, 'postgres', ...command], {
      ...options,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    let lastWords = '';
    child.stderr.setEncoding('utf8').on('data', (text) => {
      lastWords = (lastWords + text).slice(-2000);
    });
    server = { child, exited: once(child, 'exit') };
    await eventually(() => {
      if (child.exitCode !== null) throw new Error(`PostgreSQL exited: ${lastWords}`);
      return query(url, 'select 1').catch(() => false);
    });
  }

  /** Drops every connection, as a restart or a failover does. */
  async function stop() {
    server?.child.kill('SIGINT');
    await server?.exited;
  }

  async function close() {
    await stop();
    await folder.remove();
  }

  try {
    if (user) await chown(folder.path, user.uid, user.gid);
    bin = await reachableBin(options);
    await writeFile(join(folder.path, 'password'), password, { mode: 0o644 });
    const identity = ['--username=slipway', '--pwfile=password', '--auth=scram-sha-256'];
    await run(join(bin, 'initdb'), ['-D', 'data', '--no-sync', '--encoding=UTF8', '--locale=C', ...identity], options);
    await start();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    url,
    start,
    stop,
    close,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `slipway_${++databases}`;
      await query(url, `create database ${name}`);
      return urlOf(name);
    },
  };
}

/** The rows of one statement, on a connection of its own. */
export async function query(url, text, parameters) {
  const client = new pg.Client(url).on('error', () => {});
  try {
    await client.connect();
    return (await client.query(text, parameters)).rows;
  } finally {
    await client.end();
  }
}

/** The programs' folder, or a copy of the installation where the server's user can't read the original. */
async function reachableBin(options) {
  const postgres = findProgram('postgres');
  if (!postgres) throw new Error('postgres not installed: see docs/testing.md');
  const bin = dirname(await realpath(postgres));
  try {
    await run(join(bin, 'postgres'), ['--version'], options);
    return bin;
  } catch (error) {
    if (error.code !== 'EACCES') throw error;
  }
  await relocate(dirname(bin), options.cwd);
  return join(options.cwd, 'bin');
}

/** Conda writes the installation's path into each program, padded with NULs, so a copy needs its own written in. */
async function relocate(from, to) {
  for (const part of ['lib', 'share']) {
    await cp(join(from, part), join(to, part), { recursive: true, verbatimSymlinks: true });
  }
  await mkdir(join(to, 'bin'));
  for (const name of ['postgres', 'initdb']) {
    const bytes = await readFile(join(from, 'bin', name));
    for (let at = bytes.indexOf(from); at >= 0; at = bytes.indexOf(from, at + 1)) {
      const end = bytes.indexOf(0, at);
      const moved = `${bytes.toString('utf8', at, end).replaceAll(from, to)}\0`;
      bytes.fill(0, at, end).write(moved, at);
    }
    await writeFile(join(to, 'bin', name), bytes, { mode: 0o755 });
  }
}
