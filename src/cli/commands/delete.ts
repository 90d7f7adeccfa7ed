import { type Client, RefusedError, UnreachableError } from '../../client/index.ts';
import { type ClientFlags, show, showFailure, withClient } from '../connect.ts';
import { explain, usageError } from '../exit.ts';
import { all } from '../look-up.ts';
import { followDetachably } from '../progress.ts';
import { say } from '../terminal.ts';
import { printClusterId, printClusters, printId } from '../views.ts';

interface DeleteFlags extends ClientFlags {
  selector?: string[];
  dryRun?: boolean;
  ignoreNotFound?: boolean;
  timeout?: string;
  async?: boolean;
}

export const deleteClusters = (named: string[], flags: DeleteFlags) =>
  withClient(flags, async (client) => {
    const { selector, dryRun } = flags;
    if (!selector && named.length === 0) throw usageError('Name the clusters to delete, or give their labels to -l.');
    if (selector && named.length > 0) throw usageError('Name clusters or give -l, not both.');
    const clusters = selector ? await teamsClusters(client, selector) : undefined;
    if (clusters?.length === 0 && !flags.quiet) say('No cluster of your team has those labels.');
    if (!dryRun) return deleteAll(client, clusters?.map(({ id }) => id) ?? named, flags);

    const found = clusters ?? (await forEachCluster(named, flags, (cluster) => client.getCluster(cluster)));
    show(flags, { clusters: found }, () => found.length > 0 && printClusters(found));
  });

/** An admin's list holds every team's clusters and the warm ones, and a label is no reason to touch those. */
async function teamsClusters(client: Client, label: string[]) {
  const { team } = await client.getCaller();
  return all(client.listClusters({ label, team }));
}

/** Starts every delete before it waits for any. */
async function deleteAll(client: Client, clusters: string[], flags: DeleteFlags) {
  const { timeout } = flags;
  for (const operation of await forEachCluster(clusters, flags, (each) => client.deleteCluster(each, { timeout }))) {
    if (flags.async) show(flags, operation, printId);
    else
      await followDetachably(client, operation, flags).then(
        (ended) => show(flags, ended, printClusterId),
        (error) => noteFailure(flags, error),
      );
  }
}

/** One that fails doesn't stop the others. */
async function forEachCluster<Result>(
  clusters: string[],
  flags: DeleteFlags,
  call: (cluster: string) => Promise<Result>,
) {
  const results: Result[] = [];
  for (const cluster of clusters) {
    try {
      results.push(await call(cluster));
    } catch (error) {
      if (error instanceof UnreachableError) throw error;
      const isUnknown = error instanceof RefusedError && error.problem.code === 'NOT_FOUND';
      if (!isUnknown || !flags.ignoreNotFound) noteFailure(flags, error);
    }
  }
  return results;
}

function noteFailure(flags: ClientFlags, error: unknown) {
  showFailure(flags, error);
  process.exitCode = explain(error);
}
