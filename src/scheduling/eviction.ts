import { isOnItsWayOut } from '../attempts/delete.ts';
import { doomCluster, isContender } from '../clusters/transitions.ts';
import { maxNodesIn } from '../gke/shape.ts';
import { type ClusterFamily, type ClusterRecord, isFromPool } from '../model/records.ts';
import type { Term } from '../server/term.ts';
import type { Usage } from '../store/reads.ts';
import { teamLimitInTheWay, withOneMore } from './limits.ts';

/**
 * Retires warm clusters to make room for creates that the project's limit holds back. Gives true if it is counting on
 * deletes under way, which can stall, and so wants to be asked again.
 */
export async function evictFor(
  term: Term,
  held: ClusterFamily[],
  members: ClusterRecord[],
  usage: Usage[],
): Promise<boolean> {
  let planned = usage;
  for (const { cluster, attempts } of held) {
    if (planned.length - usage.length > term.settings.maxClusters) break;
    const { team, pool, plan, project } = cluster;
    const nodes = maxNodesIn(plan.shape, plan.locations[0] ?? '');
    const hasOtherHope = attempts.some(isContender) || members.some((member) => isFromPool(member, pool));
    if (team === undefined || hasOtherHope || teamLimitInTheWay(term.settings, planned, team, nodes)) continue;
    planned = withOneMore(planned, project, team, nodes);
  }
  const wanted = planned.length - usage.length;
  if (wanted === 0) return false;

  const leaving = (await term.store.attemptsNotGone(term.project)).filter(isOnItsWayOut).length;
  for (const { id } of members.slice(0, Math.max(0, wanted - leaving))) {
    await term.changeCluster(id, (draft) => doomCluster(draft, 'RETIRED'));
  }
  return true;
}
