// What deleted clusters left in Compute Engine. Only a project's driver edits these rows, so they have no versions.
import type { LeftoverRecord, SearchRecord } from '../model/leftover.ts';
import type { Db } from './database.ts';
import { documentsOf, upsert } from './rows.ts';
import { leftoverRow } from './tables.ts';
import type { Page } from './walks.ts';

export interface LeftoverFilter {
  clusterId?: string | undefined;
  state?: LeftoverRecord['state'] | undefined;
  team?: string | undefined;
}

export const putSearch = (db: Db, search: SearchRecord) =>
  upsert(db, 'searches', ['id'], [{ id: search.id, project: search.project, document: JSON.stringify(search) }]);

export const endSearch = (db: Db, id: string) => db.deleteFrom('searches').where('id', '=', id).execute();

export const putLeftovers = (db: Db, leftovers: LeftoverRecord[]) =>
  upsert(db, 'leftovers', ['id'], leftovers.map(leftoverRow));

export function createLeftoverReads(db: Db) {
  const leftovers = () => db.selectFrom('leftovers').select('document');

  return {
    /** Oldest first. */
    searches: (project: string) =>
      documentsOf<SearchRecord>(
        db.selectFrom('searches').select('document').where('project', '=', project).orderBy('id'),
      ),

    leftoversOfCluster: (clusterId: string) =>
      documentsOf<LeftoverRecord>(leftovers().where('cluster_id', '=', clusterId)),

    reportedLeftovers: (project: string) =>
      documentsOf<LeftoverRecord>(leftovers().where('state', '=', 'FOUND').where('project', '=', project)),

    listLeftovers({ clusterId, state, team }: LeftoverFilter, { before, limit }: Page<string>) {
      let query = leftovers().orderBy('id', 'desc').limit(limit);
      if (clusterId !== undefined) query = query.where('cluster_id', '=', clusterId);
      if (state !== undefined) query = query.where('state', '=', state);
      if (team !== undefined) query = query.where('team', '=', team);
      return documentsOf<LeftoverRecord>(before === undefined ? query : query.where('id', '<', before));
    },

    /** Of those that still exist. */
    leftoverCounts: () =>
      db
        .selectFrom('leftovers')
        .select(({ fn }) => ['project', 'kind', 'state', fn.countAll<number>().as('count')])
        .where('state', 'in', ['FOUND', 'DELETING'])
        .groupBy(['project', 'kind', 'state'])
        .execute(),
  };
}
