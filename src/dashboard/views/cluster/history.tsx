import { api, bodyOf, type Event, type Operation } from '../../data/api.ts';
import { formatMoment, formatSecond, inWords } from '../../format.ts';
import { OPERATION } from '../../parts/columns.tsx';
import { Panel } from '../../parts/panel.tsx';
import { Status } from '../../parts/status.tsx';
import { byId, type Column, Table } from '../../parts/table.tsx';

const MOST_EVENTS = 300;

export const readEvents = (filter: { clusterId: string } | { operationId: string }) =>
  bodyOf(api.GET('/v1/events', { params: { query: { ...filter, pageSize: MOST_EVENTS } } }));

const orderOf = (shown: unknown[], hasOlder: boolean) =>
  hasOlder ? `the newest ${shown.length}; the API has the rest` : 'newest first';

const OPERATION_COLUMNS: Column<Operation>[] = [
  OPERATION.kind,
  OPERATION.state,
  OPERATION.message,
  OPERATION.createdBy,
  OPERATION.took,
  OPERATION.accepted,
];

export const OperationsPanel = ({ operations, hasOlder = false }: { operations: Operation[]; hasOlder?: boolean }) => (
  <Panel title="Operations" note={orderOf(operations, hasOlder)}>
    <Table rows={operations} keyOf={byId} columns={OPERATION_COLUMNS} empty="None is still kept." />
  </Panel>
);

const EVENT_COLUMNS: Column<Event>[] = [
  {
    title: 'Time',
    width: 6,
    cell: ({ at }) => (
      <time dateTime={at} title={formatMoment(at)}>
        {formatSecond(at)}
      </time>
    ),
  },
  {
    title: 'Event',
    width: 12.5,
    cell: ({ type }) => (/FAILED|TIMED_OUT/.test(type) ? <Status tone="bad">{inWords(type)}</Status> : inWords(type)),
  },
  { title: 'What happened', look: 'wrapped', cell: ({ message }) => message },
];

export const Events = ({ events, nextPageToken }: { events: Event[]; nextPageToken?: string }) => (
  <Panel title="Events" note={orderOf(events, nextPageToken !== undefined)}>
    <Table rows={events} keyOf={byId} columns={EVENT_COLUMNS} empty="None is still kept." />
  </Panel>
);
