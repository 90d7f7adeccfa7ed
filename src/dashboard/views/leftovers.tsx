import { api, bodyOf, type Leftover } from '../data/api.ts';
import { linkTo, type Query, useRoute } from '../data/route.ts';
import { counted } from '../format.ts';
import { CLUSTER } from '../parts/columns.tsx';
import { Choice, Pager } from '../parts/filters.tsx';
import { Live } from '../parts/live.tsx';
import { NameLink } from '../parts/name.tsx';
import { State } from '../parts/status.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Ago } from '../parts/times.tsx';

const PAGE_SIZE = 50;
const STATE_OPTIONS: [string, string][] = [
  ['', 'Any'],
  ['FOUND', 'Left for you'],
  ['DELETING', 'Deleting'],
  ['DELETED', 'Deleted'],
];

const COLUMNS: Column<Leftover>[] = [
  {
    title: 'Name',
    width: 16,
    cell: ({ clusterId, name }) => <NameLink path={`clusters/${clusterId}`} name={name} />,
  },
  { title: 'Kind', width: 9, look: 'wrapped', cell: ({ kind }) => kind },
  { title: 'State', width: 7, cell: ({ state }) => <State of={state} /> },
  { title: 'Where', width: 12, look: 'wrapped', cell: ({ project, location }) => `${project}, ${location}` },
  CLUSTER.team,
  { title: 'Why', look: 'wrapped', cell: ({ message }) => message },
  { title: 'Found', width: 6.25, look: 'number', cell: ({ foundAt }) => <Ago at={foundAt} /> },
];

export const LeftoverTable = ({ leftovers }: { leftovers: Leftover[] }) => (
  <Table
    rows={leftovers}
    keyOf={({ project, location, kind, name }) => [project, location, kind, name].join()}
    columns={COLUMNS}
    empty="None was found."
  />
);

function load({ state, page }: Query) {
  const query = { state: state as Leftover['state'] | undefined, pageSize: PAGE_SIZE, pageToken: page };
  return bodyOf(api.GET('/v1/leftovers', { params: { query } }));
}

export function Leftovers() {
  const { view, query } = useRoute();
  return (
    <>
      <div class="toolbar">
        <h1>Leftovers</h1>
        <Choice label="State" name="state" options={STATE_OPTIONS} />
        <p class="note">Disks, firewall rules and parts of load balancers that outlived their cluster.</p>
      </div>
      <Live source={{ key: linkTo(view, query), load: () => load(query) }}>
        {({ leftovers, nextPageToken }) => (
          <section class="panel" aria-label="Leftovers">
            <LeftoverTable leftovers={leftovers} />
            <Pager summary={`${counted(leftovers.length, 'leftover')} on this page`} next={nextPageToken} />
          </section>
        )}
      </Live>
    </>
  );
}
