// GKE can call a cluster RUNNING whose API server takes no connection, so that is tried once before it is handed over.
import type { Uses } from '../dependencies.ts';
import { explain } from '../kube/api/status-error.ts';
import { KubeFailure } from '../kube/failure.ts';
import { retryTransient } from '../kube/task.ts';
import { SECOND } from '../model/duration.ts';
import { type AttemptRecord, openOperation } from '../model/records.ts';
import { stopAtDeadline, TIMED_OUT } from '../runtime/deadline.ts';
import type { Reachable } from '../workloads/connections.ts';

const LONGEST_TRY_MS = 30 * SECOND;
/** The job may reach what Slipway can't, so trying must never be what times its create out. */
const SPARE_MS = 2 * SECOND;

export async function reachApiServer(
  { store, connections, clock }: Uses<'store' | 'connections' | 'clock'>,
  target: Reachable & Pick<AttemptRecord, 'clusterId'>,
  signal: AbortSignal | undefined,
): Promise<Pick<AttemptRecord, 'kubeSystemUid' | 'unreachable'>> {
  if (!connections.canReach(target.access)) return {};
  const stored = await store.family(target.clusterId);
  const createDeadline =
    (stored && openOperation(stored.family, 'CREATE_CLUSTER')?.deadline) ?? Number.POSITIVE_INFINITY;
  const deadline = Math.min(clock.now() + LONGEST_TRY_MS, createDeadline - SPARE_MS);
  if (deadline <= clock.now()) return {};

  let unreachable = `The API server at ${target.access?.endpoint} did not answer in time`;
  const onRetry = (message: string) => {
    unreachable = message;
  };
  const read = (over: AbortSignal) =>
    connections.use(target, (client) => {
      const readNamespace = () =>
        client.request({ path: '/api/v1/namespaces/kube-system' }, over).catch((error) => {
          throw explain(error, { action: 'read from the API server', code: 'CLUSTER_UNREACHABLE' });
        });
      return retryTransient(readNamespace, client, { signal: over, onRetry });
    });
  try {
    const namespace = await stopAtDeadline(read, { clock, deadline, signal });
    return namespace === TIMED_OUT ? { unreachable } : { kubeSystemUid: namespace.metadata?.uid };
  } catch (error) {
    if (error instanceof KubeFailure) return { unreachable: error.message };
    throw error;
  }
}
