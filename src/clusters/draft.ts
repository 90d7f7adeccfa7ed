import type { EventType } from '../model/event.ts';
import { type ClusterFamily, type ClusterRecord, openOperation } from '../model/records.ts';
import type { Draft } from '../operations/transitions.ts';
import type { NewEvent } from '../store/change.ts';

/** A cluster's family, as one transaction is editing it. */
export interface ClusterDraft extends ClusterFamily, Draft {}

/** The fields by which an operation names its cluster. */
export const aboutCluster = ({ id, name, project, team }: ClusterRecord) => ({
  clusterId: id,
  clusterName: name,
  project,
  team,
});

export function noteCluster(draft: ClusterDraft, type: EventType, message: string, more: Partial<NewEvent> = {}): void {
  const { id: clusterId, project, team } = draft.cluster;
  const operation = openOperation(draft, 'CREATE_CLUSTER') ?? openOperation(draft, 'DELETE_CLUSTER');
  const about = { clusterId, project, team, operationId: operation?.id, requestId: operation?.requestId };
  draft.change.emit({ type, message, ...about, ...draft.origin, ...more });
}
