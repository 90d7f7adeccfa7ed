import t from 'tap';
import { parentOf, setUp } from './set-up.js';

const pool = { name: 'pool', initialNodeCount: 1 };
const one = { initialNodeCount: 1 };
const labels = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, '']));

const REFUSED = [
  [{ ...one, name: 'Upper' }, 'Cluster.name'],
  [{ ...one, name: 'ends-' }, 'Cluster.name'],
  [{ ...one, name: 'a'.repeat(41) }, 'Cluster.name'],
  [{ ...one, resourceLabels: { '1st': 'a' } }, 'Label key "1st"'],
  [{ ...one, resourceLabels: { branch: 'feat/x' } }, 'label "branch"'],
  [{ ...one, resourceLabels: { long: 'a'.repeat(64) } }, 'label "long"'],
  [{ ...one, resourceLabels: labels(65) }, 'at most 64'],
  [{}, 'greater than zero'],
  [{ ...one, nodePools: [pool] }, 'cannot be set together'],
  [{ nodePools: [pool, pool] }, 'used twice'],
  [{ nodePools: [{ ...pool, initialNodeCount: -1 }] }, 'negative'],
  [
    { nodePools: [{ ...pool, management: { autoUpgrade: false } }], releaseChannel: { channel: 'REGULAR' } },
    'Auto_upgrade cannot be false when release_channel REGULAR is set.',
  ],
  [{ ...one, initialClusterVersion: '1.31.2-gke.100' }, 'Master version "1.31.2-gke.100" is unsupported.'],
  [{ ...one, initialClusterVersion: '1.3' }, 'unsupported'],
  [{ ...one, initialClusterVersion: '1.36', releaseChannel: { channel: 'STABLE' } }, 'must be one of'],
  [{ autopilot: { enabled: true } }, 'must be regional'],
  [{ ...one, locations: ['us-east1-b'] }, 'not a zone of region "us-west1"'],
  [{ ...one, ipAllocationPolicy: { clusterIpv4CidrBlock: '21' } }, 'CIDR'],
];

t.test("a create that breaks one of GKE's rules is refused, and makes nothing", async (t) => {
  const { create, states } = setUp();
  for (const [cluster, message] of REFUSED) await t.rejects(create('one', cluster), { code: 3, message }, message);
  t.strictSame(states(), {});
});

t.test('a create at the edge of the rules is accepted', async (t) => {
  const { create } = setUp();
  await t.resolves(create('a'.repeat(40), { ...one, resourceLabels: labels(64) }));
  await t.resolves(create('a', { nodePools: [{ ...pool, management: { autoUpgrade: false } }] }));
});

t.test("an alias gives the newest of the location's versions that it matches", async (t) => {
  const { model, create, get } = setUp({ locations: { 'us-east1': { unsupportedVersions: ['1.36', '1.34.7'] } } });
  let count = 0;
  async function resolve(initialClusterVersion, location) {
    const name = `c${count++}`;
    await create(name, { ...one, initialClusterVersion }, location);
    return (await get(name, location)).currentMasterVersion;
  }
  const config = await model.call('GetServerConfig', { name: parentOf() });
  t.equal(await resolve('-'), config.defaultClusterVersion);
  t.equal(await resolve('latest'), config.validMasterVersions[0]);
  t.equal(await resolve('1.34'), '1.34.7-gke.1300');
  t.equal(await resolve('1.34.5'), '1.34.5-gke.1000');
  t.equal(await resolve('1.34', 'us-east1-b'), '1.34.5-gke.1000');
  await t.rejects(resolve('1.36', 'us-east1-b'), { code: 3 });
  const east = await model.call('GetServerConfig', { name: parentOf('us-east1-b') });
  t.notMatch(JSON.stringify(east), '1.36');
});

t.test('node counts are per zone, and Autopilot needs none', async (t) => {
  const { clock, create, get } = setUp();
  await create('zonal', { initialNodeCount: 2 });
  await create('regional', { nodePools: [pool, { ...pool, name: 'b', locations: ['us-west1-b'] }] }, 'us-west1');
  await create('auto', { autopilot: { enabled: true } }, 'us-west1');
  await clock.advance(5000);
  t.has(await get('zonal'), { currentNodeCount: 2, nodePools: [{ name: 'default-pool', status: 'RUNNING' }] });
  t.has(await get('regional', 'us-west1'), { currentNodeCount: 4 });
  t.has(await get('auto', 'us-west1'), { status: 'RUNNING', releaseChannel: { channel: 'REGULAR' } });
});
