// What sync keeps applied, and when. The set is stored for the cluster's life, so that sync can be turned on later.

import type { Draft } from '../clusters/transitions.ts';
import type { AppliedObject } from '../kube/apply/apply.ts';
import { type KubeObject, objectKey } from '../kube/manifests.ts';
import { type ClusterFamily, type ClusterRecord, isOpen } from '../model/records.ts';
import { reconcileDueAt } from '../runtime/reconcile-timer.ts';
import type { Store } from '../store/store.ts';

export const nextSyncAt = ({ state, sync }: ClusterRecord): number | undefined =>
  state === 'READY' && sync.generation > 0 ? reconcileDueAt(sync) : undefined;

/** Not while an apply is writing, since the old set would undo it. */
export const isSyncing = ({ cluster, operations }: ClusterFamily): boolean =>
  nextSyncAt(cluster) !== undefined &&
  !operations.some((operation) => isOpen(operation) && operation.kind === 'APPLY' && operation.work === 'PENDING');

/** Once such an object has gone there is no telling whether it had finished, so it is never made again. */
function runsOnce({ apiVersion, kind, spec }: KubeObject): boolean {
  const { restartPolicy = 'Always' } = (spec ?? {}) as { restartPolicy?: string };
  const isPodThatEnds = apiVersion === 'v1' && kind === 'Pod' && restartPolicy !== 'Always';
  return isPodThatEnds || ['batch Job', 'build.openshift.io Build'].includes(`${apiVersion.split('/')[0]} ${kind}`);
}

export async function addToSyncedSet(
  store: Store,
  { cluster, change }: Draft,
  objects: KubeObject[],
  applied: AppliedObject[],
  defaultNamespace = 'default',
): Promise<void> {
  if (objects.length === 0) return;
  const typeOf = ({ apiVersion, kind }: AppliedObject | KubeObject) => `${apiVersion} ${kind}`;
  const unscoped = new Set(applied.filter(({ namespace }) => namespace === undefined).map(typeOf));
  const placed = objects.map((object) => {
    const namespace = unscoped.has(typeOf(object)) ? undefined : object.metadata.namespace || defaultNamespace;
    return { ...object, metadata: { ...object.metadata, namespace } };
  });
  const earlier = (await store.manifests<KubeObject[]>(cluster.id)) ?? [];
  const merged = new Map([...earlier, ...placed].map((object) => [objectKey(object, 'default'), object]));
  change.putManifests(
    cluster.id,
    cluster.id,
    [...merged.values()].filter((object) => !runsOnce(object)),
  );
  cluster.sync.generation++;
}
