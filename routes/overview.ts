import { Type } from 'typebox';
import type { Context } from '../src/dependencies.ts';
import { Caller, visibleTeam } from '../src/model/caller.ts';
import { Closed, NextPageToken } from '../src/model/fields.ts';
import { Summary, SummaryWindow, WarmPool } from '../src/model/summary.ts';
import { readSummary, readWarmPools } from '../src/scheduling/overview.ts';
import { type Api, IfNoneMatchHeader, replying, WITH_ETAG } from './api.ts';
import { PAGING, pageOf } from './paging.ts';

const tags = ['Overview'];

const WarmPoolList = Type.Object(
  { warmPools: Type.Array(WarmPool), nextPageToken: NextPageToken },
  { title: 'WarmPoolList', description: 'A page of warm pools, in the order of the settings.' },
);

export function overviewRoutes(api: Api, context: Context): void {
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
    ({ caller, query }) => readSummary(context, caller, query.window ?? '24h'),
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
    async ({ caller, query }) => {
      const numbered = (await readWarmPools(context, visibleTeam(caller))).map((pool, index) => ({
        id: index + 1,
        pool,
      }));
      const { items, nextPageToken } = await pageOf<(typeof numbered)[number], string>(
        async (_filter, { before = 0, limit }) => numbered.slice(before, before + limit),
        'warmPools',
        query,
        Number.isSafeInteger,
      );
      return { warmPools: items.map(({ pool }) => pool), nextPageToken };
    },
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
