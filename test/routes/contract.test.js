import t from 'tap';
import { eventually } from '#test/support/eventually.js';
import { PROJECT, startTestService, ZONE } from '#test/support/service.js';
import { assertRefused, SLOW_ZONE, WITH_SLOW_ZONE } from './support.js';

const { api, gke, context } = await startTestService(t, {
  settings: { project: [PROJECT, 'other'], warmPools: { small: { size: 1 }, idle: { size: 0 } } },
  gke: WITH_SLOW_ZONE,
});

const startSlow = (request) => api.start('POST', '/v1/clusters', { locations: [SLOW_ZONE], ...request });
const pathOf = ({ clusterId }) => `/v1/clusters/${clusterId}`;
const key = (value) => ({ 'idempotency-key': value });
const inGke = (stem) => gke.clusters().filter(({ name }) => name.startsWith(`${stem}-`));

t.test('a create answers 202 with an operation, and its cluster can then be read', async (t) => {
  const request = { name: 'first', labels: { suite: 'e2e' }, annotations: { note: 'Any <text> 🚢' }, ttl: '1h' };
  const { status, headers, body } = await api.post('/v1/clusters', request, { 'x-request-id': 'job-1' });
  t.equal(status, 202);
  t.has(headers, { location: `/v1/operations/${body.id}`, 'x-request-id': 'job-1' });
  t.has(body, { kind: 'CREATE_CLUSTER', done: false, clusterName: 'first', team: 'default', createdBy: 'anonymous' });
  t.has(await api.finish(body), { state: 'SUCCEEDED', done: true, progress: 1, attempts: [{ location: ZONE }] });

  const cluster = await api.read(pathOf(body));
  t.has(cluster, {
    state: 'READY',
    nodeCount: 1,
    gke: { project: PROJECT, location: ZONE, name: inGke('first')[0].name },
  });
  t.strictSame([cluster.labels, cluster.annotations], [request.labels, request.annotations]);
  t.equal(Date.parse(cluster.expiresAt) - Date.parse(cluster.readyAt), 3_600_000);
  t.notMatch(JSON.stringify(cluster), /null/, 'unset fields are left out');
  assertRefused(t, await api.post('/v1/clusters', request), 409, 'ALREADY_EXISTS', cluster.id);
});

t.test('a preview shows the GKE request, and starts nothing', async (t) => {
  const { status, body } = await api.post('/v1/clusters/preview', { name: 'Looked/At', nodePools: [{ spot: true }] });
  t.equal(status, 200);
  t.match(body, {
    parent: `projects/${PROJECT}/locations/${ZONE}`,
    cluster: { name: /^looked-at-/, nodePools: [{ config: { spot: true } }] },
  });
  assertRefused(t, await api.get('/v1/clusters/Looked%2FAt'), 404, 'NOT_FOUND');
});

t.test('any printable name finds its cluster', async (t) => {
  const names = [
    'fix/Flaky_Test.2',
    '100%',
    '%2F',
    'a b+c',
    'q?x=1#y;z',
    'preview',
    '../up',
    '__proto__',
    "o'neil",
    '名前',
    '🚢'.repeat(100),
  ];
  for (const name of names) {
    const { clusterId } = await startSlow({ name });
    const path = `/v1/clusters/${encodeURIComponent(name)}`;
    t.hasStrict(await api.read(path), { id: clusterId, name }, name);
    assertRefused(
      t,
      await api.post(`${path}/wait`, { waitFor: [{ apiVersion: 'v1', kind: 'Pod', name: 'p' }] }),
      409,
      'CLUSTER_NOT_READY',
    );
    t.equal((await api.start('DELETE', path)).clusterId, clusterId);
  }
  assertRefused(t, await api.get('/v1/clusters/fix/Flaky_Test.2'), 404, 'NOT_FOUND', /%2F/);
});

