import { type Settings, teamSettings } from '../model/settings.ts';
import type { Usage } from '../store/reads.ts';
import { NO_TEAM } from '../store/tables.ts';

type Measure = 'clusters' | 'nodes' | 'unsent';

export const PROJECT_ROOM = 'room in project';

/** Attempts may wait for the request budget for about this share of a minute. The rest wait in the queue. */
const UNSENT_SHARE = 1 / 30;

function totalOf(usage: Usage[], measure: Measure, scope: { project: string } | { team: string }): number {
  const isInScope = (row: Usage) => ('project' in scope ? row.project === scope.project : row.team === scope.team);
  return usage.reduce((sum, row) => sum + (isInScope(row) ? row[measure] : 0), 0);
}

export const withOneMore = (usage: Usage[], project: string, team: string | undefined, nodes: number): Usage[] => [
  ...usage,
  { project, team: team ?? NO_TEAM, clusters: 1, nodes, unsent: 1 },
];

/** The team's limit that one more cluster would pass, worded to follow "Waiting for". */
export function teamLimitInTheWay(settings: Settings, usage: Usage[], team: string | undefined, nodes: number) {
  if (team === undefined) return undefined;
  const { maxClusters = Number.POSITIVE_INFINITY, maxNodes = Number.POSITIVE_INFINITY } = teamSettings(settings, team);
  if (totalOf(usage, 'clusters', { team }) >= maxClusters)
    return `room in team ${team} (maxClusters is ${maxClusters})`;
  if (totalOf(usage, 'nodes', { team }) + nodes > maxNodes) return `room in team ${team} (maxNodes is ${maxNodes})`;
  return undefined;
}

export function projectLimitInTheWay({ maxClusters, requestsPerMinute }: Settings, usage: Usage[], project: string) {
  if (totalOf(usage, 'clusters', { project }) >= maxClusters) {
    return `${PROJECT_ROOM} ${project} (maxClusters is ${maxClusters})`;
  }
  if (totalOf(usage, 'unsent', { project }) >= requestsPerMinute * UNSENT_SHARE) {
    return `the GKE request budget of project ${project} (${requestsPerMinute} a minute)`;
  }
  return undefined;
}
