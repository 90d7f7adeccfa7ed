import type { NewId } from '../model/ids.ts';
import { suffixOf } from '../model/ids.ts';
import type { ClusterRecord, OperationRecord } from '../model/records.ts';
import type { Change } from '../store/change.ts';
import type { CreatePlan } from './plan.ts';
import { settle } from './settle.ts';
import { addOperation, type Origin } from './transitions.ts';

export const syncEvery = (periodMs: number): ClusterRecord['sync'] => ({
  periodMs,
  paused: false,
  generation: 0,
  observedGeneration: 0,
  consecutiveFailures: 0,
  jitter: 0,
});

/** Adds a cluster and its queued create. */
export function addCluster(
  change: Change,
  newId: NewId,
  { timeoutMs, syncPeriodMs, work, ...planned }: CreatePlan,
  { name, team, origin }: { name?: string | undefined; team?: string; origin?: Origin },
): OperationRecord {
  const id = newId('cl');
  const family = change.addFamily({
    id,
    name: name ?? `${planned.pool?.name ?? 'cluster'}-${suffixOf(id)}`,
    team,
    ...planned,
    state: 'PROVISIONING',
    createdAt: change.now,
    sync: syncEvery(syncPeriodMs),
  });
  const draft = { ...family, change, origin };
  const create = addOperation(
    draft,
    { id: newId('op'), kind: 'CREATE_CLUSTER', message: '', work: work && 'PENDING' },
    timeoutMs,
  );
  if (work) change.putManifests(id, create.id, work);
  settle(draft);
  return create;
}
