import type { Context } from '../dependencies.ts';
import { clusterRequestOf } from '../gke/cluster-request.ts';
import { gkeNameOf } from '../gke/naming.ts';
import type { Caller } from '../model/caller.ts';
import type { CreatePreview, CreateRequest } from '../model/create-request.ts';
import { SECOND } from '../model/duration.ts';
import { isDoomed, type OperationRecord } from '../model/records.ts';
import { quote, Refusal } from '../model/refusal.ts';
import { type Asking, originOf, startOnce } from '../operations/idempotency.ts';
import { planClaim } from '../scheduling/pools.ts';
import { addCluster } from './new-cluster.ts';
import { type CreatePlan, planCreate, withDefaults } from './plan.ts';

const MOST_QUEUED_PER_TEAM = 2000;

function plan({ settings, pools }: Context, { team }: Caller, request: CreateRequest): Promise<CreatePlan> {
  return request.warmPool === undefined
    ? planCreate(settings, withDefaults(settings.defaults, request), team)
    : planClaim(settings, pools, request, team);
}

export function createCluster(context: Context, asking: Asking, request: CreateRequest): Promise<OperationRecord> {
  const { team } = asking.caller;
  const { name } = request;
  return startOnce(context, asking, ['create', request], async () => {
    const planned = await plan(context, asking.caller, request);
    return async (change) => {
      const namesake = name === undefined ? undefined : await context.store.newestClusterNamed(team, name);
      if (namesake && !isDoomed(namesake)) {
        throw new Refusal(
          'ALREADY_EXISTS',
          `The cluster ${namesake.id} is named ${quote(namesake.name)} already. Delete it, or choose another name.`,
        );
      }
      change.requireUnderLock(`queue ${team}`, async (reads) => {
        if ((await reads.queuedCount(team)) < MOST_QUEUED_PER_TEAM) return;
        const message = `Team ${team} has ${MOST_QUEUED_PER_TEAM} creates in the queue, which is the limit. Try again later.`;
        throw new Refusal('RATE_LIMITED', message, { retryAfterMs: 30 * SECOND });
      });
      return addCluster(change, context.newId, planned, { name, team, origin: originOf(asking) });
    };
  });
}

export async function previewCreate(context: Context, caller: Caller, request: CreateRequest): Promise<CreatePreview> {
  const planned = await plan(context, caller, request);
  const [location = ''] = planned.plan.locations;
  const id = context.newId('at');
  const attempt = { id, location, gkeName: gkeNameOf(request.name ?? 'cluster', id), startedAt: context.clock.now() };
  return {
    parent: `projects/${planned.project}/locations/${location}`,
    cluster: clusterRequestOf(planned, attempt, context.store.instanceId),
  };
}
