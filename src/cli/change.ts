// The commands that change a cluster that exists.
import { type Operation, RefusedError, UnreachableError } from '../client/index.ts';
import { type ClientFlags, connect, show, showFailure, withClient } from './connect.ts';
import { explain } from './exit.ts';
import { readManifestFiles } from './files.ts';
import { followDetachably } from './progress.ts';
import { printClusterId, printClusters, printId, printObjects } from './views.ts';

interface WorkFlags extends ClientFlags {
  timeout?: string;
  async?: boolean;
}

interface ApplyFlags extends WorkFlags {
  filename: string[];
  namespace?: string;
  forceConflicts?: boolean;
  wait: boolean;
  idempotencyKey?: string;
}

export const extend = (cluster: string, { ttl, ...flags }: ClientFlags & { ttl: string }) =>
  withClient(flags, async (client) => {
    show(flags, await client.updateCluster(cluster, { ttl }), (changed) => printClusters([changed]));
  });

/** Starts every delete before it waits for any, and one that fails doesn't stop the others. */
export async function remove(clusters: string[], flags: WorkFlags & { ignoreNotFound?: boolean }): Promise<void> {
  const client = await connect(flags);
  function noteFailure(error: unknown) {
    showFailure(flags, error);
    process.exitCode = explain(error);
  }

  const started: Operation[] = [];
  for (const cluster of clusters) {
    try {
      started.push(await client.deleteCluster(cluster, { timeout: flags.timeout }));
    } catch (error) {
      if (error instanceof UnreachableError) throw error;
      const isUnknown = error instanceof RefusedError && error.problem.code === 'NOT_FOUND';
      if (!isUnknown || !flags.ignoreNotFound) noteFailure(error);
    }
  }
  for (const operation of started) {
    if (flags.async) show(flags, operation, printId);
    else
      await followDetachably(client, operation, flags).then((ended) => show(flags, ended, printClusterId), noteFailure);
  }
}

export const apply = (cluster: string, flags: ApplyFlags) =>
  withClient(flags, async (client) => {
    const { namespace, forceConflicts: force, wait, timeout, idempotencyKey } = flags;
    const request = { manifests: await readManifestFiles(flags.filename), namespace, force, wait, timeout };
    const operation = await client.applyManifests(cluster, request, { idempotencyKey });
    if (flags.async) show(flags, operation, printId);
    else show(flags, await followDetachably(client, operation, flags), printObjects);
  });
