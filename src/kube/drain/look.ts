// One look at what a cluster holds in Compute Engine.
import { balancerNameOf } from '../../compute/naming.ts';
import type { SeenInside } from '../../model/records.ts';
import type { Collection } from '../api/list.ts';
import { isStatus, isTransient, StatusError } from '../api/status-error.ts';
import type { KubeClient } from '../client.ts';
import type { Fields, LiveObject } from '../objects.ts';
import {
  CLAIMS,
  ENDPOINT_GROUPS,
  GATEWAYS,
  INGRESSES,
  listAll,
  SERVICES,
  standIn,
  type Target,
  targetsOf,
  VOLUMES,
} from './targets.ts';

export interface Holdings {
  kubeSystemUid: string;
  seen: SeenInside;
  /** To be deleted, in this order. */
  doomed: Target[];
  /** What GKE's controllers then delete, once the thing behind it is gone. */
  awaited: Target[];
}

/** A job that brings a disk often copies the annotation too. Only a provisioner names the volume after its claim. */
const isDisposable = ({ metadata, spec }: LiveObject) =>
  spec?.persistentVolumeReclaimPolicy === 'Delete' &&
  metadata.annotations?.['pv.kubernetes.io/provisioned-by'] !== undefined &&
  spec.claimRef?.uid !== undefined &&
  metadata.name === `pvc-${spec.claimRef.uid}`;

/**
 * Whether a provisioner has been asked for the claim's volume, and so may have made a disk. Deleting the claim now could
 * strand that disk, and only the volume will tell whether it is to be kept.
 */
const awaitsVolume = ({ metadata, spec, status }: LiveObject, volumes: LiveObject[]) =>
  metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] !== undefined &&
  status?.phase !== 'Lost' &&
  // It may have been bound since the volumes were listed.
  (!spec?.volumeName || spec.volumeName === `pvc-${metadata.uid}`) &&
  !volumes.some((volume) => volume.spec?.claimRef?.uid === metadata.uid);

/** A handle ends in its disk's name, but Filestore's goes on to a share, which every instance calls `vol1`. */
const nameIn = (handle: string | undefined) => handle?.split('/').at(handle.startsWith('modeInstance/') ? -2 : -1);

const diskOf = ({ metadata, spec }: LiveObject): string =>
  spec?.gcePersistentDisk?.pdName ?? nameIn(spec?.csi?.volumeHandle) ?? metadata.name;

export async function lookInside(client: KubeClient, signal: AbortSignal): Promise<Holdings> {
  const list = (collection: Collection) => listAll(client, collection, signal);
  const get = (path: string) => client.request<Fields>({ path: `/api/v1/namespaces/kube-system${path}` }, signal);
  const [kubeSystem, volumes, claims, services, ingresses, gateways, groups, ingressUid] = await Promise.all([
    get(''),
    list(VOLUMES),
    list(CLAIMS),
    list(SERVICES),
    list(INGRESSES),
    ifServed(GATEWAYS, list),
    ifServed(ENDPOINT_GROUPS, list),
    // It only helps the search to report things, and no drain waits for that.
    get('/configmaps/ingress-uid').catch((error) => (error instanceof StatusError ? undefined : Promise.reject(error))),
  ]);

  const balancers = services.filter(({ spec }) => spec?.type === 'LoadBalancer');
  const disposable = volumes.filter(isDisposable);
  const kept = volumes.filter((volume) => !isDisposable(volume));
  // Two volumes can name one disk.
  const keptDisks = kept.map(diskOf);
  const doomedVolumes = disposable.filter((volume) => !keptDisks.includes(diskOf(volume)));
  const doomedUids = new Set(doomedVolumes.map(({ spec }) => spec?.claimRef.uid));
  const doomedClaims = claims.filter(({ metadata }) => doomedUids.has(metadata.uid));
  const comingVolumes = claims
    .filter((claim) => awaitsVolume(claim, volumes))
    .map(({ metadata }) => standIn(VOLUMES, `being made for ${metadata.namespace}/${metadata.name}`));
  const groupsToGo = groups.objects.filter((group) => !isStandalone(group, services));

  return {
    kubeSystemUid: kubeSystem.metadata.uid,
    seen: {
      keptDisks,
      balancers: balancers.map(({ metadata }) => balancerNameOf(metadata.uid)),
      ingressUids: Object.values<string>(ingressUid?.data ?? {}).filter((uid) => /^[0-9a-f]{16}$/.test(uid)),
    },
    doomed: [
      ...targetsOf(GATEWAYS, gateways.objects),
      ...gateways.unread,
      ...targetsOf(INGRESSES, ingresses),
      ...targetsOf(SERVICES, balancers),
      ...targetsOf(CLAIMS, doomedClaims),
    ],
    awaited: [
      ...targetsOf(VOLUMES, doomedVolumes),
      ...comingVolumes,
      ...targetsOf(ENDPOINT_GROUPS, groupsToGo),
      ...groups.unread,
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

/**
 * Not every cluster has these kinds, and not every role may list them. Neither keeps the other kinds from being drained,
 * and nor does a list that is busy or broken, which is asked again.
 */
async function ifServed(collection: Collection, list: (collection: Collection) => Promise<LiveObject[]>) {
  try {
    return { objects: await list(collection), unread: [] };
  } catch (error) {
    if (error instanceof StatusError && isTransient(error)) {
      return { objects: [], unread: [standIn(collection, `objects that can't be listed (HTTP ${error.status})`)] };
    }
    if (isStatus(error, 404) || isStatus(error, 403)) return { objects: [], unread: [] };
    throw error;
  }
}
