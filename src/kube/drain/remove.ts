import { pathOf } from '../api/discovery.ts';
import { isStatus } from '../api/status-error.ts';
import type { ApiRequest } from '../api/transport.ts';
import type { KubeClient } from '../client.ts';
import { type Fields, groupByType, type LiveObject } from '../objects.ts';
import type { Holdings } from './look.ts';
import { CLAIMS, listAll, PODS, QUOTAS, type Target, targetsOf } from './targets.ts';

/** Keeps a StatefulSet or an operator from making again what the drain removes, without deleting either. */
const ZERO_QUOTA = {
  metadata: { name: 'slipway-drain' },
  spec: {
    hard: {
      persistentvolumeclaims: '0',
      'services.loadbalancers': '0',
      'count/ingresses.networking.k8s.io': '0',
      'count/gateways.gateway.networking.k8s.io': '0',
    },
  },
};

/** Asks once for each deletion. One that is refused doesn't stop the others, and is thrown at the end. */
export async function removeHoldings(client: KubeClient, { doomed }: Holdings, signal: AbortSignal): Promise<void> {
  const failures: unknown[] = [];
  const sendAll = (requests: ApiRequest[]) =>
    Promise.all(
      requests.map((request) =>
        client.request(request, signal).catch((error) => {
          if (!isStatus(error, 404) && !isStatus(error, 409)) failures.push(error);
        }),
      ),
    );

  const undeleted = doomed.filter(({ uid, isBeingDeleted }) => uid && !isBeingDeleted);
  const namespaces = [...new Set(undeleted.map(({ namespace }) => namespace))];
  await sendAll(
    namespaces.map((namespace) => ({ method: 'POST', path: pathOf(QUOTAS, { namespace }), body: ZERO_QUOTA })),
  );
  for (const ofKind of groupByType(undeleted)) await sendAll(ofKind.map((target) => deletionOf(target)));

  // After their claims, so that no pod which replaces one can be scheduled.
  const claims = new Set(doomed.filter(({ kind }) => kind === CLAIMS.kind).map((at) => `${at.namespace}/${at.name}`));
  const pods = claims.size > 0 ? await listAll(client, PODS, signal) : [];
  const holders = pods.filter(
    (pod) => pod.spec?.nodeName && !pod.metadata.deletionTimestamp && claimsOf(pod).some((claim) => claims.has(claim)),
  );
  // A pod owns the claims of its ephemeral volumes, and they are not all ours to delete.
  const options = { gracePeriodSeconds: 5, propagationPolicy: 'Orphan' };
  await sendAll(targetsOf(PODS, holders).map((pod) => deletionOf(pod, options)));
  if (failures.length > 0) throw failures[0];
}

const deletionOf = (target: Target, options = {}): ApiRequest => ({
  method: 'DELETE',
  path: pathOf(target.collection, target),
  body: { ...options, preconditions: { uid: target.uid } },
});

const claimsOf = ({ metadata: { namespace, name }, spec }: LiveObject): string[] =>
  (spec?.volumes ?? []).flatMap((volume: Fields) => {
    const claim = volume.ephemeral ? `${name}-${volume.name}` : volume.persistentVolumeClaim?.claimName;
    return claim ? `${namespace}/${claim}` : [];
  });
