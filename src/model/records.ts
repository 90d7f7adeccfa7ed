// What the store keeps. Times are milliseconds since the epoch.
//
//   attempt   SENDING → CREATING → LIVE | BROKEN → DELETING → GONE     (a definite refusal → GONE)
//   cluster   PROVISIONING → READY | FAILED;  any → DELETING → DELETED (when every attempt is GONE)
//
// The store is the authority on what is wanted, and GKE on what exists. These records are stored as JSON, so renaming
// a field or changing its meaning needs a migration.
import type { ReconcileState } from '../runtime/reconcile-timer.ts';
import type { ClusterState, DeleteReason } from './cluster.ts';
import type { ClusterShape } from './create-request.ts';
import type { EventType } from './event.ts';
import type { Failure, GkeAnswer } from './failure.ts';
import type { Attempt, OperationKind, OperationState } from './operation.ts';
import type { ObjectStatus } from './workloads.ts';

export interface ClusterRecord {
  id: string;
  name: string;
  /** Unset for a warm cluster and for an orphan. */
  team?: string;
  project: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  /** The digest tells a cluster made from the pool's present settings from an outdated one. */
  pool?: { name: string; digest: string };
  state: ClusterState;
  plan: AttemptPlan;
  ttlMs: number;
  /** The attempt that won, or that is kept for debugging. */
  chosen?: { attemptId: string; location: string; gkeName: string; access?: ClusterAccess };
  createdAt: number;
  readyAt?: number;
  /** Unset if the create never left the queue, which says nothing against its warm pool. */
  failedAt?: number;
  expiresAt?: number;
  deletedAt?: number;
  deleteReason?: DeleteReason;
  error?: Failure;
  sync: SyncState;
}

/** What to ask GKE for, and how hard to try. */
export interface AttemptPlan {
  shape: ClusterShape;
  locations: string[];
  /** For Autopilot, which has no node pools to name it on. */
  nodeServiceAccount?: string;
  hedgeAfterMs: number;
  maxAttempts: number;
  keepOnFailure: boolean;
}

/** The public part of GKE's Cluster. The whole of it can hold a client key, and is never stored. */
export interface ClusterAccess {
  version: string;
  endpoint: string;
  nodeCount: number;
  caCertificate?: string;
}

export interface SyncState extends ReconcileState {
  error?: Failure;
}

export type AttemptState = 'SENDING' | 'CREATING' | 'LIVE' | 'BROKEN' | 'DELETING' | 'GONE';

export interface AttemptRecord {
  id: string;
  clusterId: string;
  project: string;
  location: string;
  gkeName: string;
  cause: Attempt['cause'];
  state: AttemptState;
  /** The most nodes that it can have, for the team's limit. */
  maxNodes: number;
  startedAt: number;
  /** When the request budget first let CreateCluster through. */
  sentAt?: number;
  /** When a CreateCluster was last out with no definite answer, and so may yet land. */
  unansweredAt?: number;
  gkeOperation?: string;
  /** GKE's unique id for the cluster, once it has been usable. */
  gkeId?: string;
  stage?: string;
  progress?: number;
  /** GKE's last error, while its calls are failing. */
  trouble?: GkeAnswer;
  access?: ClusterAccess;
  endedAt?: number;
  error?: Failure;
  /** After a failure: the earliest start of the attempt that replaces it. */
  retryAt?: number;
  unwantedAt?: number;
  /** How often DeleteCluster has been answered, and the earliest time to go round again. */
  deletes?: { count: number; nextAt: number };
  goneAt?: number;
}

export type AttemptSummary = Pick<
  AttemptRecord,
  'location' | 'gkeName' | 'gkeOperation' | 'cause' | 'startedAt' | 'endedAt' | 'error'
>;

export interface OperationRecord {
  id: string;
  kind: OperationKind;
  state: OperationState;
  project: string;
  clusterId?: string;
  clusterName?: string;
  team?: string;
  createdBy: string;
  requestId?: string;
  message: string;
  progress?: number;
  createdAt: number;
  startedAt?: number;
  deadline: number;
  endedAt?: number;
  /** A copy, so that an ended operation stays as it was while its attempts are cleaned up. */
  attempts: AttemptSummary[];
  objects: ObjectStatus[];
  error?: Failure;
  /** The limit that holds back a create's next attempt. */
  heldBy?: string;
  /** How far its work inside the cluster has come. Unset if it has none. */
  work?: 'PENDING' | 'WRITING' | 'WAITING';
  /** The last error seen, for a timeout to name. */
  trouble?: GkeAnswer;
  tracked?: { location: string; gkeOperation: string };
}

export interface EventRecord {
  id: number;
  at: number;
  type: EventType;
  message: string;
  project: string;
  team?: string;
  clusterId?: string;
  operationId?: string;
  attemptId?: string;
  actor?: string;
  requestId?: string;
}

/** A cluster with its attempts and its open operations. They change together, under the cluster's version. */
export interface ClusterFamily {
  cluster: ClusterRecord;
  attempts: AttemptRecord[];
  operations: OperationRecord[];
}

export const isOpen = (operation: OperationRecord): boolean => operation.endedAt === undefined;

/** Whether the cluster is on its way out, or gone. Its name is then free again. */
export const isDoomed = ({ state }: ClusterRecord): boolean => state === 'DELETING' || state === 'DELETED';

export const operationEndedBy = ({ type, operationId }: EventRecord): string | undefined =>
  type.startsWith('OPERATION_') && type !== 'OPERATION_ACCEPTED' ? operationId : undefined;

/** Whether the cluster was made from the pool's settings as they are now. */
export const isFromPool = (cluster: ClusterRecord, pool: ClusterRecord['pool']): boolean =>
  pool !== undefined && cluster.pool?.name === pool.name && cluster.pool.digest === pool.digest;
