import { type NewId, suffixOf } from '../model/ids.ts';
import type { OperationRecord, Ownership, SyncState } from '../model/records.ts';
import { acceptOperation, type Draft } from '../operations/transitions.ts';
import { aboutCluster } from './draft.ts';
import type { CreatePlan } from './plan.ts';
import { settle } from './settle.ts';

export const syncEvery = (periodMs: number): SyncState => ({
  periodMs,
  paused: false,
  generation: 0,
  observedGeneration: 0,
  consecutiveFailures: 0,
  jitter: 0,
});

/** Adds a cluster and its queued create. */
export function addCluster(
  { change, origin }: Draft,
  newId: NewId,
  { timeoutMs, syncPeriodMs, work, shape, pool: _asked, ...planned }: CreatePlan,
  { name, ...ownership }: Ownership & { name?: string | undefined },
): OperationRecord {
  const id = newId('cl');
  const family = change.addFamily(
    {
      id,
      name: name ?? `${ownership.pool?.name ?? 'cluster'}-${suffixOf(id)}`,
      ...planned,
      ...ownership,
      state: 'PROVISIONING',
      createdBy: origin?.actor,
      createdAt: change.now,
      sync: syncEvery(syncPeriodMs),
    },
    shape,
  );
  const draft = { ...family, change, origin };
  const fields = { id: newId('op'), ...aboutCluster(family.cluster) };
  const create = acceptOperation(draft, { ...fields, kind: 'CREATE_CLUSTER', work: work && 'PENDING' }, timeoutMs);
  family.operations.push(create);
  if (work) change.putWork(id, create.id, work);
  settle(draft);
  return create;
}
