import type { Uses } from '../dependencies.ts';
import { type Caller, teamFilter } from '../model/caller.ts';
import type { LeftoverFilter } from '../store/leftovers.ts';
import { type PageRequest, pageOf } from '../store/paging.ts';

export function listLeftovers({ store }: Uses<'store'>, caller: Caller, query: PageRequest & LeftoverFilter) {
  const { clusterId, state, team } = query;
  return pageOf(store.listLeftovers, { clusterId, state, team: teamFilter(caller, team) }, query);
}
