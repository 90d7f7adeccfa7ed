import t from 'tap';
import { eventually } from '#test/support/eventually.js';
import { startTestService, tokenFor, ZONE } from '#test/support/service.js';
import { assertRefused, bodySchemaOf, followEvents, ROUTES, SLOW_ZONE, WITH_SLOW_ZONE } from './support.js';

const { url, as, gke } = await startTestService(t, {
  gke: WITH_SLOW_ZONE,
  settings: {
    project: ['shared', 'blue-only'],
    nodeServiceAccounts: ['nodes@shared.example', 'big@shared.example'],
    teams: {
      red: { projects: ['shared'], maxNodes: 6 },
      blue: { projects: ['blue-only'], nodeServiceAccounts: ['nodes@blue.example'] },
    },
    warmPools: { reds: { size: 0, teams: ['red'] } },
    tokens: [
      tokenFor('rita', 'red'),
      tokenFor('rob', 'red'),
      tokenFor('bea', 'blue'),
      tokenFor('vera', 'ops', 'viewer'),
      tokenFor('ada', 'blue', 'admin'),
    ],
  },
});
const [rita, rob, bea, vera, ada] = ['rita', 'rob', 'bea', 'vera', 'ada'].map(as);
const beasStream = await followEvents(t, url, { token: 'secret-of-bea' });

const key = { 'idempotency-key': 'job-1' };
const red = await rita.run('POST', '/v1/clusters', { name: 'e2e' }, key);
const blue = await bea.run('POST', '/v1/clusters', { name: 'e2e' }, key);

t.test('each team has its own names and idempotency keys', async (t) => {
  t.has(
    [red, blue],
    [
      { team: 'red', state: 'SUCCEEDED' },
      { team: 'blue', state: 'SUCCEEDED' },
    ],
  );
  t.has(await rob.read('/v1/clusters/e2e'), { id: red.clusterId });
  t.has(await bea.read('/v1/clusters/e2e'), { id: blue.clusterId });
  t.has(await rob.start('POST', '/v1/clusters', { name: 'e2e' }, key), { id: red.id });
});

t.test("on every route, another team's cluster or operation answers as an unknown one does", async (t) => {
  for (const route of ROUTES.filter(({ path, 'x-roles': roles }) => path.includes('{') && roles.includes('user'))) {
    const id = route.path.includes('{cluster}') ? red.clusterId : red.id;
    const reply = await bea.send(route.method, route.path.replace(/{\w+}/, id), bodySchemaOf(route)?.example);
    assertRefused(t, reply, 404, 'NOT_FOUND', new RegExp(`^There is no \\w+ "${id}"\\.$`));
  }
  assertRefused(t, await bea.get(`/v1/operations/${red.id}?wait=1m`), 404, 'NOT_FOUND');
});

t.test("a user's lists, summary and stream hold only its own team's things", async (t) => {
  for (const path of ['clusters', 'operations', 'events']) {
    const text = JSON.stringify(await bea.read(`/v1/${path}`));
    t.strictSame([text.includes(blue.clusterId), text.includes(red.clusterId)], [true, false], path);
  }
  const empty = [
    'clusters?team=red',
    'clusters?project=shared',
    'operations?team=red',
    `operations?clusterId=${red.clusterId}`,
    `events?clusterId=${red.clusterId}`,
    `events?operationId=${red.id}`,
    'warm-pools',
  ];
  for (const path of empty) t.strictSame(Object.values(await bea.read(`/v1/${path}`)), [[]], path);

  const summary = await bea.read('/v1/summary');
  t.has(summary, { clusters: { ready: 1 }, creates: { succeeded: 1 } });
  t.notMatch(JSON.stringify(summary), /"red"|"shared"/);

  await eventually(() => beasStream.events.some(({ type }) => type === 'OPERATION_SUCCEEDED'));
  t.strictSame([...new Set(beasStream.events.map(({ clusterId }) => clusterId))], [blue.clusterId]);
  t.same(beasStream.gaps, []);
});

t.test('a viewer and an admin see every team', async (t) => {
  for (const api of [vera, ada]) {
    t.strictSame(
      (await api.read('/v1/clusters')).clusters.map(({ team }) => team),
      ['blue', 'red'],
    );
    t.has(await api.read(`/v1/operations/${red.id}`), { team: 'red' });
    t.has(await api.read('/v1/summary'), { clusters: { ready: 2 } });
  }
});

t.test('a team gets only its own projects, node accounts, nodes and warm pools', async (t) => {
  const placed = gke.clusters().map(({ project, request }) => [project, request.nodePools[0].config.serviceAccount]);
  t.strictSame(placed.sort(), [
    ['blue-only', 'nodes@blue.example'],
    ['shared', 'nodes@shared.example'],
  ]);

  const preview = (api, request) => api.post('/v1/clusters/preview', request);
  const big = { nodePools: [{ serviceAccount: 'big@shared.example' }] };
  t.equal((await preview(rita, big)).status, 200);
  assertRefused(t, await preview(bea, big), 403, 'PERMISSION_DENIED', 'nodes@blue.example');
  const overridden = { nodePools: [{ overrides: { config: { serviceAccount: 'big@shared.example' } } }] };
  assertRefused(t, await preview(bea, overridden), 400, 'INVALID_ARGUMENT', "can't be overridden");
  assertRefused(t, await rita.post('/v1/clusters', { project: 'blue-only' }), 403, 'PERMISSION_DENIED', /^project/);
  const track = { project: 'blue-only', location: ZONE, gkeOperation: blue.attempts[0].gkeOperation };
  assertRefused(t, await rita.post('/v1/operations/track', track), 403, 'PERMISSION_DENIED', /^project/);
  assertRefused(t, await bea.post('/v1/clusters', { warmPool: 'reds' }), 403, 'PERMISSION_DENIED', 'warm pool');
  const regional = { locations: ['us-central1'], nodePools: [{ maxNodes: 3 }] };
  assertRefused(t, await rita.post('/v1/clusters', regional), 400, 'INVALID_ARGUMENT', /9 nodes .* may have 6/);
  t.equal((await preview(rita, { locations: ['us-central1'], autopilot: true })).status, 200);
});

t.test('events say who asked', async (t) => {
  const slow = await rita.start('POST', '/v1/clusters', { locations: [SLOW_ZONE] });
  t.match((await rob.post(`/v1/operations/${slow.id}/cancel`)).body, { createdBy: 'rita', error: { message: 'rob' } });
  await rob.patch('/v1/clusters/e2e', { ttl: '3h' });
  t.has(await ada.run('DELETE', `/v1/clusters/${red.clusterId}`, undefined, { 'idempotency-key': 'tidy' }), {
    team: 'red',
    createdBy: 'ada',
  });

  const { events } = await rita.read(`/v1/events?clusterId=${red.clusterId}`);
  const actorsOf = (wanted) => events.filter(({ type }) => type === wanted).map(({ actor }) => actor);
  t.strictSame(['OPERATION_ACCEPTED', 'CLUSTER_UPDATED', 'CLUSTER_READY'].map(actorsOf), [
    ['ada', 'rita'],
    ['rob'],
    [undefined],
  ]);
});

t.test("an admin's idempotency key doesn't show its teammates another team's operation", async (t) => {
  const reply = await bea.delete(`/v1/clusters/${red.clusterId}`, { 'idempotency-key': 'tidy' });
  assertRefused(t, reply, 422, 'IDEMPOTENCY_KEY_REUSED', /^(?!.*op_)/);
});