t.test('lists are newest first, and each filter narrows them', async (t) => {
  const ready = await api.create({ name: 'ready', labels: { list: 'yes', size: 'big' } });
  const gone = await api.create({ name: 'gone', labels: { list: 'yes' } });
  const deletion = await api.run('DELETE', pathOf(gone));
  const slow = await startSlow({ name: 'slow', project: 'other', labels: { list: 'yes', size: '' } });

  const clusters = {
    '': ['slow', 'ready'],
    'state=READY': ['ready'],
    'state=DELETED&state=PROVISIONING': ['slow', 'gone'],
    'state=READY,READY,DELETED': ['gone', 'ready'],
    'label=size=big': ['ready'],
    'label=size=': ['slow'],
    'project=other': ['slow'],
    'team=default': ['slow', 'ready'],
    'team=nobody': [],
  };
  for (const [query, names] of Object.entries(clusters)) {
    const page = await api.read(`/v1/clusters?label=list=yes&${query}`);
    t.strictSame(
      page.clusters.map(({ name }) => name),
      names,
      query,
    );
  }

  const operations = {
    [`clusterId=${gone.clusterId}`]: [deletion, gone],
    [`clusterId=${gone.clusterId}&kind=CREATE_CLUSTER`]: [gone],
    [`clusterId=${slow.clusterId}&done=False`]: [slow],
    [`clusterId=${slow.clusterId}&done=TRUE`]: [],
    'state=SUCCEEDED&kind=CREATE_CLUSTER&team=default&pageSize=2': [gone, ready],
    'state=SUCCEEDED&done=false': [],
    'team=nobody': [],
  };
  for (const [query, wanted] of Object.entries(operations)) {
    const page = await api.read(`/v1/operations?${query}`);
    t.strictSame(
      page.operations.map(({ id }) => id),
      wanted.map(({ id }) => id),
      query,
    );
  }

  const typesOf = async (query) => (await api.read(`/v1/events?${query}`)).events.map(({ type }) => type).join();
  t.match(await typesOf(`operationId=${gone.id}`), /^OPERATION_SUCCEEDED,CLUSTER_READY,.*OPERATION_ACCEPTED$/);
  t.match(await typesOf(`clusterId=${gone.clusterId}`), /CLUSTER_DELETED.*CLUSTER_READY/);
});

t.test('pages give every row once, even while rows are added', async (t) => {
  for (const list of ['clusters', 'operations', 'events']) {
    const path = `/v1/${list}?${list === 'clusters' ? 'state=PROVISIONING,READY,DELETING,DELETED&' : ''}`;
    const first = await api.read(`${path}pageSize=7`);
    await startSlow();
    const ids = first[list].map(({ id }) => id);
    for (let page = first; page.nextPageToken; ids.push(...page[list].map(({ id }) => id))) {
      page = await api.read(`${path}pageSize=5&pageToken=${page.nextPageToken}`);
    }
    const all = (await api.read(`${path}pageSize=99999`))[list].map(({ id }) => id);
    t.strictSame(ids, all.slice(all.indexOf(ids[0])), list);
    assertRefused(
      t,
      await api.get(`/v1/warm-pools?pageToken=${first.nextPageToken}`),
      400,
      'INVALID_ARGUMENT',
      /^pageToken/,
    );
  }
  const { nextPageToken } = await api.read('/v1/operations?pageSize=1&pageToken=');
  assertRefused(
    t,
    await api.get(`/v1/operations?done=true&pageToken=${nextPageToken}`),
    400,
    'INVALID_ARGUMENT',
    /filters/,
  );
});

t.test('a page holds 100 rows by default, and never more than 1,000', async (t) => {
  await context().store.change((change) => {
    for (let count = 0; count < 1001; count++)
      change.emit({ type: 'UNKNOWN_CLUSTER', message: 'Seen', project: PROJECT });
  });
  t.equal((await api.read('/v1/events')).events.length, 100);
  t.equal((await api.read('/v1/events?pageSize=5000')).events.length, 1000);
});

t.test('a PATCH counts the ttl from now, and honours If-Match', async (t) => {
  const path = pathOf(await api.create());
  const { etag } = (await api.get(path)).headers;
  const before = Date.now();
  const changed = await api.patch(path, { ttl: '5h', syncPeriod: '1m', syncPaused: true }, { 'if-match': etag });
  const countedFrom = Date.parse(changed.body.expiresAt) - 5 * 3_600_000;
  t.ok(countedFrom >= before && countedFrom <= Date.now());
  t.has(changed.body.sync, { period: '1m', paused: true });
  t.equal((await api.get(path)).headers.etag, changed.headers.etag);

  assertRefused(t, await api.patch(path, { ttl: '1m' }, { 'if-match': etag }), 412, 'PRECONDITION_FAILED');
  t.equal((await api.patch(path, { ttl: null }, { 'if-match': '*' })).headers.etag, changed.headers.etag);
  const racing = ['1h', '2h', '3h'].map((ttl) => api.patch(path, { ttl }, { 'if-match': changed.headers.etag }));
  t.strictSame((await Promise.all(racing)).map(({ status }) => status).sort(), [200, 412, 412]);

  await api.start('DELETE', path);
  assertRefused(t, await api.patch(path, { ttl: '1h' }), 409, 'CONFLICT');
});

