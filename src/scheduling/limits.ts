import { maxNodesOf, type Nodes } from '../model/nodes.ts';
import type { Limit } from '../model/records.ts';
import { type Settings, teamSettings } from '../model/settings.ts';
import type { Usage } from '../store/reads.ts';
import { NO_TEAM } from '../store/tables.ts';

type Measure = 'clusters' | 'nodes' | 'unsent';

/** Attempts may wait for the request budget for about this share of a minute. The rest wait in the queue. */
const UNSENT_SHARE = 1 / 30;

function totalOf(usage: Usage[], measure: Measure, scope: { project: string } | { team: string }): number {
  const isInScope = (row: Usage) => ('project' in scope ? row.project === scope.project : row.team === scope.team);
  return usage.reduce((sum, row) => sum + (isInScope(row) ? row[measure] : 0), 0);
}

export const withOneMore = (usage: Usage[], project: string, team: string | undefined, nodes: Nodes): Usage[] => [
  ...usage,
  { project, team: team ?? NO_TEAM, clusters: 1, nodes: maxNodesOf(nodes), unsent: 1 },
];

/** The team's limit that one more cluster would pass. */
export function teamLimitInTheWay(
  settings: Settings,
  usage: Usage[],
  team: string | undefined,
  nodes: Nodes,
): Limit | undefined {
  if (team === undefined) return undefined;
  const wouldHold = {
    maxClusters: totalOf(usage, 'clusters', { team }) + 1,
    maxNodes: totalOf(usage, 'nodes', { team }) + maxNodesOf(nodes),
  };
  for (const setting of Object.keys(wouldHold) as (keyof typeof wouldHold)[]) {
    const max = teamSettings(settings, team)[setting];
    if (max !== undefined && wouldHold[setting] > max) return { kind: 'team', team, setting, max };
  }
  return undefined;
}

export function projectLimitInTheWay(
  { maxClusters, requestsPerMinute }: Settings,
  usage: Usage[],
  project: string,
): Limit | undefined {
  if (totalOf(usage, 'clusters', { project }) >= maxClusters) return { kind: 'project', project, max: maxClusters };
  const isBudgetShort = totalOf(usage, 'unsent', { project }) >= requestsPerMinute * UNSENT_SHARE;
  return isBudgetShort ? { kind: 'budget', project, max: requestsPerMinute } : undefined;
}
