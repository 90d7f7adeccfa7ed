import { api, bodyOf, type UsageReport } from '../data/api.ts';
import { type Query, useRoute } from '../data/route.ts';
import { formatCount, formatDollars, formatHours } from '../format.ts';
import { Choice, Filters } from '../parts/filters.tsx';
import { LiveQuery } from '../parts/live.tsx';
import { Panel } from '../parts/panel.tsx';
import { Meter } from '../parts/status.tsx';
import { type Column, Table } from '../parts/table.tsx';

type Row = UsageReport['rows'][number];

const GROUPS: [string, string][] = [
  ['', 'Team'],
  ['project', 'Project'],
  ['createdBy', 'Caller'],
  ['day', 'Day'],
];

function load({ from, to, groupBy, label }: Query) {
  const query = { from, to, groupBy: label ? `label:${label}` : groupBy };
  return bodyOf(api.GET('/v1/usage', { params: { query } }));
}

const knownCostOf = ({ cost, unpriced }: Row) => cost ?? unpriced?.costOfTheRest ?? 0;
const sumOf = (rows: Row[], measure: (row: Row) => number) => rows.reduce((sum, row) => sum + measure(row), 0);

function describeCost(rows: Row[]): string {
  const unpricedHours = sumOf(rows, ({ unpriced }) => unpriced?.clusterHours ?? 0);
  const known = formatDollars(sumOf(rows, knownCostOf));
  return rows.some(({ unpriced }) => unpriced) ? `${known} and ${formatHours(unpricedHours)} unpriced` : known;
}

function Report({ from, to, rows, title }: UsageReport & { title: string }) {
  const hours = sumOf(rows, ({ clusterHours }) => clusterHours);
  const columns: Column<Row>[] = [
    { title, look: 'wrapped', cell: ({ key }) => key.replace(/^pool:/, 'warm pool ') || '(none)' },
    {
      title: 'Share of hours',
      width: 8,
      cell: (row) => <Meter share={row.clusterHours / (hours || 1)} label="Share" />,
    },
    { title: 'Clusters', width: 6, look: 'number', cell: ({ clusters }) => formatCount(clusters) },
    { title: 'Cluster-hours', width: 8, look: 'number', cell: ({ clusterHours }) => formatHours(clusterHours) },
    { title: 'Estimated cost', width: 15, look: 'number', cell: (row) => describeCost([row]) },
  ];
  const lastDay = new Date(Date.parse(to) - 1).toISOString();
  return (
    <Panel title="Usage" note={`${from.slice(0, 10)} to ${lastDay.slice(0, 10)}, in UTC`}>
      <Table rows={rows} keyOf={({ key }) => key} columns={columns} empty="No cluster ran in this period." />
      <p class="pager">
        <strong>
          {formatHours(hours)}, {describeCost(rows)}
        </strong>
        <span class="note">An estimate of GKE’s fee, the nodes and their boot disks. It is not your bill.</span>
      </p>
    </Panel>
  );
}

export function Usage() {
  const { query } = useRoute();
  const title = query.label ?? GROUPS.find(([value]) => value === (query.groupBy ?? ''))?.[1] ?? 'Group';
  return (
    <>
      <div class="toolbar">
        <h1>Usage</h1>
        <Choice label="Group by" name="groupBy" options={GROUPS} instead="label" />
        <Filters>
          <input name="label" aria-label="Group by label" placeholder="Label key" />
          <label>
            First day <input name="from" type="date" />
          </label>
          <label>
            Last day <input name="to" type="date" />
          </label>
        </Filters>
      </div>
      <LiveQuery load={load}>{(report) => <Report {...report} title={title} />}</LiveQuery>
    </>
  );
}
