// Makes one SQLite database stand in for a PostgreSQL that several replicas share, and that can fail over.
import { sql } from 'kysely';

/** SQLite runs one transaction at a time, so it needs no row locks, and has no words for them. */
const withoutRowLocks = {
  transformQuery: ({ node }) => (node.endModifiers ? { ...node, endModifiers: undefined } : node),
  transformResult: async ({ result }) => result,
};

/** Gives a function that makes one replica's handle. An announcement reaches the others if `isAnnounced` says so. */
export function share(database, { pollMs, isAnnounced = () => true }) {
  const listeners = [];
  return () => ({
    ...database,
    db: database.db.withPlugin(withoutRowLocks),
    isShared: true,
    pollMs,
    listen: (listener) => listeners.push(listener),
    async announce() {
      if (isAnnounced()) for (const listener of listeners) listener();
    },
  });
}

/** Copies every row. Gives a function that puts the database back as it was, under whoever is using it. */
export async function takeSnapshot(db) {
  const tables = new Map();
  await db.transaction().execute(async (transaction) => {
    const { rows } = await sql`select name from sqlite_schema where type = 'table'`.execute(transaction);
    for (const { name } of rows) tables.set(name, await transaction.selectFrom(name).selectAll().execute());
  });
  return () =>
    db.transaction().execute(async (transaction) => {
      await sql`pragma defer_foreign_keys = on`.execute(transaction);
      for (const name of tables.keys()) await transaction.deleteFrom(name).execute();
      for (const [name, rows] of tables) if (rows.length > 0) await transaction.insertInto(name).values(rows).execute();
    });
}
