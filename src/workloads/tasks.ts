// Work inside a cluster: apply, wait and patch. A task runs beside the steps, is aborted when its operation ends, and
// after a crash goes on from its last stored stage.

import { finishOperation } from '../clusters/outcomes.ts';
import { type Draft, noteCluster } from '../clusters/transitions.ts';
import { applyObjects } from '../kube/apply/apply.ts';
import type { KubeClient } from '../kube/client.ts';
import { KubeFailure } from '../kube/failure.ts';
import { patchObject } from '../kube/patch/patch.ts';
import { type WaitTask, waitUntilReady } from '../kube/wait/wait.ts';
import { type Failure, failure } from '../model/failure.ts';
import { type ClusterRecord, isOpen, type OperationRecord } from '../model/records.ts';
import type { ObjectPatch, ObjectStatus } from '../model/workloads.ts';
import type { Steps } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';
import { LeaseLost, StoreUnavailable } from '../store/database.ts';
import { addToSyncedSet } from './synced-set.ts';
import type { ApplyWork, WaitWork, Work } from './work.ts';

interface Task extends WaitTask {
  term: Term;
  cluster: ClusterRecord;
  operation: OperationRecord;
  /** Does nothing if the operation has ended. */
  update(edit: (operation: OperationRecord, draft: Draft) => unknown): Promise<unknown>;
}

interface Outcome {
  result: string | Failure;
  objects?: ObjectStatus[] | undefined;
}

const PATCH_OUTCOME_UNKNOWN = failure(
  'INTERNAL',
  'Slipway restarted while it was sending this JSON patch, which may or may not have landed. It was not sent again, since that could apply it twice. Read the object to tell.',
);

export function createTaskSteps(term: Term): Steps {
  return term.createSteps(async (id, signal) => {
    const operation = await term.store.operation(id);
    const family = operation?.clusterId && isOpen(operation) ? await term.store.family(operation.clusterId) : undefined;
    const work = await term.store.manifests<Work>(id);
    if (!operation || !family || !work) return 'rest';
    const { cluster, attempts } = family.family;

    const update: Task['update'] = (edit) =>
      term.changeCluster(cluster.id, (draft) => {
        const stored = draft.operations.find((each) => each.id === id && isOpen(each));
        return stored && edit(stored, draft);
      });
    const news = createNews(term, update);
    const task: Task = { term, cluster, operation, signal, update, ...news.listeners };
    const isWarm = attempts.some((attempt) => attempt.id === cluster.chosen?.attemptId && attempt.cause === 'WARM');
    try {
      const { result, objects } = await perform(task, work, isWarm).catch((error) => outcomeOfError(task, error));
      await update((stored, draft) => {
        stored.objects = objects ?? stored.objects;
        finishOperation(draft, stored, result);
      });
    } finally {
      await news.stop();
    }
    return 'rest';
  });
}

/** Stores the latest progress and trouble, one write at a time, without making the task wait for it. */
function createNews(term: Term, update: Task['update']) {
  const latest: Partial<Pick<OperationRecord, 'objects' | 'trouble'>> = {};
  const writer = term.createSteps(async () => {
    await update((stored) => Object.assign(stored, latest));
    return 'rest';
  });
  const tell = (news: typeof latest) => {
    Object.assign(latest, news);
    writer.wake('news');
  };
  return {
    stop: writer.stop,
    listeners: {
      onProgress: (objects: ObjectStatus[]) => tell({ objects }),
      onRetry: (message: string) => tell({ trouble: { message } }),
    },
  };
}

function outcomeOfError({ term, signal, operation }: Task, error: unknown): Outcome {
  if (error instanceof KubeFailure) return { result: failure(error.code, error.message), objects: error.objects };
  if (signal.aborted || error instanceof StoreUnavailable || error instanceof LeaseLost) throw error;
  term.log.error({ err: error, operationId: operation.id }, 'A task failed unexpectedly');
  return {
    result: failure('INTERNAL', "Slipway failed unexpectedly. Its log has the cause, under this operation's id."),
  };
}

async function perform(task: Task, work: Work, isWarm: boolean): Promise<Outcome> {
  const inCluster = <Result>(use: (client: KubeClient) => Promise<Result>) =>
    task.term.connections.use(task.cluster, use);
  if (work.step === 'patch') return inCluster((client) => patch(task, client, work.patch));

  const awaited = work.step === 'apply' ? await apply(task, work, isWarm) : work;
  if (awaited.applied.length + awaited.waitFor.length === 0) return { result: 'The manifests are applied' };
  const objects = await inCluster((client) => waitUntilReady(client, awaited, task));
  const suspended = objects.filter(({ state }) => state === 'SUSPENDED').length;
  return {
    result: `${objects.length - suspended} of ${objects.length} objects are ready${suspended ? ', and the rest suspended' : ''}`,
    objects,
  };
}

async function apply(task: Task, { ofPool, ...own }: ApplyWork, isWarm: boolean): Promise<WaitWork> {
  const { term, cluster, operation } = task;
  const missing = isWarm ? undefined : ofPool;
  const objects = [...(missing?.objects ?? []), ...own.objects];
  const applied =
    objects.length === 0
      ? []
      : await term.connections.use(cluster, (client) => applyObjects(client, objects, own, task));
  const awaited: WaitWork = {
    step: 'wait',
    applied: own.wait ? applied : [],
    waitFor: [...(missing?.waitFor ?? []), ...own.waitFor],
  };

  await task.update(async (stored, draft) => {
    // Applying again after a crash would rerun a Job that has finished and vanished.
    draft.change.putManifests(cluster.id, operation.id, awaited);
    stored.work = 'WAITING';
    await addToSyncedSet(term.store, draft, [...(ofPool?.objects ?? []), ...own.objects], applied, own.namespace);
    noteCluster(draft, 'MANIFESTS_APPLIED', `Applied ${applied.length} object${applied.length === 1 ? '' : 's'}`, {
      operationId: operation.id,
    });
  });
  return awaited;
}

async function patch(task: Task, client: KubeClient, objectPatch: ObjectPatch): Promise<Outcome> {
  // A merge patch can safely be sent twice. A JSON patch, which may append, can't.
  if (objectPatch.jsonPatch) {
    if (task.operation.work === 'WRITING') return { result: PATCH_OUTCOME_UNKNOWN };
    await task.update((stored) => Object.assign(stored, { work: 'WRITING' }));
  }
  const { changed, tries } = await patchObject(client, objectPatch, task);
  const words = changed ? 'Patched' : 'The patch changes nothing in';
  return { result: `${words} ${objectPatch.kind} ${objectPatch.name}${tries > 1 ? `, after ${tries} tries` : ''}` };
}
