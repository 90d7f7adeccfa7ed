import type { Fields, LiveObject } from '../objects.ts';
import {
  conditionIf,
  failed,
  type Index,
  keyOf,
  type Lookup,
  pending,
  READY,
  type Rule,
  reasonOf,
  type Verdict,
  words,
} from './verdict.ts';

const ORDINARY_WAITS = new Set(['ContainerCreating', 'PodInitializing']);

const containersOf = ({ status }: LiveObject): Fields[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

/** What holds a pod up, if it is more than an ordinary start. All of it can heal. */
function blockerOf(pod: LiveObject): string | undefined {
  const unscheduled = conditionIf(pod, 'PodScheduled', 'False');
  if (unscheduled) return reasonOf(unscheduled);
  const waiting = containersOf(pod)
    .map(({ state }) => state?.waiting)
    .find((waiting) => waiting?.reason && !ORDINARY_WAITS.has(waiting.reason));
  return waiting && reasonOf(waiting);
}

/** A Deployment's pod belongs to a ReplicaSet, whose name is the Deployment's and a hash. */
function ownerKeys({ metadata: { namespace, labels, ownerReferences = [] } }: LiveObject): string[] {
  const suffix = `-${labels?.['pod-template-hash']}`;
  return (ownerReferences as Fields[]).flatMap(({ kind, name }) => [
    keyOf(kind, namespace, name),
    ...(kind === 'ReplicaSet' && name.endsWith(suffix)
      ? [keyOf('Deployment', namespace, name.slice(0, -suffix.length))]
      : []),
  ]);
}

const claimKeys = ({ metadata, spec }: LiveObject): string[] =>
  ((spec?.volumes ?? []) as Fields[])
    .filter((volume) => volume.persistentVolumeClaim)
    .map((volume) => keyOf('PersistentVolumeClaim', metadata.namespace, volume.persistentVolumeClaim.claimName));

/** Finds a pod by a claim that it uses, and a pod that is held up by its workload. */
export const PODS: Index = {
  apiVersion: 'v1',
  kind: 'Pod',
  keysOf: (pod) =>
    pod.metadata.deletionTimestamp ? [] : [...claimKeys(pod), ...(blockerOf(pod) ? ownerKeys(pod) : [])],
};

/** Pending, with the reason that the workload or one of its pods gives. */
export function pendingOnPods(workload: LiveObject, lookUp: Lookup, progress: string): Verdict {
  const refused = conditionIf(workload, 'ReplicaFailure');
  if (refused) return pending(`${progress}; ${reasonOf(refused)}`);
  const pod = lookUp(PODS, keyOf(workload.kind, workload.metadata.namespace, workload.metadata.name));
  return pending(pod ? `${progress}; pod ${pod.metadata.name}: ${blockerOf(pod)}` : progress);
}

export const podRule: Rule = (pod) => {
  const { phase = 'Pending', reason, message } = pod.status ?? {};
  if (phase === 'Succeeded') return READY;
  if (phase === 'Failed') {
    const crashed = containersOf(pod).find(({ state }) => state?.terminated?.exitCode);
    const exit = crashed && `container ${crashed.name} exited with code ${crashed.state.terminated.exitCode}`;
    return failed(words(reason ?? crashed?.state.terminated.reason ?? 'Failed', exit ?? message));
  }
  const runsForever = (pod.spec?.restartPolicy ?? 'Always') === 'Always';
  if (runsForever && phase === 'Running' && conditionIf(pod, 'Ready')) return READY;
  return pending(blockerOf(pod) ?? `${phase}, and not yet ${runsForever ? 'ready' : 'finished'}`);
};
