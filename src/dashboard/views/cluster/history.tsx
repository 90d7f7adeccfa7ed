import { api, bodyOf, type Event, type Operation } from '../../data/api.ts';
import { formatMoment, formatSecond, inWords } from '../../format.ts';
import { Callout } from '../../parts/callout.tsx';
import { kindOf, OPERATION } from '../../parts/columns.tsx';
import { FailureReport } from '../../parts/failure.tsx';
import { Panel } from '../../parts/panel.tsx';
import { Meter, Status } from '../../parts/status.tsx';
import { byId, type Column, Table } from '../../parts/table.tsx';
import { TimeLeft } from '../../parts/times.tsx';

const MOST_EVENTS = 300;

export const readEvents = (filter: { clusterId: string } | { operationId: string }) =>
  bodyOf(api.GET('/v1/events', { params: { query: { ...filter, pageSize: MOST_EVENTS } } }));

const orderOf = (shown: unknown[], hasOlder: boolean) =>
  hasOlder ? `the newest ${shown.length}; the API has the rest` : 'newest first';

/** What an operation is waiting for, or why it failed. A success needs no words. */
export function Outcome({ operation }: { operation: Operation }) {
  const { done, error, state, message, progress, startBy, deadline } = operation;
  const subject = `The ${kindOf(operation).toLowerCase()}`;
  if (error) return <FailureReport title={`${subject} did not succeed`} failure={error} />;
  if (done) return null;
  return (
    <Callout tone={state === 'QUEUED' ? 'waiting' : 'busy'} label="Under way" heading={message}>
      <p class="progress note">
        {progress !== undefined && <Meter share={progress} label="Progress" />}
        <span>
          {subject} is {state.toLowerCase()}.{' '}
          {startBy ? 'Unless it starts, it is given up in' : 'Time to its deadline:'}{' '}
          <TimeLeft until={startBy ?? deadline} />
        </span>
      </p>
    </Callout>
  );
}

const OPERATION_COLUMNS: Column<Operation>[] = [
  OPERATION.kind,
  OPERATION.state,
  OPERATION.message,
  { title: 'Asked by', width: 8, cell: ({ createdBy }) => createdBy },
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
