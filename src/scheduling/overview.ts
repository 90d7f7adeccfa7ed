import type { Context } from '../dependencies.ts';
import { type Caller, visibleTeam } from '../model/caller.ts';
import { isFromPool } from '../model/records.ts';
import { projectsOf } from '../model/settings.ts';
import type { Summary, SummaryWindow, WarmPool } from '../model/summary.ts';
import { mayClaim, troubleOf } from './pools.ts';

export async function readBudgets({ store, settings }: Context, team?: string): Promise<Summary['budgets']> {
  const reports = await store.leaseReports();
  return projectsOf(settings, team).map((project) => {
    const report = reports.find((each) => each.project === project && each.isHeld);
    return { project, used: report?.calls ?? 0, limit: settings.requestsPerMinute, driven: report !== undefined };
  });
}

export async function readSummary(context: Context, caller: Caller, window: SummaryWindow): Promise<Summary> {
  const { store, clock } = context;
  const team = visibleTeam(caller);
  return {
    window,
    ...(await store.presentFigures(team)),
    budgets: await readBudgets(context, team),
    ...(await store.pastFigures(window, clock.now(), team)),
  };
}

/** For a team, the pools that it may claim from. */
export async function readWarmPools({ store, pools }: Context, team?: string): Promise<WarmPool[]> {
  const members = await store.poolMembers();
  const visible = [...pools.values()].filter((pool) => team === undefined || mayClaim(pool, team));
  return Promise.all(
    visible.map(async (pool) => {
      const current = members.filter((member) => isFromPool(member, pool));
      const ready = current.filter(({ state }) => state === 'READY').length;
      const trouble = ready < pool.size ? await troubleOf(store, pool) : undefined;
      return {
        name: pool.name,
        size: pool.size,
        ready,
        provisioning: current.length - ready,
        ...(trouble && { error: trouble.error, retryAt: new Date(trouble.retryAt).toISOString() }),
      };
    }),
  );
}
