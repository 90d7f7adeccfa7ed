// Stands in for the nodes and the cloud behind a cluster. It reports what they would, and runs nothing.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { followObjects } from '../../kube/api/follow.ts';
import { explain, isStatus } from '../../kube/api/status-error.ts';
import type { ApiRequest } from '../../kube/api/transport.ts';
import type { KubeClient } from '../../kube/client.ts';
import type { Fields, LiveObject } from '../../kube/objects.ts';
import { retryTransient } from '../../kube/task.ts';
import { followIngresses } from './ingresses.ts';
import { NO_CONTAINERS, nextPodStatus } from './pod-status.ts';

const NODES = ['stand-in-1', 'stand-in-2', 'stand-in-3'];
const CAPACITY = { cpu: '64', memory: '256Gi', 'ephemeral-storage': '1Ti', pods: '2000' };
/** From a range that is reserved for examples. */
const WITH_ADDRESS = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
const PROVISIONER = 'stand-in.slipway.invalid';
const CONCURRENCY = 8;

const create = (path: string, body: Fields): ApiRequest => ({ method: 'POST', path, body });

const createNode = (name: string) =>
  create('/api/v1/nodes', {
    metadata: {
      name,
      labels: { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' },
    },
    status: {
      capacity: CAPACITY,
      conditions: [{ type: 'Ready', status: 'True', reason: 'StandIn', message: NO_CONTAINERS }],
      nodeInfo: { kubeletVersion: 'stand-in', containerRuntimeVersion: 'none://runs-no-containers' },
    },
  });

const createStorageClass = (name: string, volumeBindingMode: string, annotations = {}) =>
  create('/apis/storage.k8s.io/v1/storageclasses', {
    metadata: { name, annotations },
    provisioner: PROVISIONER,
    volumeBindingMode,
  });

const SET_UP = [
  ...NODES.map(createNode),
  createStorageClass('standard', 'Immediate'),
  createStorageClass('standard-rwo', 'WaitForFirstConsumer', { 'storageclass.kubernetes.io/is-default-class': 'true' }),
];

const pathTo = (plural: string, { apiVersion, metadata }: LiveObject) =>
  `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/namespaces/${metadata.namespace}/${plural}/${metadata.name}`;

/** It names the version seen, so that a late write is refused. The newer version gets a reaction of its own. */
const setStatus = (plural: string, object: LiveObject, status: Fields): ApiRequest => ({
  method: 'PATCH',
  path: `${pathTo(plural, object)}/status`,
  headers: { 'content-type': 'application/merge-patch+json' },
  body: { metadata: { resourceVersion: object.metadata.resourceVersion }, status },
});

/** For each kind, the request that moves an object on, if it needs one. */
const REACTIONS: Record<string, (object: LiveObject, now: string) => ApiRequest | undefined> = {
  Pod(pod, now) {
    const { uid, deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
    if (deletionGracePeriodSeconds > 0) {
      return { method: 'DELETE', path: pathTo('pods', pod), body: { gracePeriodSeconds: 0, preconditions: { uid } } };
    }
    const status = pod.spec?.nodeName && !deletionTimestamp ? nextPodStatus(pod, now) : undefined;
    return status && setStatus('pods', pod, status);
  },
  Service(service) {
    if (service.spec?.type !== 'LoadBalancer' || service.status?.loadBalancer?.ingress) return undefined;
    return setStatus('services', service, WITH_ADDRESS);
  },
  PersistentVolumeClaim({ metadata: { namespace, name, uid, annotations }, spec = {} }) {
    // The volume binder sets this once it is time to provision.
    if (spec.volumeName || !annotations?.['volume.kubernetes.io/storage-provisioner']) return undefined;
    const { accessModes, storageClassName, volumeMode, resources } = spec;
    return create('/api/v1/persistentvolumes', {
      metadata: { name: `pvc-${uid}` },
      spec: {
        accessModes,
        storageClassName,
        volumeMode,
        capacity: resources.requests,
        claimRef: { namespace, name, uid },
        csi: { driver: PROVISIONER, volumeHandle: uid },
      },
    });
  },
};

/** Resolves once the nodes exist, and goes on working until the signal aborts. */
export async function startKubelet(client: KubeClient, signal: AbortSignal): Promise<void> {
  setMaxListeners(0, signal);
  const task = { signal, onRetry: (reason: string) => client.log.debug({ reason }, 'The stand-in kubelet waits') };
  const limit = pLimit(CONCURRENCY);

  function send(request: ApiRequest): Promise<unknown> {
    const once = () =>
      client.request(request, signal).catch((error) => {
        // The object has gone or moved on, or this was done already.
        if (isStatus(error, 404) || isStatus(error, 409)) return;
        throw explain(error, { action: `${request.method} ${request.path}`, code: 'APPLY_FAILED' });
      });
    return retryTransient(once, client, task);
  }

  function report(error: unknown): void {
    if (!signal.aborted) client.log.warn({ err: error }, 'The stand-in kubelet failed');
  }

  await Promise.all(SET_UP.map(send));
  for (const [kind, react] of Object.entries(REACTIONS)) {
    const onChange = (object: LiveObject) => {
      const request = react(object, new Date(client.clock.now()).toISOString());
      if (request) limit(send, request).catch(report);
    };
    const follower = { onList: (objects: LiveObject[]) => objects.forEach(onChange), onChange, onDelete() {} };
    followObjects(client, { apiVersion: 'v1', kind }, follower, task).catch(report);
  }
  const { ofIngresses, ofServices } = followIngresses((ingress) =>
    limit(send, setStatus('ingresses', ingress, WITH_ADDRESS)).catch(report),
  );
  followObjects(client, { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' }, ofIngresses, task).catch(report);
  followObjects(client, { apiVersion: 'v1', kind: 'Service' }, ofServices, task).catch(report);
}
