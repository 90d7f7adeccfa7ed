// One look at what a cluster holds in Compute Engine.
import { balancerNameOf } from '../../compute/naming.ts';
import type { SeenInside } from '../../model/records.ts';
import { StatusError } from '../api/status-error.ts';
import type { KubeClient } from '../client.ts';
import type { Fields, LiveObject } from '../objects.ts';
import { type KnownType, listAll, type Target, targetOf } from './list.ts';

export interface Holdings {
  kubeSystemUid: string;
  seen: SeenInside;
  /** To be deleted, in this order. */
  doomed: Target[];
  /** What GKE's controllers then delete, once the thing behind it is gone. */
  awaited: Target[];
}

const GATEWAY = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'Gateway', plural: 'gateways' };
const INGRESS = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', plural: 'ingresses' };
const SERVICE = { apiVersion: 'v1', kind: 'Service', plural: 'services' };
const VOLUME = { apiVersion: 'v1', kind: 'PersistentVolume', plural: 'persistentvolumes' };
export const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', plural: 'persistentvolumeclaims' };
const ENDPOINT_GROUP = {
  apiVersion: 'networking.gke.io/v1beta1',
  kind: 'ServiceNetworkEndpointGroup',
  plural: 'servicenetworkendpointgroups',
};

/** A job that brings a disk often copies the annotation too. Only a provisioner names the volume after its claim. */
const isDisposable = ({ metadata, spec }: LiveObject) =>
  spec?.persistentVolumeReclaimPolicy === 'Delete' &&
  metadata.annotations?.['pv.kubernetes.io/provisioned-by'] !== undefined &&
  metadata.name === `pvc-${spec.claimRef?.uid}`;

const diskOf = ({ metadata, spec }: LiveObject): string =>
  spec?.gcePersistentDisk?.pdName ?? spec?.csi?.volumeHandle?.split('/').at(-1) ?? metadata.name;

export async function lookInside(client: KubeClient, signal: AbortSignal): Promise<Holdings> {
  const list = (type: KnownType) => listAll(client, type, signal);
  const get = (path: string) => client.request<Fields>({ path: `/api/v1/namespaces/kube-system${path}` }, signal);
  const [kubeSystem, volumes, claims, services, ingresses, gateways = [], groups = [], ingressUid] = await Promise.all([
    get(''),
    list(VOLUME),
    list(CLAIM),
    list(SERVICE),
    list(INGRESS),
    ifServed(list(GATEWAY)),
    ifServed(list(ENDPOINT_GROUP)),
    ifServed(get('/configmaps/ingress-uid')),
  ]);

  const balancers = services.filter(({ spec }) => spec?.type === 'LoadBalancer');
  const disposable = volumes.filter(isDisposable);
  const kept = volumes.filter((volume) => !isDisposable(volume));
  // Two volumes can name one disk.
  const keptDisks = kept.map(diskOf);
  const doomedVolumes = disposable.filter((volume) => !keptDisks.includes(diskOf(volume)));
  const doomedUids = new Set(doomedVolumes.map(({ spec }) => spec?.claimRef.uid));
  const doomedClaims = claims.filter(({ metadata }) => doomedUids.has(metadata.uid));
  const targets = (type: KnownType, objects: LiveObject[]) => objects.map((object) => targetOf(type, object));

  return {
    kubeSystemUid: kubeSystem.metadata.uid,
    seen: {
      keptDisks,
      balancers: balancers.map(({ metadata }) => balancerNameOf(metadata.uid)),
      ingressUids: Object.values<string>(ingressUid?.data ?? {}).filter((uid) => /^[0-9a-f]{16}$/.test(uid)),
    },
    doomed: [
      ...targets(GATEWAY, gateways),
      ...targets(INGRESS, ingresses),
      ...targets(SERVICE, balancers),
      ...targets(CLAIM, doomedClaims),
    ],
    awaited: [
      ...targets(VOLUME, doomedVolumes),
      ...targets(ENDPOINT_GROUP, groups).filter((_, index) => !isStandalone(groups[index] as LiveObject, services)),
    ],
  };
}

/** Such a group stays for as long as its Service does, so there is no use in waiting for it. */
const isStandalone = ({ metadata: { namespace, labels } }: LiveObject, services: LiveObject[]) =>
  services.some(
    ({ metadata }) =>
      metadata.namespace === namespace &&
      metadata.name === labels?.['networking.gke.io/service-name'] &&
      metadata.annotations?.['cloud.google.com/neg']?.includes('exposed_ports'),
  );

/** Not every cluster has these, and a broken one must not keep the rest from being drained. */
const ifServed = <Result>(read: Promise<Result>) =>
  read.catch((error) => {
    if (error instanceof StatusError) return undefined;
    throw error;
  });
