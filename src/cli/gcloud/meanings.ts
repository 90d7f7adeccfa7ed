// What those of gcloud's flags mean that are more than one field's value.
import { InvalidArgumentError } from 'commander';
import { spellingHint } from '../../model/spelling.ts';
import { list, pairs, upperCase, wholeNumber } from '../flag-values.ts';

/** Every flag of the command, by commander's name for it. */
export type Typed = Record<string, unknown>;

/** Reads one of the keys, in any case, and gives what it stands for. */
export const oneOf =
  <Meaning>(meanings: Record<string, Meaning>, advice = '') =>
  (text: string): Meaning => {
    const found = Object.entries(meanings).find(([key]) => upperCase(key) === upperCase(text));
    if (found) return found[1];
    throw new InvalidArgumentError(`"${text}" is not known.${spellingHint(text, Object.keys(meanings))}${advice}`);
  };

/** `key=value,…` with only these keys. It may be empty. */
function settingsOf(text: string, keys: string[]): Record<string, string | undefined> {
  const settings = text.trim() === '' ? {} : pairs(text);
  if (Object.keys(settings).every((key) => keys.includes(key))) return settings;
  throw new InvalidArgumentError(`It takes ${keys.join(', ')}. For gcloud's other keys, use "slipway import".`);
}

const SCOPE_PREFIX = 'https://www.googleapis.com/auth/';
const SCOPE_ALIASES: Record<string, string> = {
  'gke-default':
    'devstorage.read_only logging.write monitoring service.management.readonly servicecontrol trace.append',
  default:
    'devstorage.read_only logging.write monitoring.write pubsub service.management.readonly servicecontrol trace.append',
  bigquery: 'bigquery',
  'cloud-platform': 'cloud-platform',
  'cloud-source-repos': 'source.full_control',
  'cloud-source-repos-ro': 'source.read_only',
  'compute-ro': 'compute.readonly',
  'compute-rw': 'compute',
  datastore: 'datastore',
  'logging-write': 'logging.write',
  monitoring: 'monitoring',
  'monitoring-read': 'monitoring.read',
  'monitoring-write': 'monitoring.write',
  pubsub: 'pubsub',
  'service-control': 'servicecontrol',
  'service-management': 'service.management.readonly',
  sql: 'sqlservice',
  'sql-admin': 'sqlservice.admin',
  'storage-full': 'devstorage.full_control',
  'storage-ro': 'devstorage.read_only',
  'storage-rw': 'devstorage.read_write',
  taskqueue: 'taskqueue',
  trace: 'trace.append',
  'userinfo-email': 'userinfo.email',
};

export function scopeNames(text: string): string[] {
  const names = text.trim() === '' ? [] : list(text);
  for (const name of names) if (!name.includes('://')) oneOf(SCOPE_ALIASES)(name);
  return names;
}

export function scopes(names: string[], { serviceAccount }: Typed): string[] {
  // IAM alone limits a named account, so gcloud widens its default.
  const expand = oneOf({
    ...SCOPE_ALIASES,
    ...(serviceAccount ? { 'gke-default': 'cloud-platform userinfo.email' } : {}),
  });
  const urlsOf = (alias: string) =>
    expand(alias)
      .split(' ')
      .map((scope) => SCOPE_PREFIX + scope);
  return [...new Set(names.flatMap((name) => (name.includes('://') ? name : urlsOf(name))))].sort();
}

/** gcloud turns these off unless they are listed. It leaves the rest to GKE. */
const OFF_UNLESS_LISTED = {
  HttpLoadBalancing: 'httpLoadBalancing',
  HorizontalPodAutoscaling: 'horizontalPodAutoscaling',
  KubernetesDashboard: 'kubernetesDashboard',
  NetworkPolicy: 'networkPolicyConfig',
};
const ADDON_FIELDS = {
  ...OFF_UNLESS_LISTED,
  BackupRestore: 'gkeBackupAgentConfig',
  ConfigConnector: 'configConnectorConfig',
  GcePersistentDiskCsiDriver: 'gcePersistentDiskCsiDriverConfig',
  GcpFilestoreCsiDriver: 'gcpFilestoreCsiDriverConfig',
  GcsFuseCsiDriver: 'gcsFuseCsiDriverConfig',
  HighScaleCheckpointing: 'highScaleCheckpointingConfig',
  LustreCsiDriver: 'lustreCsiDriverConfig',
  NodeLocalDNS: 'dnsCacheConfig',
  ParallelstoreCsiDriver: 'parallelstoreCsiDriverConfig',
  RayOperator: 'rayOperatorConfig',
  StatefulHA: 'statefulHaConfig',
  CloudRun: 'cloudRunConfig',
};
const addonField = oneOf(ADDON_FIELDS, '\nFor gcloud\'s other add-ons, use "slipway import".');