t.test('a repeated delete gives the same operation, during it and after it', async (t) => {
  const path = pathOf(await api.create({ name: 'twice' }));
  const [first, second] = await Promise.all([
    api.start('DELETE', `${path}?timeout=1m`),
    api.start('DELETE', `${path}?timeout=1m`),
  ]);
  t.equal(second.id, first.id);
  t.equal(Date.parse(first.deadline) - Date.parse(first.createdAt), 60_000);
  await api.finish(first);
  t.has(await api.start('DELETE', path), { id: first.id, state: 'SUCCEEDED' });
  t.has(await api.read('/v1/clusters/twice'), { state: 'DELETED', deleteReason: 'REQUESTED' });
  t.same(inGke('twice'), []);
  assertRefused(t, await api.delete('/v1/clusters/cl_unknown'), 404, 'NOT_FOUND');
});

t.test('a delete cancels the create, frees the name, and cannot itself be cancelled', async (t) => {
  const create = await startSlow({ name: 'busy' });
  await eventually(() => inGke('busy').length === 1);
  const deletion = await api.start('DELETE', '/v1/clusters/busy');
  t.has(await api.finish(create), { state: 'CANCELLED', error: { code: 'CANCELLED' } });
  assertRefused(t, await api.post(`/v1/operations/${deletion.id}/cancel`), 409, 'CONFLICT');
  const next = await startSlow({ name: 'busy' });
  t.equal((await api.read('/v1/clusters/busy')).id, next.clusterId);
});

t.test('a long poll ends with its wait, or as soon as its operation does', async (t) => {
  const create = await startSlow();
  const path = `/v1/operations/${create.id}`;
  const held = api.read(`${path}?wait=5m`);
  t.has(await api.read(`${path}?wait=50ms`), { done: false });
  const cancelled = await api.post(`${path}/cancel`);
  t.has(cancelled, { status: 200, body: { state: 'CANCELLED', done: true } });
  t.strictSame(await held, cancelled.body);
  t.strictSame((await api.post(`${path}/cancel`, {})).body, cancelled.body, 'a finished one comes back unchanged');
  t.has(await api.read(pathOf(create)), { deleteReason: 'CANCELLED' });
  assertRefused(t, await api.get('/v1/operations/op_unknown?wait=5m'), 404, 'NOT_FOUND');
});

t.test("a track follows anyone's GKE operation, by name or by link", async (t) => {
  const startInGke = (location) =>
    gke.call('CreateCluster', {
      parent: `projects/${PROJECT}/locations/${location}`,
      cluster: { name: 'theirs', initialNodeCount: 1 },
    });
  const track = (location, gkeOperation) => api.start('POST', '/v1/operations/track', { location, gkeOperation });
  const { name, selfLink } = await startInGke(ZONE);
  for (const reference of [name, selfLink])
    t.has(await api.finish(await track(ZONE, reference)), { kind: 'TRACK', state: 'SUCCEEDED' });
  t.has(await api.finish(await track(ZONE, 'operation-1-unknown')), { state: 'FAILED', error: { code: 'NOT_FOUND' } });

  const endless = await track(SLOW_ZONE, (await startInGke(SLOW_ZONE)).name);
  t.has((await api.post(`/v1/operations/${endless.id}/cancel`)).body, { state: 'CANCELLED' });
  t.equal(gke.clusters().filter((cluster) => cluster.name === 'theirs').length, 2);
});

t.test('an Idempotency-Key gives one operation, however the request is repeated', async (t) => {
  const create = (request, value = 'once') => api.post('/v1/clusters', request, key(value));
  const replies = await Promise.all(Array.from({ length: 8 }, () => create({ name: 'keyed', ttl: '1h' })));
  const { id } = await api.finish(replies[0].body);
  t.strictSame(
    replies.map(({ status, body }) => [status, body.id]),
    Array(8).fill([202, id]),
  );
  t.equal(inGke('keyed').length, 1);
  t.has(
    (await create({ ttl: '1h', version: null, name: 'keyed' })).body,
    { id, done: true },
    'order and nulls do not count',
  );
  assertRefused(t, await create({ name: 'keyed', ttl: '2h' }), 422, 'IDEMPOTENCY_KEY_REUSED', id);
  assertRefused(t, await api.delete('/v1/clusters/keyed', key('once')), 422, 'IDEMPOTENCY_KEY_REUSED');

  assertRefused(t, await create({ name: 'keyed' }, 'refused'), 409, 'ALREADY_EXISTS');
  const deletion = await api.run('DELETE', '/v1/clusters/keyed', undefined, key('delete'));
  const successor = await api.finish((await create({ name: 'keyed' }, 'refused')).body);
  t.equal((await create({ name: 'keyed', ttl: '1h' })).body.id, id, 'the key outlives the name');
  t.equal((await api.delete('/v1/clusters/keyed', key('delete'))).body.id, deletion.id);
  t.has(
    await api.read('/v1/clusters/keyed'),
    { id: successor.clusterId, state: 'READY' },
    'a late delete spares the newer cluster',
  );
});

