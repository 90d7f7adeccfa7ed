// Compares GKE's list with the store. The list only raises suspicions: each is confirmed by a direct read, and all
// that the sweep changes is intent.
import { moveAttempt, noteAccepted } from '../attempts/transitions.ts';
import type { Uses } from '../dependencies.ts';
import { ATTEMPT_LABEL, belongsTo, INSTANCE_LABEL } from '../gke/naming.ts';
import type { ClusterAddress } from '../gke/project.ts';
import { type GkeCluster, GkeError } from '../gke/transport.ts';
import { DAY, formatDuration } from '../model/duration.ts';
import { suffixOf } from '../model/ids.ts';
import type { AttemptRecord, ClusterRecord } from '../model/records.ts';
import type { Step } from '../runtime/steps.ts';
import { syncEvery } from './new-cluster.ts';
import { changeAttempt } from './settle.ts';
import { startDeletion } from './transitions.ts';
import { GKE_WARNINGS, setWarning, warningOf } from './warnings.ts';

type Listed = ClusterAddress & { cluster: GkeCluster };

export function createSweep(
  uses: Uses<'project' | 'settings' | 'store' | 'gke' | 'counters' | 'newId' | 'clock' | 'log'>,
): Step {
  const { project, store, gke, clock, log } = uses;
  let reported = new Set<string>();

  /** Gives whether it saw the whole project, and nothing of ours there that the store doesn't hold. */
  async function sweep(): Promise<boolean> {
    // Read before the list, so that nothing newer than the list is missed from it.
    const held = await store.attemptsNotGone(project);
    const ready = new Map((await store.readyClusters(project)).map((cluster) => [cluster.chosen?.attemptId, cluster]));
    const { listed, find, covers, isWhole } = await gke.listClusters([
      'status',
      'status_message',
      'conditions',
      'resource_labels',
      'create_time',
    ]);
    const heldNames = new Set(held.map(({ location, gkeName }) => `${location}/${gkeName}`));

    for (const attempt of held.filter(
      ({ state, location }) => (state === 'LIVE' || state === 'BROKEN') && covers(location),
    )) {
      const cluster = find(attempt);
      if (!cluster) await orSkip(noticeVanished(uses, attempt));
      else if (isNews(ready.get(attempt.id), cluster)) await orSkip(noticeHealth(uses, attempt));
    }

    const unknown = new Set<string>();
    let hasStrays = false;
    for (const entry of listed) {
      const path = `${entry.location}/${entry.gkeName}`;
      if (entry.cluster.resourceLabels?.[INSTANCE_LABEL] !== store.instanceId || heldNames.has(path)) continue;
      const attemptId = entry.cluster.resourceLabels[ATTEMPT_LABEL] ?? '';
      const attempt = await store.attempt(attemptId);
      if (attempt?.gkeName === entry.gkeName && attempt.location === entry.location) {
        if (attempt.state !== 'GONE' || attempt.isAbandoned) continue;
        hasStrays = true;
        await orSkip(reviveLateLander(uses, attempt));
        continue;
      }
      unknown.add(path);
      // A name that doesn't match its label is someone's copy of our labels, and is never ours to delete.
      const isOurs = !attempt && attemptId.startsWith('at_') && entry.gkeName.endsWith(`-${suffixOf(attemptId)}`);
      hasStrays ||= isOurs;
      if (!reported.has(path)) await report(uses, entry, isOurs);
      if (isOurs && clock.now() - Date.parse(entry.cluster.createTime ?? '') > uses.settings.maxTtlMs) {
        await adoptOrphan(uses, entry, attemptId);
      }
    }
    reported = unknown;
    uses.counters.sweep(project, unknown.size);
    return isWhole && !hasStrays;
  }

  /** What GKE can't answer now is looked at again in the next sweep. */
  const orSkip = <Result>(work: Promise<Result>) =>
    work.catch((err) => {
      if (!(err instanceof GkeError)) throw err;
      log.warn({ err }, 'Part of the sweep failed');
    });

  return async () => {
    const startedAt = clock.now();
    const isClean = await orSkip(sweep());
    // A project that has left the settings may have shut us out, so its sweeps end even if none is clean.
    await store.settleSweep(project, isClean ? startedAt : startedAt - uses.settings.maxTtlMs - DAY);
    return { at: clock.now() + uses.settings.sweepIntervalMs };
  };
}