export function addons(text: string): object {
  const config: Record<string, object> = {};
  for (const field of Object.values(OFF_UNLESS_LISTED)) config[field] = { disabled: true };
  for (const item of list(text)) {
    const [name = '', state = 'ENABLED'] = item.split('=');
    const [field, enabled] = [addonField(name), oneOf({ ENABLED: true, DISABLED: false })(state)];
    const isNegative = field === 'cloudRunConfig' || Object.values(OFF_UNLESS_LISTED).includes(field);
    config[field] = isNegative ? { disabled: !enabled } : { enabled };
  }
  return config;
}

const COMMON_COMPONENTS = { SYSTEM: 'SYSTEM_COMPONENTS', API_SERVER: 'APISERVER' };

function components(renamed: Record<string, string>, sameInGke: string) {
  const named = Object.fromEntries(sameInGke.split(' ').map((name) => [name, name]));
  const componentOf = oneOf({ NONE: 'NONE', ...COMMON_COMPONENTS, ...renamed, ...named });
  return (text: string): string[] => {
    const chosen = [...new Set(list(text).map(componentOf))];
    if (chosen.join() === 'NONE') return [];
    if (chosen.includes(COMMON_COMPONENTS.SYSTEM) && !chosen.includes('NONE')) return chosen;
    throw new InvalidArgumentError('It must be NONE alone, or include SYSTEM.');
  };
}

export const loggingComponents = components(
  { WORKLOAD: 'WORKLOADS' },
  'SCHEDULER CONTROLLER_MANAGER KCP_SSHD KCP_CONNECTION KCP_HPA',
);
export const monitoringComponents = components(
  {},
  'SCHEDULER CONTROLLER_MANAGER STORAGE HPA POD DAEMONSET DEPLOYMENT STATEFULSET CADVISOR KUBELET DCGM JOBSET',
);

/** The three switches that came before `--logging` and `--monitoring` decide two fields together. */
export function oldTelemetry(_value: unknown, typed: Typed): object {
  const { enableStackdriverKubernetes: isKubernetes } = typed;
  function serviceOf(host: string, isOn: unknown) {
    if (isOn === false || isKubernetes === false) return 'none';
    if (isKubernetes) return `${host}/kubernetes`;
    return isOn && host;
  }
  return {
    loggingService: serviceOf('logging.googleapis.com', typed.enableCloudLogging),
    monitoringService: serviceOf('monitoring.googleapis.com', typed.enableCloudMonitoring),
  };
}

export function podRange(range: string, typed: Typed): object {
  const usesAliases = typed.enableIpAlias ?? (typed.autopilot || typed.servicesIpv4Cidr || typed.createSubnetwork);
  return usesAliases ? { ipAllocationPolicy: { clusterIpv4CidrBlock: range } } : { clusterIpv4Cidr: range };
}

export function newSubnetwork(text: string): object {
  const { name, range } = settingsOf(text, ['name', 'range']);
  return { createSubnetwork: true, subnetworkName: name, nodeIpv4CidrBlock: range };
}

export const privateControlPlane = (
  masterIpv4CidrBlock: string,
  { enablePrivateNodes, enablePrivateEndpoint }: Typed,
) => ({
  masterIpv4CidrBlock,
  enablePrivateNodes,
  enablePrivateEndpoint,
});

/** GKE takes the two as a pair, so the one that wasn't typed is given its default. */
export const shielding = (_value: unknown, typed: Typed) => ({
  enableSecureBoot: typed.shieldedSecureBoot ?? false,
  enableIntegrityMonitoring: typed.shieldedIntegrityMonitoring ?? true,
});

export function localSsds(text: string): object {
  const { count } = settingsOf(text, ['count']);
  return count === undefined ? {} : { localSsdCount: wholeNumber(count) };
}

interface Accelerator {
  type: string | undefined;
  count: number;
  driver?: string;
}

const driverVersion = oneOf({ default: 'DEFAULT', latest: 'LATEST', disabled: 'INSTALLATION_DISABLED' });

export function accelerator(text: string, earlier: Accelerator[] = []): Accelerator[] {
  const { type, count = '1', 'gpu-driver-version': driver } = settingsOf(text, ['type', 'count', 'gpu-driver-version']);
  return [...earlier, { type, count: wholeNumber(count), ...(driver && { driver: driverVersion(driver) }) }];
}

/** A pool's own field has no place for a driver. */
export function acceleratedPool(accelerators: Accelerator[]): object {
  if (!accelerators.some(({ driver }) => driver)) return { accelerators };
  const inGkesTerms = accelerators.map(({ type, count, driver }) => ({
    acceleratorType: type,
    acceleratorCount: count,
    gpuDriverInstallationConfig: driver && { gpuDriverVersion: driver },
  }));
  return { overrides: { config: { accelerators: inGkesTerms } } };
}
