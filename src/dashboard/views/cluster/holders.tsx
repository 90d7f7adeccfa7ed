import { api, bodyOf, type Cluster, LARGEST_PAGE, type Operation } from '../../data/api.ts';
import { counted } from '../../format.ts';
import { CLUSTER } from '../../parts/columns.tsx';
import { Panel } from '../../parts/panel.tsx';
import { byId, Table } from '../../parts/table.tsx';

const MOST_ROWS = 10;

/** The clusters that count against the limit for which a create waits, oldest first. Queued creates hold nothing. */
export async function readHolders({ heldBy, team, clusterId }: Operation): Promise<Cluster[] | undefined> {
  if (!heldBy || !['TEAM', 'PROJECT', 'QUOTA'].includes(heldBy.limit)) return undefined;
  const scope = heldBy.limit === 'TEAM' ? { team } : { project: heldBy.project };
  const pageSize = LARGEST_PAGE;
  const [{ clusters }, { operations }] = await Promise.all([
    bodyOf(api.GET('/v1/clusters', { params: { query: { ...scope, pageSize } } })),
    bodyOf(api.GET('/v1/operations', { params: { query: { team: scope.team, state: ['QUEUED'], pageSize } } })),
  ]);
  const waiting = new Set([clusterId, ...operations.map((operation) => operation.clusterId)]);
  return clusters.filter(({ id }) => !waiting.has(id)).toReversed();
}

export function Holders({ holders }: { holders: Cluster[] }) {
  const { name, state, team, createdBy, timeLeft } = CLUSTER;
  const shown = holders.slice(0, MOST_ROWS);
  const note = `the oldest ${shown.length} of ${counted(holders.length, 'cluster')} that you can see`;
  return (
    <Panel title="Who holds the room" note={shown.length > 0 ? note : undefined}>
      <Table
        rows={shown}
        keyOf={byId}
        columns={[name, state, team, createdBy, timeLeft]}
        empty="Other teams’ clusters hold it."
      />
    </Panel>
  );
}
