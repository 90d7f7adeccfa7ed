// Turns what gcloud sent into a create request: Slipway's own fields where it has them, and `overrides` for the rest.
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../model/json.ts';
import { nodesIn } from '../../model/nodes.ts';
import { scopes } from './meanings.ts';
import type { Recording } from './record.ts';

// biome-ignore lint/suspicious/noExplicitAny: GKE's own JSON, which the service checks.
type Json = any;

/** The service takes no override of these, since its limits could not count the nodes. */
const AUTO_PROVISIONING = ['enableNodeAutoprovisioning', 'autoprovisioningLocations', 'defaultComputeClassConfig'];

/** `notes` tells each way in which the request differs from what gcloud would make. */
export function tidy({ project, location, cluster: sent }: Recording): { request: object; notes: string[] } {
  const notes: string[] = [];
  const cluster: Json = structuredClone(sent);
  const labels = take(cluster, 'resourceLabels');
  const channel = take(cluster, 'releaseChannel.channel');
  const nodeLocations = take(cluster, 'locations');
  const autopilot = take(cluster, 'autopilot.enabled') || undefined;
  const { zoneCount } = nodesIn({ pools: [], nodeLocations }, location ?? nodeLocations?.[0] ?? 'a-zone-a');
  const pools: Json[] = take(cluster, 'nodePools');
  // GKE gives the nodes the cluster's labels by itself.
  for (const pool of pools) takeIf(pool, 'config.resourceLabels', labels);
  takeIf(cluster, 'ipAllocationPolicy.createSubnetwork', false);
  takeIf(cluster, 'ipAllocationPolicy', { useIpAliases: true });
  for (const field of AUTO_PROVISIONING) {
    if (take(cluster, `autoscaling.${field}`)) notes.push(`Left out autoscaling.${field}: Slipway does not allow it.`);
  }

  const request = {
    name: take(cluster, 'name'),
    project,
    locations: location && [location],
    nodeLocations,
    autopilot,
    version: take(cluster, 'initialClusterVersion'),
    releaseChannel: channel === 'UNSPECIFIED' ? 'NONE' : channel,
    network: take(cluster, 'network'),
    subnetwork: take(cluster, 'subnetwork'),
    labels,
    nodeServiceAccount: take(cluster, 'autoscaling.autoprovisioningNodePoolDefaults.serviceAccount'),
    ...(autopilot
      ? autopilotNodes(pools[0], cluster, notes)
      : { nodePools: pools.map((pool) => tidyPool(pool, zoneCount, notes)) }),
    overrides: unlessEmpty(cluster),
  };
  return { request, notes };
}

/** gcloud describes Autopilot's nodes as a pool, and Slipway as the defaults of the pools that GKE will make. */
function autopilotNodes({ config }: Json, cluster: Json, notes: string[]) {
  const nodeServiceAccount = takeAccount(config);
  for (const field of ['oauthScopes', 'bootDiskKmsKey'].filter((each) => each in config)) {
    cluster.autoscaling ??= {};
    cluster.autoscaling.autoprovisioningNodePoolDefaults ??= {};
    cluster.autoscaling.autoprovisioningNodePoolDefaults[field] = take(config, field);
  }
  notes.push(
    ...Object.keys(config).map((field) => `Left out the nodes' ${field}: Autopilot has no pool to set it on.`),
  );
  return nodeServiceAccount && { nodeServiceAccount };
}

function tidyPool(pool: Json, zoneCount: number, notes: string[]) {
  takeIf(pool, 'name', 'default-pool');
  takeIf(pool, 'management', { autoRepair: true, autoUpgrade: true });
  takeIf(pool, 'upgradeSettings', { maxSurge: 1 });
  const { config } = pool;
  if (!config.machineType)
    notes.push("No machine type was named. gcloud would get e2-medium, and Slipway's default is e2-standard-4.");
  const isPlain = ({ acceleratorType: _type, acceleratorCount: _count, ...rest }: Json) => !unlessEmpty(rest);
  const accelerators = config.accelerators?.every(isPlain) ? take(config, 'accelerators') : undefined;
  const fields = {
    name: take(pool, 'name'),
    machineType: take(config, 'machineType'),
    ...countsOf(take(pool, 'initialNodeCount'), take(pool, 'autoscaling'), zoneCount, notes),
    ...Object.fromEntries(
      ['spot', 'diskSizeGb', 'diskType', 'imageType', 'labels', 'taints'].map((field) => [field, take(config, field)]),
    ),
    accelerators: accelerators?.map((each: Json) => ({
      type: each.acceleratorType,
      count: Number(each.acceleratorCount),
    })),
    serviceAccount: takeAccount(config),
  };
  takeIf(pool, 'config', {});
  return { ...fields, overrides: unlessEmpty(pool) };
}

/** Scopes that are gcloud's default go with it, since Slipway's default grants the same. */
function takeAccount(config: Json): string | undefined {
  const serviceAccount = take(config, 'serviceAccount');
  config.oauthScopes ??= [];
  takeIf(config, 'oauthScopes', scopes(['gke-default'], { serviceAccount }));
  return serviceAccount;
}

function countsOf(asked: number, autoscaling: Json, zoneCount: number, notes: string[]) {
  if (!autoscaling) return { nodeCount: asked };
  const { minNodeCount, maxNodeCount, totalMinNodeCount, totalMaxNodeCount, locationPolicy } = autoscaling;
  const perZone = (total: number | undefined) => total && Math.ceil(total / zoneCount);
  const minNodes = minNodeCount ?? perZone(totalMinNodeCount);
  const maxNodes = maxNodeCount ?? perZone(totalMaxNodeCount);
  const nodeCount = Math.min(Math.max(asked, minNodes ?? 0), maxNodes ?? asked);
  if (totalMaxNodeCount && zoneCount > 1)
    notes.push(`Slipway counts nodes in each zone, so the totals were divided by ${zoneCount} and rounded up.`);
  if (nodeCount !== asked)
    notes.push(`nodeCount is ${nodeCount} and not ${asked}, to lie within the autoscaler's range.`);
  if (locationPolicy) notes.push("Left out the autoscaler's locationPolicy: Slipway has no field for it.");
  return { nodeCount, minNodes, maxNodes };
}

const unlessEmpty = (json: object) => (Object.keys(json).length > 0 ? json : undefined);

/** Removes and gives a value. A map that this empties goes too, while one that gcloud sent empty has a meaning. */
function take(json: Json, path: string, isWanted = (_value: unknown) => true): Json {
  const [key = '', ...rest] = path.split('.');
  const child = json[key];
  if (rest.length > 0 ? !isObject(child) : !isWanted(child)) return undefined;
  const value = rest.length > 0 ? take(child, rest.join('.'), isWanted) : child;
  if (rest.length === 0 || (value !== undefined && !unlessEmpty(child))) delete json[key];
  return value;
}

const takeIf = (json: Json, path: string, expected: unknown) =>
  take(json, path, (value) => isDeepStrictEqual(value, expected));
