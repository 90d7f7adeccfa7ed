// Deletes the cluster, or keeps it after a failure. It never fails the job, since the ttl ends what it can't.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cliIn } from './cli.mjs';
import { command, input, savedState, summarize } from './runner.mjs';

/** For a failed create that `--keep-on-failure` kept. The heartbeat's ttl is too short to debug in. */
const DEBUGGING_TTL = '1h';
/** The runner gives a cancelled job five minutes in all. */
const patience = AbortSignal.timeout(90_000);

/** If the main step was killed before it heard the reply, the same request with the same key tells the id. */
async function findCluster(cli) {
  if (savedState('cluster') || savedState('refused') || !savedState('create')) return savedState('cluster');
  return JSON.parse(await cli.run([...JSON.parse(savedState('create')), '--quiet'], patience)).clusterId;
}

async function keep(cli, id) {
  const { state } = JSON.parse(await cli.run(['get', id, '--output', 'json'], patience));
  const ttl = { READY: input('keep-failed'), FAILED: input('keep-failed') || DEBUGGING_TTL }[state];
  if (!ttl) return false;
  const extend = ['extend', id, '--ttl', ttl, '--at-least', '--output', 'json'];
  const { expiresAt } = JSON.parse(await cli.run(extend, patience));
  command('notice', `The cluster is kept until ${expiresAt}. To get in: slipway shell ${id}`);
  summarize('### The cluster is kept', {
    Until: expiresAt,
    'Get in': `slipway shell ${id}`,
    'End it': `slipway delete ${id}`,
  });
  return true;
}

const warn = (what) => (error) => command('warning', `${what} ${error.message}`);

async function endCluster(cli) {
  const id = await findCluster(cli);
  if (!id) return;
  if (input('job-status') === 'failure' && (await keep(cli, id).catch(warn('The cluster could not be kept.')))) return;
  await cli.run(['delete', id, '--async', '--ignore-not-found'], patience);
  console.log(`Deleting ${id}`);
}

const folder = savedState('folder');
if (folder) {
  const logPath = join(folder, 'heartbeat.log');
  const heartbeatLog = existsSync(logPath) && readFileSync(logPath, 'utf8').trim();
  if (heartbeatLog) command('notice', `From the heartbeat:\n${heartbeatLog}`);
  await endCluster(cliIn(folder)).catch(warn('The cluster was not deleted, and will expire by its ttl.'));
  rmSync(folder, { recursive: true, force: true });
}
