// `slipway run`. However it ends it deletes its cluster, and if it can't, the short ttl does.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Client, type CreateRequest, type Operation, OperationError } from '../../client/index.ts';
import { type ClientFlags, connect, serverOf } from '../connect.ts';
import { EXIT, explain } from '../exit.ts';
import { follow } from '../progress.ts';
import { inTermsOf, type RequestFlags, readRequest } from '../request.ts';
import { say } from '../terminal.ts';
import { requireProgram, runCommand } from './command.ts';
import { keepAlive } from './heartbeat.ts';
import { catchSignals, type Signals } from './signals.ts';

const HEARTBEAT_TTL = '5m';
const DEBUGGING_TTL = '1h';
/** After a signal, how long to wait for the create's reply, which holds the id to delete. */
const REPLY_GRACE_MS = 5000;
const DELETE_PATIENCE_MS = 30_000;

/** Slipway's own failures get the codes that `timeout` and `env` use, apart from those that commands commonly give. */
const OWN_EXIT = { [EXIT.timedOut]: 124, [EXIT.failed]: 125, [EXIT.unavailable]: 125 };

interface Job {
  client: Client;
  flags: ClientFlags;
  signals: Signals;
  create: Operation;
  id: string;
  ttl: string;
}

export async function run(words: string[], flags: ClientFlags & RequestFlags): Promise<void> {
  process.exitCode = await withCluster(words, flags).catch(explainOwn);
}

function explainOwn(error: unknown): number {
  const exitCode = explain(error);
  return OWN_EXIT[exitCode] ?? exitCode;
}

async function withCluster(words: string[], flags: ClientFlags & RequestFlags): Promise<number> {
  requireProgram(words[0] ?? '');
  const request = await readRequest(flags);
  const ttl = request.ttl ?? HEARTBEAT_TTL;
  const client = await connect(flags);

  const signals = catchSignals();
  const interrupted = signals.next();
  const create = await client
    .createCluster({ ...request, ttl }, { signal: signals.next({ graceMs: REPLY_GRACE_MS }) })
    .catch(inTermsOf(flags));
  const job = { client, flags, signals, create, id: create.clusterId ?? '', ttl };
  if (!flags.quiet) say(`Creating ${create.clusterName} (${job.id})`);

  let isKept = false;
  try {
    await follow(client, create, { ...flags, signal: interrupted });
    return await useCluster(job, words, interrupted);
  } catch (error) {
    const exitCode = explainOwn(error);
    isKept = error instanceof OperationError && !interrupted.aborted && (await keepForDebugging(job, request));
    return exitCode;
  } finally {
    if (!isKept) await deleteCluster(job);
  }
}

async function useCluster(job: Job, words: string[], interrupted: AbortSignal): Promise<number> {
  const { client, id } = job;
  const folder = await mkdtemp(resolve(tmpdir(), 'slipway-'));
  const finished = new AbortController();
  const heartbeats = keepAlive(client, id, job.ttl, finished.signal);
  try {
    const path = join(folder, 'kubeconfig');
    await writeFile(path, await client.getKubeconfig(id, { signal: interrupted }), { mode: 0o600 });
    interrupted.throwIfAborted();
    const env = {
      KUBECONFIG: path,
      SLIPWAY_CLUSTER_ID: id,
      SLIPWAY_CLUSTER_NAME: job.create.clusterName,
      SLIPWAY_SERVER: serverOf(job.flags),
    };
    return await runCommand(words, env, job.signals);
  } finally {
    finished.abort();
    await heartbeats;
    await rm(folder, { recursive: true, force: true }).catch(({ message }) => say(`${folder} is left: ${message}`));
  }
}

/** Whether a failed create left a cluster that the user asked to keep. The heartbeat's ttl is too short to debug in. */
async function keepForDebugging({ client, id, signals }: Job, request: CreateRequest): Promise<boolean> {
  if (!request.keepOnFailure) return false;
  const signal = signals.next();
  const kept = await client
    .updateCluster(id, { ttl: request.ttl ?? DEBUGGING_TTL }, { signal })
    .catch(() => client.getCluster(id, { signal }))
    .catch(() => undefined);
  if (kept?.state !== 'FAILED') return false;
  say(`The failed cluster is kept until ${kept.expiresAt}. "slipway delete ${id}" removes it sooner.`);
  return true;
}

/** Waits only until the delete is stored, since the service finishes it. It never rejects, so it hides no exit code. */
async function deleteCluster({ client, flags, signals, id, ttl }: Job): Promise<void> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error('The service did not answer.')), DELETE_PATIENCE_MS);
  // A job's runner may send a second signal on the heels of the first, so even then the request gets a moment.
  const signal = AbortSignal.any([late.signal, signals.next({ graceMs: 1000 })]);
  try {
    await client.deleteCluster(id, { signal });
    if (!flags.quiet) say(`Deleting ${id}`);
  } catch (error) {
    say(`The cluster ${id} was not deleted, and will expire by its ttl of ${ttl}. ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
  }
}