t.test('a read answers 304 until it changes, and HEAD gives its headers', async (t) => {
  const create = await api.create({ labels: { etag: 'yes' } });
  const changing = [pathOf(create), '/v1/clusters?label=etag=yes', `/v1/events?clusterId=${create.clusterId}`];
  const etags = new Map();
  for (const path of [...changing, `/v1/operations/${create.id}`, `/v1/operations?clusterId=${create.clusterId}`]) {
    const { etag, 'content-length': length } = (await api.get(path)).headers;
    etags.set(path, etag);
    t.hasStrict(
      await api.get(path, { 'if-none-match': `"other", W/${etag}` }),
      { status: 304, body: '', headers: { etag } },
      path,
    );
    const head = await api.send('HEAD', path);
    t.hasStrict(head, { status: 200, body: '', headers: { etag } });
    t.ok(Math.abs(head.headers['content-length'] - length) < 10, 'only the digits of a cost can differ');
  }
  await api.patch(pathOf(create), { ttl: '3h' });
  for (const path of changing) t.equal((await api.get(path, { 'if-none-match': etags.get(path) })).status, 200);
  t.hasStrict(await api.send('HEAD', '/v1/clusters/unknown'), { status: 404, body: '' });
});

t.test('the summary counts what the lists show', async (t) => {
  await eventually(async () => (await api.read('/v1/warm-pools')).warmPools[0].ready === 1);
  const { operations } = await api.read('/v1/operations?kind=CREATE_CLUSTER&state=SUCCEEDED&team=default');
  const summary = await api.read('/v1/summary');
  t.has(summary, { window: '24h', creates: { succeeded: operations.length, failed: 0, successRate: 1 } });
  t.equal(summary.clusters.ready, (await api.read('/v1/clusters?state=READY')).clusters.length);
  t.strictSame(
    summary.budgets.map(({ project }) => project),
    [PROJECT, 'other'],
  );
  t.strictSame([summary.series.length, (await api.read('/v1/summary?window=1h')).series.length], [24, 60]);
});

t.test('warm pools are listed in pages, and an unclaimed cluster cannot be used', async (t) => {
  const first = await api.read('/v1/warm-pools?pageSize=1');
  t.hasStrict(first.warmPools, [{ name: 'small', size: 1, ready: 1, provisioning: 0 }]);
  t.hasStrict(await api.read(`/v1/warm-pools?pageToken=${first.nextPageToken}`), {
    warmPools: [{ name: 'idle', size: 0, ready: 0, provisioning: 0 }],
  });
  const warm = (await api.read('/v1/clusters')).clusters.find(({ warmPool }) => warmPool);
  assertRefused(t, await api.get(`/v1/clusters/${warm.id}/kubeconfig`), 409, 'CONFLICT', /claimed/);
});

t.test('work inside a cluster that has no control plane fails at once, and says how to get one', async (t) => {
  const path = pathOf(await api.create());
  const manifests = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: e2e}';
  const failed = { state: 'FAILED', error: { code: 'CLUSTER_UNREACHABLE', message: /npm run programs kubernetes/ } };
  t.match(await api.run('POST', `${path}/apply`, { manifests }), failed);
  t.match(await api.create({ manifests }), failed);
  assertRefused(t, await api.get(`${path}/kubeconfig`), 409, 'CLUSTER_NOT_READY', failed.error.message);
});

t.test('the probes answer, and readiness does not depend on GKE', async (t) => {
  gke.configure({ faults: [{ error: { code: 14, message: 'Down' } }] });
  for (const path of ['/healthz', '/readyz']) t.has(await api.get(path), { status: 200, body: { status: 'ok' } });
});
