// Every released format must go on opening. formats/N.sql is a dump, and N.replies.jsonl what the API then said of it.
import { readdirSync, readFileSync } from 'node:fs';
import { sql } from 'kysely';
import t from 'tap';
import { startEmulator } from '#src/emulator/emulator.js';
import { HOUR } from '#src/model/duration.js';
import { systemClock } from '#src/runtime/clock.js';
import { resolveSettings } from '#src/server/resolve-settings.js';
import { startService } from '#src/server/service.js';
import { onEachDatabase } from '#test/support/databases.js';
import { eventually } from '#test/support/eventually.js';
import { apiAt } from '#test/support/http.js';
import { OPTIONS, openDatabase } from './set-up.js';

const FOLDER = new URL('formats/', import.meta.url);
const FORMATS = readdirSync(FOLDER).flatMap((name) => /^(\d+)\.sql$/.exec(name)?.[1] ?? []);
const read = (name) => readFileSync(new URL(name, FOLDER), 'utf8');

/** What the dumps were written under. */
const SETTINGS = { project: ['demo'], location: ['us-central1-a'], teams: { default: { maxClusters: 5 } } };
const POOLS = { warmPools: { e2e: { size: 1 } } };
const FIRST_REQUEST = {
  name: 'ready',
  labels: { suite: 'e2e' },
  annotations: { job: "it's ünïcode" },
  locations: ['us-east1-b', 'us-central1-a'],
};

async function load(location, dump) {
  const { db, isShared, close } = openDatabase(location);
  const statements = (isShared ? dump : dump.replaceAll(' collate "C"', '')).split(/;\r?\n/).filter(Boolean);
  for (const statement of statements) await sql.raw(statement).execute(db);
  await close();
  return location;
}

async function serve(t, written, options) {
  const settings = await resolveSettings({ ...SETTINGS, port: 0, requestsPerMinute: 600_000, ...written });
  const service = await startService(settings, { log: OPTIONS.log, ...options });
  t.teardown(service.close);
  return { api: apiAt(service.url), store: service.context.store };
}

onEachDatabase(t, async (t, { newDatabase }) => {
  for (const format of FORMATS) {
    const replies = new Map(
      read(`${format}.replies.jsonl`)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );
    const writtenAt = Date.parse(replies.get('/v1/events?pageSize=1000').events[0].at);
    const restored = async () => load(await newDatabase(), read(`${format}.sql`));

    t.test(`format ${format} reads as it did`, async (t) => {
      // Time stands still and GKE never answers, so nothing moves on.
      const clock = { ...systemClock, now: () => writtenAt };
      const gke = { transport: () => new Promise(() => {}), close: async () => {} };
      const { api, store } = await serve(t, { ...POOLS, database: await restored() }, { clock, gke });
      // A reply may gain fields, but not lose or change any.
      for (const [path, reply] of replies) t.hasStrict(await api.read(path), reply, path);

      const { operations } = replies.get('/v1/operations');
      const createOf = (name) => operations.find(({ clusterName }) => clusterName === name);
      t.hasStrict(
        await api.start('POST', '/v1/clusters', FIRST_REQUEST, { 'idempotency-key': 'first' }),
        createOf('ready'),
      );
      t.match(await store.manifests(createOf('provisioning').id), { objects: [{ kind: 'ConfigMap' }] });
      t.equal(store.instanceId, 'fixture000000001');
    });

    t.test(`format ${format}'s unfinished work is driven to its end, an hour later`, async (t) => {
      const emulator = await startEmulator({ settings: { createMs: 20, deleteMs: 20 } });
      const offsetMs = writtenAt + HOUR - Date.now();
      const clock = { ...systemClock, now: () => Date.now() + offsetMs };
      const written = { database: await restored(), gkeEndpoint: emulator.grpcUrl, pollInterval: '20ms' };
      const { api, store } = await serve(t, written, { clock });
      t.teardown(emulator.close);
      // This GKE has none of the dump's clusters.
      await eventually(async () => (await store.unfinished()).length === 0);
      t.same(await store.usage(), []);
      t.match(await api.create({ name: 'ready' }), { state: 'SUCCEEDED' });
    });
  }
});
