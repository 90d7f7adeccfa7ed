import type { Client, Cluster, Operation } from '../../client/index.ts';
import { type ClientFlags, show, withClient } from '../connect.ts';
import { EXIT, Exit } from '../exit.ts';
import { durationOfFlag } from '../flag-values.ts';
import { isOperationId } from '../look-up.ts';
import { follow } from '../progress.ts';
import { say } from '../terminal.ts';
import { timeLimit } from '../time-limit.ts';
import { printCreated, printOperation, warningLines } from '../views.ts';

export const wait = (reference: string, flags: ClientFlags & { timeout?: string }) =>
  withClient(flags, async (client) => {
    const signal = flags.timeout === undefined ? undefined : giveUpAfter(flags.timeout);
    const following = { ...flags, signal };
    if (isOperationId(reference)) {
      const operation = await client.getOperation(reference, { signal });
      return show(flags, await follow(client, operation, following), printOperation);
    }
    const { id: clusterId } = await client.getCluster(reference, { signal });
    for await (const create of client.listOperations({ clusterId, kind: 'CREATE_CLUSTER' }, { signal })) {
      if (create.state !== 'SUCCEEDED') await follow(client, create, following);
    }
    show(flags, await readyCluster(client, { clusterId }), printCreated);
  });

/** A create that succeeded long ago, as a reused idempotency key can give, says nothing of the cluster now. */
export async function readyCluster(
  client: Client,
  { clusterId = '' }: Pick<Operation, 'clusterId'>,
  signal?: AbortSignal,
): Promise<Cluster> {
  const cluster = await client.getCluster(clusterId, { signal });
  for (const line of warningLines(cluster)) say(line);
  if (cluster.state === 'READY') return cluster;
  const reason = cluster.deleteReason ? ` (${cluster.deleteReason})` : '';
  throw new Exit(EXIT.failed, `The cluster ${cluster.id} is ${cluster.state}${reason}.`);
}

const giveUpAfter = (timeout: string) =>
  timeLimit(
    durationOfFlag('--timeout', timeout),
    new Exit(EXIT.timedOut, `Not done within ${timeout}. The work goes on.`),
  );
