import { Type } from 'typebox';
import type { Context } from '../src/dependencies.ts';
import { Duration, MINUTE, readDuration } from '../src/model/duration.ts';
import { Closed, Enum, NextPageToken, Text } from '../src/model/fields.ts';
import {
  END_STATES,
  OPEN_STATES,
  OPERATION_KINDS,
  Operation,
  OperationState,
  TrackRequest,
} from '../src/model/operation.ts';
import { findOperation } from '../src/operations/idempotency.ts';
import { awaitOperation, cancelOperation, trackOperation } from '../src/operations/requests.ts';
import type { OperationFilter } from '../src/store/lists.ts';
import {
  ACCEPTED,
  type Api,
  accepted,
  askingOf,
  IdempotencyHeader,
  IfNoneMatchHeader,
  replying,
  WITH_ETAG,
} from './api.ts';
import { PAGING, pageOf, teamFilter } from './paging.ts';
import { operationView } from './views.ts';

const tags = ['Operations'];
const LONGEST_WAIT_MS = 5 * MINUTE;

const OperationParams = Type.Object({ id: Text("The operation's id.", 'op_01q3f8m2k07c9d4vxh6n5bt1ra') });

const OperationList = Type.Object(
  { operations: Type.Array(Operation), nextPageToken: NextPageToken },
  { title: 'OperationList', description: 'A page of operations, newest first.' },
);

const OperationQuery = Closed({
  state: Type.Optional(Type.Array(OperationState, { description: 'Any of these.' })),
  kind: Type.Optional(Enum(OPERATION_KINDS, { description: 'Only this kind.' })),
  done: Type.Optional(Type.Boolean({ description: 'Only those that have ended, or only those that have not.' })),
  clusterId: Type.Optional(Text("Only this cluster's.")),
  team: Type.Optional(Text("Only this team's.")),
  ...PAGING,
});

function statesOf(asked: OperationState[] | undefined, done: boolean | undefined): OperationState[] | undefined {
  if (asked === undefined && done === undefined) return undefined;
  const possible = [...(done === true ? [] : OPEN_STATES), ...(done === false ? [] : END_STATES)];
  return possible.filter((state) => asked?.includes(state) ?? true);
}

export function operationRoutes(api: Api, context: Context): void {
  api.get(
    '/v1/operations',
    {
      schema: {
        tags,
        operationId: 'listOperations',
        summary: 'List operations',
        description: 'The queue is the operations in the state QUEUED.',
        headers: IfNoneMatchHeader,
        querystring: OperationQuery,
        response: { 200: replying(OperationList, 'A page of operations.', WITH_ETAG) },
      },
    },
    async ({ caller, query }) => {
      const { state, done, kind, clusterId } = query;
      const filter: OperationFilter = {
        states: statesOf(state, done),
        kind,
        clusterId,
        team: teamFilter(caller, query.team),
      };
      const { items, nextPageToken } = await pageOf(context.store.listOperations, filter, query);
      return { operations: items.map(operationView), nextPageToken };
    },
  );

  api.get(
    '/v1/operations/:id',
    {
      schema: {
        tags,
        operationId: 'getOperation',
        summary: 'Read an operation, or wait for it',
        description: 'The status is 200 however the operation has gone: read `done` and `state`.',
        params: OperationParams,
        headers: IfNoneMatchHeader,
        querystring: Closed({
          wait: Type.Optional(Duration('Hold the reply until it is done, for at most 5m.', '30s')),
        }),
        response: { 200: replying(Operation, 'The operation as it stands.', WITH_ETAG) },
      },
    },
    async ({ caller, params, query }, reply) => {
      if (query.wait === undefined) return operationView(await findOperation(context, caller, params.id));
      const waitMs = readDuration('wait', query.wait, { minMs: 0, maxMs: LONGEST_WAIT_MS });
      const cutShort = new Promise<void>((resolve) => api.whenCutShort(reply, resolve));
      return operationView(await awaitOperation(context, caller, params.id, { waitMs, cutShort }));
    },
  );

  api.post(
    '/v1/operations/:id/cancel',
    {
      schema: {
        tags,
        operationId: 'cancelOperation',
        summary: 'Cancel an operation',
        description:
          "Cancelling a create removes whatever it started. A finished operation is unchanged. A delete can't be cancelled.",
        params: OperationParams,
        response: { 200: replying(Operation, 'The ended operation.') },
      },
    },
    async (request) => operationView(await cancelOperation(context, askingOf(request), request.params.id)),
  );

  api.post(
    '/v1/operations/track',
    {
      schema: {
        tags,
        operationId: 'trackOperation',
        summary: 'Wait on any GKE operation',
        description: 'Follows an operation that gcloud, Terraform or anyone else started. It changes nothing in GKE.',
        headers: IdempotencyHeader,
        body: TrackRequest,
        response: ACCEPTED,
      },
    },
    async (request, reply) => accepted(reply, await trackOperation(context, askingOf(request), request.body)),
  );
}
