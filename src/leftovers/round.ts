// One round of the search: list the project, judge each cluster's things, store the verdicts, and only then delete.
// Every round starts from a fresh listing, so one that a crash cut short is simply run again.
import type { ComputeProject } from '../compute/project.ts';
import type { Resource } from '../compute/resources.ts';
import { GoogleError } from '../compute/rest.ts';
import type { Uses } from '../dependencies.ts';
import { belongsTo } from '../gke/naming.ts';
import { GkeError } from '../gke/transport.ts';
import { formatDuration, HOUR } from '../model/duration.ts';
import type { SearchRecord } from '../model/leftover.ts';
import type { Change } from '../store/change.ts';
import { type Inventory, markGone, openInventory } from './inventory.ts';
import { judge } from './judge.ts';
import { type Listing, listProject } from './listing.ts';
import type { Notices } from './notices.ts';
import { removeAll } from './remove.ts';

export type RoundUses = Uses<'project' | 'settings' | 'store' | 'gke' | 'waiter' | 'clock' | 'log'> & {
  compute: ComputeProject;
  notices: Notices;
};

const LONGEST_SEARCH_MS = HOUR;

/** Gives whether every search came to its end. */
export async function runRound(uses: RoundUses, searches: SearchRecord[], signal: AbortSignal): Promise<boolean> {
  const { store, clock, compute, notices } = uses;
  const listedAt = clock.now();
  const inventories: Inventory[] = [];
  for (const search of searches) {
    const started = { deadline: listedAt + LONGEST_SEARCH_MS, ...search };
    inventories.push(openInventory(started, await store.leftoversOfCluster(search.clusterId)));
  }
  const listing = await listProject(compute).catch((error) => {
    if (error instanceof GoogleError) return error;
    throw error;
  });
  if (listing instanceof GoogleError) {
    uses.log.warn({ status: listing.status, cause: listing.message }, 'Cannot list leftovers, and will try again');
    return conclude(uses, inventories, listing.message);
  }
  await notices.cannotList(listing.refusals);

  const findings = new Map<Inventory, Resource[]>();
  for (const inventory of inventories) {
    findings.set(inventory, takeStock(uses, inventory, listing));
    await clock.nextTurn();
  }
  const confirmed = await Promise.all([...findings].map((finding) => ifClusterIsGone(uses, ...finding, signal)));
  const doomed = new Map(confirmed.flat().map((resource) => [resource.path, resource]));
  if (doomed.size > 0) {
    await save(uses, inventories, (change, { search }) => change.putSearch(search));
    const removals = await removeAll(uses, [...doomed.values()], { listing, listedAt, signal });
    for (const inventory of inventories) {
      for (const leftover of inventory.inState('DELETING')) {
        const removal = removals.get(leftover.path);
        if (removal?.state === 'gone') inventory.put(markGone(leftover, clock.now(), 'Slipway deleted it.'));
        if (removal?.state === 'later') inventory.put({ ...leftover, message: removal.message });
        if (removal?.state !== 'denied') continue;
        const doubt = `Compute refused its delete (${removal.message})`;
        inventory.put({
          ...leftover,
          state: 'FOUND',
          doubt,
          message: `It is left, because ${doubt}.`,
        });
      }
    }
    await notices.cannotDelete([...doomed.values()].filter(({ path }) => removals.get(path)?.state === 'denied'));
  }
  return conclude(uses, inventories, listing.isPartial ? 'Part of Compute Engine is unreachable.' : undefined);
}

/** Brings the inventory in line with the listing, and gives what is to be deleted. */
function takeStock({ settings, clock }: RoundUses, inventory: Inventory, listing: Listing): Resource[] {
  const whyAllStay = settings.leftovers === 'delete' ? undefined : '--leftovers is report';
  for (const leftover of inventory.inState('FOUND', 'DELETING').filter(listing.lacks)) {
    inventory.put(markGone(leftover, clock.now(), 'It is gone.'));
  }
  const verdicts = judge(inventory.search, listing, inventory.doubts());
  for (const verdict of verdicts) inventory.note(verdict, verdict.doubt ?? whyAllStay, clock.now());
  return verdicts.filter(({ doubt }) => !doubt && !whyAllStay).map(({ resource }) => resource);
}

/**
 * A create that lands late brings a cluster back before the store knows. Only GKE's word from after the listing proves
 * that nothing in it belongs to a live cluster, so without that word the deletes wait for another round.
 */
async function ifClusterIsGone({ gke }: RoundUses, inventory: Inventory, doomed: Resource[], signal: AbortSignal) {
  if (doomed.length === 0) return doomed;
  const { search } = inventory;
  let message = 'Its cluster is in GKE again.';
  try {
    const cluster = await gke.findCluster({ lane: 'delete', team: search.team, signal }, search);
    if (!cluster || !belongsTo(cluster, search)) return doomed;
  } catch (error) {
    if (!(error instanceof GkeError)) throw error;
    message = `GKE can't confirm that its cluster is gone: ${error.message}`;
  }
  for (const leftover of inventory.inState('DELETING')) inventory.put({ ...leftover, message });
  return [];
}

/** Ends each search that has nothing left to do, or no time left. `blindness` says why the listing can't be trusted. */
async function conclude(uses: RoundUses, inventories: Inventory[], blindness: string | undefined) {
  const now = uses.clock.now();
  const time = formatDuration(LONGEST_SEARCH_MS);
  const isLate = ({ search }: Inventory) => now >= (search.deadline ?? now);
  const isOver = (inventory: Inventory) =>
    isLate(inventory) || (!blindness && inventory.inState('DELETING').length === 0);

  for (const inventory of inventories.filter(isLate)) {
    for (const leftover of inventory.inState('DELETING')) {
      inventory.put({
        ...leftover,
        state: 'FOUND',
        message: `It could not be deleted in ${time}: ${leftover.message}`,
      });
    }
  }
  await save(uses, inventories, (change, inventory) => {
    const { id, clusterId, project, team, gkeName } = inventory.search;
    if (!isOver(inventory)) return change.putSearch(inventory.search);
    change.endSearch(id);
    if (!blindness) return;
    const message = `${gkeName} may have left more than Slipway could find in ${time}: ${blindness}`;
    change.emit({ type: 'LEFTOVERS_UNCHECKED', clusterId, project, team, message });
  });
  return inventories.every(isOver);
}

async function save(
  { store }: RoundUses,
  inventories: Inventory[],
  also: (change: Change, inventory: Inventory) => void,
) {
  // One transaction each, so that a crowd of clusters doesn't hold up other writers.
  for (const inventory of inventories) {
    await store.change((change) => {
      inventory.write(change);
      also(change, inventory);
    });
    inventory.onWritten();
  }
}