async function noticeVanished(uses: Uses<'store' | 'gke'>, attempt: AttemptRecord) {
  if (await uses.gke.findCluster({ lane: 'poll' }, attempt)) return;
  await changeAttempt(uses.store, attempt, (stored, draft) => {
    if (stored.state === attempt.state) moveAttempt(draft, stored, 'GONE', 'it vanished from GKE');
  });
}

/** Whether the list says otherwise of a ready cluster's health than its warnings do. */
const isNews = (ready: ClusterRecord | undefined, listed: GkeCluster) =>
  ready !== undefined &&
  ready.warnings?.find(({ code }) => code !== 'UNREACHABLE')?.message !== warningOf(listed)?.message;

/** A caller's broken cluster is the caller's to judge. A broken warm one is of use to nobody. */
async function noticeHealth({ store, gke }: Uses<'store' | 'gke'>, attempt: AttemptRecord) {
  const cluster = await gke.findCluster({ lane: 'poll' }, attempt);
  if (!cluster) return;
  const warning = warningOf(cluster);
  await changeAttempt(store, attempt, (_stored, draft) => {
    if (draft.cluster.state !== 'READY') return;
    for (const code of GKE_WARNINGS) setWarning(draft, code, warning?.code === code ? warning.message : undefined);
    if (warning?.code === 'GKE_UNHEALTHY' && draft.cluster.owner === 'pool') startDeletion(draft, 'RETIRED');
  });
}

async function reviveLateLander(uses: Uses<'store' | 'gke'>, attempt: AttemptRecord) {
  const cluster = await uses.gke.findCluster({ lane: 'poll' }, attempt);
  if (!cluster || !belongsTo(cluster, attempt)) return;
  await changeAttempt(uses.store, attempt, (stored, draft) => {
    if (draft.cluster.state === 'DELETED') Object.assign(draft.cluster, { state: 'DELETING', deletedAt: undefined });
    noteAccepted(draft, stored, cluster);
    moveAttempt(draft, stored, 'DELETING', 'its create landed late');
  });
}

async function report(
  { store, project, settings }: Uses<'store' | 'project' | 'settings'>,
  { location, gkeName }: Listed,
  isOurs: boolean,
) {
  const fate = isOurs ? `It will be deleted when it is ${formatDuration(settings.maxTtlMs)} old.` : 'It is left alone.';
  const message = `${gkeName} in ${project}/${location} carries this Slipway's label, but is not in its database. ${fate}`;
  await store.change((draft) => draft.emit({ type: 'UNKNOWN_CLUSTER', project, message }));
}

/** Gives the cluster a record, so that it is deleted the one way that all are. */
async function adoptOrphan(
  { store, newId, project }: Uses<'store' | 'newId' | 'project'>,
  { location, gkeName }: Listed,
  attemptId: string,
) {
  await store.change((edit) => {
    const { now } = edit;
    const family = edit.addFamily({
      id: newId('cl'),
      name: gkeName,
      project,
      labels: {},
      annotations: {},
      state: 'FAILED',
      owner: 'nobody',
      plan: { pools: [], locations: [location], hedgeAfterMs: 0, maxAttempts: 1, keepOnFailure: false },
      ttlMs: 0,
      chosen: { attemptId, location, gkeName },
      createdAt: now,
      sync: syncEvery(0),
    });
    const times = { startedAt: now, sentAt: now, acceptedAt: now, endedAt: now };
    const clusterId = family.cluster.id;
    family.attempts.push({
      id: attemptId,
      clusterId,
      project,
      location,
      gkeName,
      cause: 'FIRST',
      state: 'LIVE',
      nodes: { zoneCount: 1, pools: [] },
      ...times,
    });
    startDeletion({ ...family, change: edit }, 'ORPHANED');
  });
}
