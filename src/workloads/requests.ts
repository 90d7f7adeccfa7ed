import { readTimeout } from '../clusters/plan.ts';
import { addOperation } from '../clusters/transitions.ts';
import type { Context } from '../dependencies.ts';
import { KubeFailure } from '../kube/failure.ts';
import { renderKubeconfig, requestAdminToken } from '../kube/kubeconfig.ts';
import { checkPatch } from '../kube/patch/patch.ts';
import type { Caller } from '../model/caller.ts';
import { SECOND } from '../model/duration.ts';
import type { OperationKind } from '../model/operation.ts';
import type { ClusterRecord, OperationRecord } from '../model/records.ts';
import { invalid, Refusal } from '../model/refusal.ts';
import type { ApplyRequest, PatchObjectRequest, WaitRequest } from '../model/workloads.ts';
import { type Asking, editAsked, findCluster, startOnce } from '../operations/idempotency.ts';
import { byDeadline, TIMED_OUT } from '../runtime/deadline.ts';
import { addressOf } from './connections.ts';
import { readManifests, readWaitFor, type Work } from './work.ts';

const TOKEN_TIMEOUT_MS = 20 * SECOND;

/** A cluster kept after a failed create counts, since debugging it is what it is kept for. */
function requireUsable({ state, chosen, team }: ClusterRecord) {
  if (team === undefined) throw new Refusal('CONFLICT', 'A warm cluster must be claimed before it is used.');
  if ((state === 'READY' || state === 'FAILED') && chosen?.access) return;
  const advice = state === 'PROVISIONING' ? ' Wait for its create to succeed.' : '';
  throw new Refusal('CLUSTER_NOT_READY', `The cluster is ${state}.${advice}`);
}

function startWork<Request extends { timeout?: string }>(
  kind: OperationKind,
  defaultTimeout: string,
  plan: (request: Request) => Work | Promise<Work>,
) {
  return (context: Context, asking: Asking, reference: string, request: Request): Promise<OperationRecord> =>
    startOnce(context, asking, [kind, reference, request], async () => {
      const timeoutMs = readTimeout(request.timeout ?? defaultTimeout);
      const { id } = await findCluster(context, asking.caller, reference);
      const work = await plan(request);
      return (change) =>
        editAsked(change, asking, id, (draft) => {
          requireUsable(draft.cluster);
          const stage = work.step === 'wait' ? 'WAITING' : 'PENDING';
          const operation = addOperation(draft, { id: context.newId('op'), kind, message: '', work: stage }, timeoutMs);
          change.putManifests(id, operation.id, work);
          return operation;
        });
    });
}

export const applyManifests = startWork<ApplyRequest>('APPLY', '10m', async (request) => {
  const { namespace, force = false, wait = true } = request;
  const objects = await readManifests(request.manifests);
  if (objects.length === 0) throw invalid('manifests', 'holds no objects.');
  return { step: 'apply', objects, namespace, force, wait, waitFor: readWaitFor(request.waitFor) };
});

export const waitForObjects = startWork<WaitRequest>('WAIT', '10m', ({ waitFor }) => {
  if (waitFor.length === 0) throw invalid('waitFor', 'must not be empty.');
  return { step: 'wait', applied: [], waitFor: readWaitFor(waitFor) };
});

export const patchOneObject = startWork<PatchObjectRequest>('PATCH_OBJECT', '1m', ({ timeout: _timeout, ...patch }) => {
  const fault = checkPatch(patch);
  if (fault) throw invalid(patch.jsonPatch ? 'jsonPatch' : 'mergePatch', fault);
  return { step: 'patch', patch };
});

export async function makeKubeconfig(
  context: Context,
  caller: Caller,
  reference: string,
  auth: 'token' | 'gcloud',
): Promise<{ kubeconfig: string; expiresAt?: number | undefined }> {
  const cluster = await findCluster(context, caller, reference);
  requireUsable(cluster);
  try {
    const address = { name: cluster.chosen?.gkeName ?? cluster.id, ...addressOf(cluster) };
    const granted = auth === 'token' ? await adminToken(context, cluster) : undefined;
    return { kubeconfig: renderKubeconfig({ ...address, token: granted?.token }), expiresAt: granted?.expiresAt };
  } catch (error) {
    throw error instanceof KubeFailure ? new Refusal('CLUSTER_NOT_READY', error.message) : error;
  }
}

/** Asked for the longest ttl, so that it outlasts heartbeats. It dies with the cluster anyway. */
async function adminToken({ connections, settings, clock }: Context, cluster: ClusterRecord) {
  const over = new AbortController();
  const asking = connections.use(cluster, (client) =>
    requestAdminToken(client, { lifetimeMs: settings.maxTtlMs }, over.signal),
  );
  const granted = await byDeadline(asking, { clock, deadline: clock.now() + TOKEN_TIMEOUT_MS }).finally(() =>
    over.abort(),
  );
  if (granted !== TIMED_OUT) return granted;
  throw new Refusal(
    'UNAVAILABLE',
    `The cluster's API server gave no token in ${TOKEN_TIMEOUT_MS / SECOND}s. Try again.`,
    { retryAfterMs: SECOND },
  );
}
