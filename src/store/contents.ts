// Bulky contents, in rows that no list reads: shapes, operations' work, the objects that sync keeps, and pools' demand.
import { sql } from 'kysely';
import type { ClusterShape } from '../model/create-request.ts';
import { type Demand, hasDeletionStarted } from '../model/records.ts';
import type { Writes } from './change.ts';
import type { Db } from './database.ts';

/** Both databases limit the values that one statement may bind. */
const BATCH = 500;

export const inBatches = <Item>(items: Item[]): Item[][] =>
  Array.from({ length: Math.ceil(items.length / BATCH) }, (_, index) =>
    items.slice(index * BATCH, (index + 1) * BATCH),
  );

const NEW_DOCUMENT = { document: sql<string>`excluded.document` };

export const putShape = (db: Db, clusterId: string, shape: ClusterShape) =>
  db
    .insertInto('shapes')
    .values({ cluster_id: clusterId, document: JSON.stringify(shape) })
    .execute();

export const putDemand = (db: Db, pool: string, demand: Demand) =>
  db
    .insertInto('pool_demand')
    .values({ pool, document: JSON.stringify(demand) })
    .onConflict((clash) => clash.column('pool').doUpdateSet(NEW_DOCUMENT))
    .execute();

export const putWork = (db: Db, clusterId: string, operationId: string, work: unknown) =>
  db
    .insertInto('manifests')
    .values({ id: operationId, cluster_id: clusterId, document: JSON.stringify(work) })
    .onConflict((clash) => clash.column('id').doUpdateSet(NEW_DOCUMENT))
    .execute();

export async function putSyncedObjects(db: Db, clusterId: string, objects: Map<string, unknown>): Promise<void> {
  for (const batch of inBatches([...objects])) {
    await db
      .insertInto('synced_objects')
      .values(
        batch.map(([key, object]) => ({
          cluster_id: clusterId,
          key,
          suspended_by: null,
          document: JSON.stringify(object),
        })),
      )
      .onConflict((clash) => clash.columns(['cluster_id', 'key']).doUpdateSet({ ...NEW_DOCUMENT, suspended_by: null }))
      .execute();
  }
}

/** Changes only the objects whose suspender is `from`, so that one apply never resumes what another left in doubt. */
export async function passSuspension(
  db: Db,
  clusterId: string,
  keys: string[],
  from: string | null,
  to: string | null,
) {
  const update = db
    .updateTable('synced_objects')
    .set({ suspended_by: to })
    .where('cluster_id', '=', clusterId)
    .where('suspended_by', from === null ? 'is' : '=', from);
  for (const batch of inBatches(keys)) await update.where('key', 'in', batch).execute();
}

/** Manifests can hold Secrets, so they are kept no longer than they are needed. */
export async function eraseSpentContents(db: Db, { operations, clusters }: Writes): Promise<void> {
  const ended = operations.filter(({ after }) => after.endedAt !== undefined).map(({ after }) => after.id);
  if (ended.length > 0) await db.deleteFrom('manifests').where('id', 'in', ended).execute();
  for (const { before, after } of clusters) {
    if (!before || hasDeletionStarted(before) || !hasDeletionStarted(after)) continue;
    await db.deleteFrom('synced_objects').where('cluster_id', '=', after.id).execute();
  }
}
