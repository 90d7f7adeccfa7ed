// A cluster's nodes as GKE is asked for them, after defaults and overrides. Limits and cooldowns go by nothing else.

export interface SentPool {
  name: string;
  machineType: string;
  /** In each zone: at the start, and at most. */
  nodeCount: number;
  maxNodes: number;
  /** Preemptible VMs count too. */
  spot: boolean;
  diskSizeGb?: number | undefined;
  diskType?: string | undefined;
  accelerators?: { type: string; count: number }[] | undefined;
}

export interface Nodes {
  zoneCount: number;
  /** Unset if GKE chooses them. */
  zones?: string[];
  /** Autopilot has none. */
  pools: SentPool[];
}

const ZONES_IN_A_REGION = 3;

export const regionOf = (location: string): string => location.split('-', 2).join('-');

export function nodesIn(plan: { pools: SentPool[]; nodeLocations?: string[] | undefined }, location: string): Nodes {
  const { pools, nodeLocations } = plan;
  const region = regionOf(location);
  const zones = nodeLocations?.filter((zone) => regionOf(zone) === region);
  if (zones) return { zoneCount: zones.length, zones, pools };
  return { zoneCount: region === location ? ZONES_IN_A_REGION : 1, pools };
}

export const maxNodesOf = ({ zoneCount, pools }: Nodes): number =>
  zoneCount * pools.reduce((sum, { maxNodes }) => sum + maxNodes, 0);

/** What a stockout is a stockout of. */
export const machineTypesOf = ({ pools }: Pick<Nodes, 'pools'>): string[] =>
  pools.length === 0 ? ['autopilot'] : [...new Set(pools.map(({ machineType }) => machineType))];
