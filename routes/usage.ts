import { readUsage } from '../src/cost/usage.ts';
import type { Uses } from '../src/dependencies.ts';
import { UsageQuery, UsageReport } from '../src/model/cost.ts';
import { type Api, replying } from './api.ts';

export function usageRoutes(api: Api, uses: Uses<'store' | 'clock'>): void {
  api.get(
    '/v1/usage',
    {
      schema: {
        tags: ['Overview'],
        operationId: 'getUsage',
        summary: 'Estimate what clusters cost',
        description: "For any days of the last 14 months. A user gets its own team's figures.",
        querystring: UsageQuery,
        response: { 200: replying(UsageReport, 'The usage.') },
      },
    },
    ({ caller, query }) => readUsage(uses, caller, query),
  );
}
