// What deleted clusters left in Compute Engine. Only a project's driver edits these rows, so they have no versions.
import { sql } from 'kysely';
import type { LeftoverRecord, SearchRecord } from '../model/leftover.ts';
import { inBatches } from './contents.ts';
import type { Db } from './database.ts';
import { leftoverRow, parse } from './tables.ts';
import type { Page } from './walks.ts';

export interface LeftoverFilter {
  clusterId?: string | undefined;
  state?: LeftoverRecord['state'] | undefined;
  team?: string | undefined;
}

export const putSearch = (db: Db, search: SearchRecord) =>
  db
    .insertInto('searches')
    .values({ id: search.id, project: search.project, document: JSON.stringify(search) })
    .onConflict((clash) => clash.column('id').doUpdateSet({ document: sql`excluded.document` }))
    .execute();

export const endSearch = (db: Db, id: string) => db.deleteFrom('searches').where('id', '=', id).execute();

export async function putLeftovers(db: Db, leftovers: LeftoverRecord[]): Promise<void> {
  for (const batch of inBatches(leftovers)) {
    await db
      .insertInto('leftovers')
      .values(batch.map(leftoverRow))
      .onConflict((clash) =>
        clash.column('id').doUpdateSet({
          state: sql`excluded.state`,
          gone_at: sql`excluded.gone_at`,
          document: sql`excluded.document`,
        }),
      )
      .execute();
  }
}

export function createLeftoverReads(db: Db) {
  const leftovers = () => db.selectFrom('leftovers').select('document');
  const all = async <Record>(query: { execute(): Promise<{ document: string }[]> }) =>
    (await query.execute()).map(parse<Record>);

  return {
    /** Oldest first. */
    searches: (project: string) =>
      all<SearchRecord>(db.selectFrom('searches').select('document').where('project', '=', project).orderBy('id')),

    leftoversOfCluster: (clusterId: string) => all<LeftoverRecord>(leftovers().where('cluster_id', '=', clusterId)),

    reportedLeftovers: (project: string) =>
      all<LeftoverRecord>(leftovers().where('state', '=', 'FOUND').where('project', '=', project)),

    listLeftovers({ clusterId, state, team }: LeftoverFilter, { before, limit }: Page<string>) {
      let query = leftovers().orderBy('id', 'desc').limit(limit);
      if (clusterId !== undefined) query = query.where('cluster_id', '=', clusterId);
      if (state !== undefined) query = query.where('state', '=', state);
      if (team !== undefined) query = query.where('team', '=', team);
      return all<LeftoverRecord>(before === undefined ? query : query.where('id', '<', before));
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
