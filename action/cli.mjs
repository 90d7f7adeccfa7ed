// The command line that the service hands out, kept in a private folder of the job's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { input, pauseCommands } from './runner.mjs';

/** As long as the command line itself waits for a service that is restarting. */
const RESTART_MS = 60_000;

export const server = input('server').replace(/\/+$/, '');

async function download(url) {
  const deadline = Date.now() + RESTART_MS;
  for (;;) {
    const { status, body, cause } = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(30_000) })
      .then(async (reply) => ({ status: reply.status, body: await reply.text() }))
      .catch((error) => ({ cause: (error.cause ?? error).message }));
    if (status === 200 && body.startsWith('#!')) return body;
    const why = cause ?? `HTTP ${status}`;
    if ((status < 500 && status !== 429) || Date.now() >= deadline)
      throw new Error(`${url} did not give Slipway's command line (${why}). Check the input server.`);
    console.log(`The service is unavailable (${why}). Trying again.`);
    await sleep(2000);
  }
}

/** Makes `slipway` for later steps, and gives its folder. It signs in as the Action does, unless a step says otherwise. */
export async function install(folder) {
  writeFileSync(join(folder, 'slipway.mjs'), await download(`${server}/cli/slipway.mjs`));
  const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
  const signIn = Object.entries(credentials()).map(([name, value]) => ` ${name}=${quoted(value)}`);
  const script = [
    '#!/bin/sh',
    `[ -n "$SLIPWAY_TOKEN$SLIPWAY_TOKEN_FILE$SLIPWAY_OIDC_AUDIENCE" ] || export SLIPWAY_TOKEN${signIn.join('')}`,
    `exec ${quoted(process.execPath)} ${quoted(join(folder, 'slipway.mjs'))} "$@"\n`,
  ];
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'slipway'), script.join('\n'), { mode: 0o700 });
  return bin;
}

/** An input beats the job's own variables. */
function credentials() {
  const [token, audience] = [input('token'), input('audience')];
  return token || audience ? { SLIPWAY_TOKEN: token, SLIPWAY_TOKEN_FILE: '', SLIPWAY_OIDC_AUDIENCE: audience } : {};
}

export function cliIn(folder) {
  const env = { ...process.env, SLIPWAY_SERVER: server, ...credentials() };
  const start = (args, options) => spawn(process.execPath, [join(folder, 'slipway.mjs'), ...args], { env, ...options });

  return {
    /** Gives what it printed. The signal is passed on, and the command still gets to end in its own way. */
    async run(args, signal) {
      signal?.throwIfAborted();
      const resumeCommands = pauseCommands();
      const child = start(args, { stdio: ['ignore', 'pipe', 'pipe'] });
      signal?.addEventListener('abort', () => child.kill());
      let said = '';
      child.stderr.setEncoding('utf8').on('data', (more) => {
        said += more;
        process.stdout.write(more);
      });
      const [printed, [exitCode]] = await Promise.all([text(child.stdout), once(child, 'close')]);
      resumeCommands();
      if (exitCode === 0) return printed;
      const lastLines = said.trim().split('\n').slice(-5).join('\n');
      throw Object.assign(new Error(lastLines || `slipway ${args[0]} was stopped.`), { exitCode, printed });
    },

    /** It holds none of the step's pipes, which the runner waits on. */
    runBetweenSteps(args, logPath) {
      start(args, { detached: true, stdio: ['ignore', 'ignore', openSync(logPath, 'a')] }).unref();
    },
  };
}
