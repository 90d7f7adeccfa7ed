import type { Clock } from '../runtime/clock.ts';
import type { Blueprint } from './blueprint.ts';
import { isZone, regionOf } from './places.ts';
import { type Ending, type Settings, settingsAt } from './settings.ts';
import { refusal } from './status.ts';

export interface Reservation {
  /** A lack that GKE finds only once the create is under way. */
  shortage?: Ending & { afterMs?: number };
  release(): void;
}

/** Keeps running totals of what each project's clusters hold, so that a create costs the same however many exist. */
export function createCapacity(settings: () => Settings, clock: Clock) {
  const subnetsBusyUntil = new Map<string, number>();
  const totals = new Map<string, number>();
  const used = (account: string) => totals.get(account) ?? 0;

  function add(account: string, amount: number): void {
    const total = used(account) + amount;
    if (total === 0) totals.delete(account);
    else totals.set(account, total);
  }

  /** Each cluster adds a range to its subnet, which takes one change at a time. */
  function lostRace({ project, location, network, request, podRange }: Blueprint): Ending | undefined {
    const { subnetBusyMs } = settings();
    if (subnetBusyMs === 0 || !podRange.isAutomatic) return undefined;
    const subnet = `projects/${project}/regions/${regionOf(location)}/subnetworks/${request.subnetwork || network}`;
    if (clock.now() < (subnetsBusyUntil.get(subnet) ?? 0))
      return { statusMessage: `The resource '${subnet}' is not ready.` };
    subnetsBusyUntil.set(subnet, clock.now() + subnetBusyMs);
    return undefined;
  }

  /** Refuses a create that a quota has no room for. */
  function reserve(blueprint: Blueprint): Reservation {
    const { project, location, network, cpus, podRange } = blueprint;
    const { maxClustersPerZone, locations, podAddressesPerNetwork } = settings();

    const clustersHere = `${project} ${location}`;
    if (used(clustersHere) >= maxClustersPerZone) {
      const where = `${isZone(location) ? 'zone' : 'region'} ${location}`;
      throw refusal('RESOURCE_EXHAUSTED', `Quota 'CLUSTERS' exceeded.  Limit: ${maxClustersPerZone}.0 in ${where}.`);
    }
    const holdings = new Map([[clustersHere, 1]]);

    for (const scope of new Set([location, regionOf(location)])) {
      const { maxClusters = Infinity, cpuQuota = Infinity } = locations[scope] ?? {};
      for (const [resource, amount, limit] of [
        ['CLUSTERS', 1, maxClusters],
        ['CPUS', cpus, cpuQuota],
      ] as const) {
        const account = `${project} ${scope} ${resource}`;
        if (used(account) + amount > limit)
          throw quotaRefusal(resource, { amount, limit, available: limit - used(account) });
        holdings.set(account, amount);
      }
    }

    const podAccount = `${project} network ${network}`;
    const addresses = podRange.isAutomatic ? 2 ** (32 - podRange.prefix) : 0;
    const hasRoom = addresses === 0 || used(podAccount) + addresses <= podAddressesPerNetwork;
    if (hasRoom) holdings.set(podAccount, addresses);

    for (const [account, amount] of holdings) add(account, amount);
    return {
      shortage: hasRoom
        ? (lostRace(blueprint) ?? smallPodRange(blueprint) ?? stockout(blueprint, settings()))
        : fullNetwork(blueprint),
      release() {
        for (const [account, amount] of holdings) add(account, -amount);
      },
    };
  }

  return { reserve };
}

function quotaRefusal(
  resource: string,
  { amount, limit, available }: Record<'amount' | 'limit' | 'available', number>,
) {
  return refusal(
    'PERMISSION_DENIED',
    `Insufficient regional quota to satisfy request: resource "${resource}": request requires '${amount}.0' and is short '${amount - available}.0'. project has a quota of '${limit}.0' with '${available}.0' available.`,
  );
}

function fullNetwork({ network, podRange }: Blueprint): Ending {
  return {
    statusMessage: `The network "${network}" does not have available private IP space in 10.0.0.0/9 to reserve a /${podRange.prefix} block for pods`,
  };
}

function smallPodRange({ nodes, podRange }: Blueprint): Ending | undefined {
  if (nodes <= podRange.maxNodes) return undefined;
  return {
    statusMessage: `[IP_SPACE_EXHAUSTED]: The /${podRange.prefix} pod range has IP space for ${podRange.maxNodes} of ${nodes} nodes.`,
  };
}

function stockout({ zones }: Blueprint, settings: Settings): Reservation['shortage'] {
  const zone = zones.find((candidate) => settingsAt(settings, candidate).stockout);
  if (!zone) return undefined;
  return {
    statusMessage: `Try a different location, or try again later: Google Compute Engine does not have enough resources available to fulfill request: ${zone}.`,
    clusterConditions: [{ code: 'GCE_STOCKOUT' }],
    afterMs: settingsAt(settings, zone).stockoutMs,
  };
}
