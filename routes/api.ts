// What every route file shares.

import type { IncomingMessage, ServerResponse } from 'node:http';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyBaseLogger, FastifyInstance, FastifyReply, FastifyRequest, RawServerDefault } from 'fastify';
import { type TSchema, Type } from 'typebox';
import type { Caller, Requester, Role } from '../src/model/caller.ts';
import { Text } from '../src/model/fields.ts';
import { Operation } from '../src/model/operation.ts';
import type { OperationRecord } from '../src/model/records.ts';
import { invalid } from '../src/model/refusal.ts';
import { operationView } from './views.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route. By default any role may read, and users and admins may write. */
    access?: 'open' | Role[];
  }
  interface FastifyRequest {
    caller: Caller;
    /** The settings' lists as they were when it signed in. A reload replaces those that it changes. */
    signedInWith: unknown[];
  }
  interface FastifyInstance {
    /** Calls back when the client has gone, its token is revoked or the service is stopping, for a reply that is being held. */
    whenCutShort(reply: FastifyReply, callback: () => void): void;
    /** Ends the held replies of callers whom the settings no longer admit as they did. */
    cutShortRevoked(): void;
    isStillSignedIn(request: FastifyRequest): Promise<boolean>;
  }
}

export const MIB = 1024 * 1024;
export const WITH_MANIFESTS = { bodyLimit: 16 * MIB };

export const ClusterParams = Type.Object({
  cluster: Text("An id, or a percent-encoded name, which means your team's newest cluster of that name.", 'pr-42'),
});

export const PAGING = {
  pageSize: Type.Optional(Type.Integer({ description: 'Default: 100. More than 1,000 counts as 1,000.', minimum: 0 })),
  pageToken: Type.Optional(Text('The `nextPageToken` of the page before, asked for with the same filters.')),
};

export const IdempotencyHeader = Type.Object({
  'Idempotency-Key': Type.Optional(
    Text('Up to 255 characters. The same key and request give the same operation, so that a retry is safe.'),
  ),
});

/** A route's one success. */
export const replying = <Schema extends TSchema>(
  schema: Schema,
  description: string,
  headers?: Record<string, string>,
) => ({ ...schema, 'x-reply': { description, headers } }) as Schema;

export const WITH_ETAG = { ETag: 'Changes whenever the body does.' };

/** The part of a read's schema that gives it an ETag, and a 304 for a caller who has that one. */
export const cacheable = <Schema extends TSchema>(schema: Schema, description: string) => ({
  headers: Type.Object({
    'If-None-Match': Type.Optional(Text('An earlier ETag. The reply is 304 if nothing has changed.')),
  }),
  response: { 200: replying(schema, description, WITH_ETAG) },
});

export const ACCEPTED = {
  202: replying(Operation, 'The work is stored, and will be done even if the service restarts.', {
    Location: 'The path of the operation.',
  }),
};

export function requesterOf({ caller, id, headers }: FastifyRequest): Requester {
  const idempotencyKey = headers['idempotency-key']?.toString();
  if (idempotencyKey !== undefined && (idempotencyKey === '' || idempotencyKey.length > 255)) {
    throw invalid('Idempotency-Key', 'must be 1 to 255 characters.');
  }
  return { caller, requestId: id, idempotencyKey };
}

export function accepted(reply: FastifyReply, operation: OperationRecord): Operation {
  reply.code(202).header('location', `/v1/operations/${operation.id}`);
  return operationView(operation);
}
