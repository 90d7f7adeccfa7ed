import type { Uses } from '../dependencies.ts';
import { nodesIn } from '../model/nodes.ts';
import {
  type AttemptRecord,
  type ClusterFamily,
  type ClusterRecord,
  isFromPool,
  isUnderWay,
} from '../model/records.ts';
import type { Usage } from '../store/reads.ts';
import { teamLimitInTheWay, withOneMore } from './limits.ts';
import { retire } from './refill.ts';

const isOnItsWayOut = ({ state, obstacle, lastError }: AttemptRecord) =>
  state === 'DELETING' && !obstacle && !lastError;

/**
 * Retires warm clusters to make room for creates that the project's limit holds back. Gives true if it is counting on
 * deletes under way, which can stall, and so wants to be asked again.
 */
export async function evictFor(
  { project, settings, store }: Uses<'project' | 'settings' | 'store'>,
  held: ClusterFamily[],
  members: ClusterRecord[],
  usage: Usage[],
): Promise<boolean> {
  let planned = usage;
  let wanted = 0;
  for (const { cluster, attempts } of held) {
    if (wanted > settings.maxClusters) break;
    const { team, pool, plan } = cluster;
    const nodes = nodesIn(plan, plan.locations[0] ?? '');
    const needsNoRoom = attempts.some(isUnderWay) || members.some((member) => isFromPool(member, pool));
    if (team === undefined || needsNoRoom || teamLimitInTheWay(settings, planned, team, nodes)) continue;
    planned = withOneMore(planned, project, team, nodes);
    wanted++;
  }
  if (wanted === 0) return false;

  const attempts = await store.attemptsNotGone(project);
  // Retiring a member that has no attempt yet frees nothing, and the refill would replace it at once, without end.
  const holdingRoom = members.filter(({ id }) => attempts.some(({ clusterId }) => clusterId === id));
  const leaving = attempts.filter(isOnItsWayOut).length;
  for (const { id } of holdingRoom.slice(0, Math.max(0, wanted - leaving))) await retire({ store }, id);
  return true;
}
