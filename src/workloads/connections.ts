import type { Logger } from 'pino';
import { connectToCluster, type KubeClient } from '../kube/client.ts';
import { KubeFailure } from '../kube/failure.ts';
import type { ClusterRecord } from '../model/records.ts';
import type { Clock, Random } from '../runtime/clock.ts';

export type Connections = ReturnType<typeof createConnections>;

const NO_API_SERVER =
  'This cluster has no Kubernetes API server. The emulator runs real ones, up to its --kubernetes limit, once the ' +
  "programs are installed: run `npm run programs kubernetes`, or put conda-forge's kubernetes-server and etcd on PATH.";

export function addressOf({ chosen }: ClusterRecord): { endpoint: string; caCertificate: string } {
  const { endpoint, caCertificate } = chosen?.access ?? {};
  if (!endpoint || !caCertificate) throw new KubeFailure('CLUSTER_UNREACHABLE', NO_API_SERVER);
  return { endpoint, caCertificate };
}

/** One client for each cluster while anything is using it, so that all its work shares one request limit. */
export function createConnections(options: { token(): Promise<string>; clock: Clock; random: Random; log: Logger }) {
  const open = new Map<string, { client: KubeClient; users: number }>();

  return {
    async use<Result>(cluster: ClusterRecord, work: (client: KubeClient) => Promise<Result>): Promise<Result> {
      const connection = open.get(cluster.id) ?? {
        client: connectToCluster({
          ...options,
          ...addressOf(cluster),
          log: options.log.child({ clusterId: cluster.id }),
        }),
        users: 0,
      };
      open.set(cluster.id, connection);
      connection.users++;
      try {
        return await work(connection.client);
      } finally {
        if (--connection.users === 0) {
          open.delete(cluster.id);
          connection.client.close();
        }
      }
    },
  };
}
