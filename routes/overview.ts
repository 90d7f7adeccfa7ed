import { Type } from 'typebox';
import type { Uses } from '../src/dependencies.ts';
import { Caller } from '../src/model/caller.ts';
import { Closed, NextPageToken } from '../src/model/fields.ts';
import { Summary, SummaryWindow, WarmPool } from '../src/model/summary.ts';
import { listWarmPools, readSummary } from '../src/scheduling/overview.ts';
import { type Api, IfNoneMatchHeader, PAGING, replying, WITH_ETAG } from './api.ts';

const tags = ['Overview'];

const WarmPoolList = Type.Object(
  { warmPools: Type.Array(WarmPool), nextPageToken: NextPageToken },
  { title: 'WarmPoolList', description: 'A page of warm pools, in the order of the settings.' },
);

export function overviewRoutes(api: Api, uses: Uses<'settings' | 'pools' | 'store' | 'clock'>): void {
  api.get(
    '/v1/summary',
    {
      schema: {
        tags,
        operationId: 'getSummary',
        summary: 'Read the counts and rates',
        description: "What the dashboard shows. A user gets its own team's figures.",
        headers: IfNoneMatchHeader,
        querystring: Closed({ window: Type.Optional(SummaryWindow) }),
        response: { 200: replying(Summary, 'The summary.', WITH_ETAG) },
      },
    },
    ({ caller, query }) => readSummary(uses, caller, query.window ?? '24h'),
  );

  api.get(
    '/v1/warm-pools',
    {
      schema: {
        tags,
        operationId: 'listWarmPools',
        summary: 'List warm pools',
        description: 'A user gets the pools that its team may claim from.',
        headers: IfNoneMatchHeader,
        querystring: Closed(PAGING),
        response: { 200: replying(WarmPoolList, 'A page of warm pools.', WITH_ETAG) },
      },
    },
    ({ caller, query }) => listWarmPools(uses, caller, query),
  );

  api.get(
    '/v1/caller',
    {
      schema: {
        tags,
        operationId: 'getCaller',
        summary: 'Tell who is asking',
        description: 'The name, team and role that the bearer token stands for.',
        response: { 200: replying(Caller, 'The caller.') },
      },
    },
    async ({ caller }) => caller,
  );
}
