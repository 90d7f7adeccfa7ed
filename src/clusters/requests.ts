import type { Context } from '../dependencies.ts';
import type { ClusterUpdate } from '../model/cluster.ts';
import { formatDuration } from '../model/duration.ts';
import { type ClusterRecord, isDoomed, type OperationRecord } from '../model/records.ts';
import { Refusal } from '../model/refusal.ts';
import { type Asking, editAsked, findCluster, startOnce } from '../operations/idempotency.ts';
import { readSyncPeriod } from '../workloads/work.ts';
import { readTimeout, readTtl } from './plan.ts';
import { addOperation, doomCluster, noteCluster, openOperation } from './transitions.ts';

export function deleteCluster(
  context: Context,
  asking: Asking,
  reference: string,
  timeout = '10m',
): Promise<OperationRecord> {
  return startOnce(context, asking, ['delete', reference, timeout], async () => {
    const timeoutMs = readTimeout(timeout);
    const { id } = await findCluster(context, asking.caller, reference);
    const finishedDelete = async () => {
      const filter = { clusterId: id, kind: 'DELETE_CLUSTER', states: ['SUCCEEDED'] } as const;
      return (await context.store.listOperations(filter, { limit: 1 }))[0];
    };
    return (change) =>
      editAsked(change, asking, id, async (draft) => {
        const earlier =
          draft.cluster.state === 'DELETED' ? await finishedDelete() : openOperation(draft, 'DELETE_CLUSTER');
        if (earlier) return earlier;
        const deletion = addOperation(
          draft,
          { id: context.newId('op'), kind: 'DELETE_CLUSTER', message: '' },
          timeoutMs,
        );
        doomCluster(draft, 'REQUESTED');
        return deletion;
      });
  });
}

export async function updateCluster(
  context: Context,
  asking: Asking,
  reference: string,
  { ttl, syncPeriod, syncPaused }: ClusterUpdate,
  isAsExpected: (cluster: ClusterRecord) => boolean = () => true,
): Promise<ClusterRecord> {
  const ttlMs = ttl === undefined ? undefined : readTtl(context.settings, ttl);
  const periodMs = syncPeriod === undefined ? undefined : readSyncPeriod(syncPeriod);
  const { id } = await findCluster(context, asking.caller, reference);

  return context.store.change((change) =>
    editAsked(change, asking, id, (draft) => {
      const { cluster } = draft;
      const { sync } = cluster;
      if (isDoomed(cluster))
        throw new Refusal(
          'CONFLICT',
          `The cluster is ${cluster.state} (${cluster.deleteReason}), and can't be changed.`,
        );
      if (!isAsExpected(cluster))
        throw new Refusal('PRECONDITION_FAILED', 'The cluster has changed since that ETag. Read it again.');

      // A heartbeat repeats its ttl and only puts expiry off, so it needs no event and wakes no driver.
      const news = [
        ttlMs !== undefined && ttlMs !== cluster.ttlMs && `ttl to ${formatDuration(ttlMs)}`,
        periodMs !== undefined && periodMs !== sync.periodMs && `syncPeriod to ${formatDuration(periodMs)}`,
        syncPaused !== undefined && syncPaused !== sync.paused && `syncPaused to ${syncPaused}`,
      ].filter(Boolean);
      if (news.length > 0) noteCluster(draft, 'CLUSTER_UPDATED', `${asking.caller.name} set ${news.join(' and ')}`);

      if (ttlMs !== undefined) cluster.ttlMs = ttlMs;
      if (ttlMs !== undefined && cluster.expiresAt !== undefined) cluster.expiresAt = change.now + ttlMs;
      Object.assign(sync, { periodMs: periodMs ?? sync.periodMs, paused: syncPaused ?? sync.paused });
      return cluster;
    }),
  );
}
