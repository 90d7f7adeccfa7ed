import type { GkeCluster } from '../gke/transport.ts';
import type { Warning } from '../model/cluster.ts';
import { type ClusterDraft, noteCluster } from './draft.ts';

export const GKE_WARNINGS = ['GKE_UNHEALTHY', 'GKE_MAINTENANCE'] as const;

/** What GKE's own status says against using the cluster. */
export function warningOf({ status, statusMessage, conditions }: GkeCluster): Warning | undefined {
  if (status === 'RECONCILING') {
    return {
      code: 'GKE_MAINTENANCE',
      message: 'GKE is upgrading, repairing or changing the cluster. Its API server may be away meanwhile.',
    };
  }
  if (status !== 'ERROR' && status !== 'DEGRADED' && status !== 'STOPPING') return undefined;
  const words = statusMessage || conditions?.[0]?.message;
  return { code: 'GKE_UNHEALTHY', message: `GKE says that the cluster is ${status}${words ? `: ${words}` : '.'}` };
}

/** Sets the warning, or with no message clears it. Each change is an event. */
export function setWarning(draft: ClusterDraft, code: Warning['code'], message: string | undefined): void {
  const { warnings = [] } = draft.cluster;
  if (warnings.find((each) => each.code === code)?.message === message) return;
  const all = [...warnings.filter((each) => each.code !== code), ...(message === undefined ? [] : [{ code, message }])];
  draft.cluster.warnings = all.length > 0 ? all : undefined;
  if (message === undefined) noteCluster(draft, 'CLUSTER_WARNING_CLEARED', `${code} no longer holds`);
  else noteCluster(draft, 'CLUSTER_WARNING', `${code}: ${message}`);
}
