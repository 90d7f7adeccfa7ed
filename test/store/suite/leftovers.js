import { HOUR } from '#src/model/duration.js';
import { idsOf, NOON } from '../set-up.js';

const leftover = (id, fields) => ({
  ...{ id, clusterId: 'cl_a', project: 'demo', team: 'ci', kind: 'disks', state: 'FOUND' },
  ...fields,
});

export function testLeftovers(t, { open }) {
  t.test('a search keeps its project driven, and a leftover is kept for as long as it exists', async (t) => {
    const { store, other, time } = await open(t);
    await store.change((change) => {
      change.putSearch({ id: 'at_a', project: 'demo' });
      change.putLeftovers([leftover('a'), leftover('b'), leftover('c', { clusterId: 'cl_c', team: undefined })]);
    });
    await store.change((change) => {
      change.putSearch({ id: 'at_a', project: 'demo', deadline: NOON });
      change.putLeftovers([leftover('a', { state: 'DELETED', goneAt: NOON })]);
    });
    const list = async (filter, before) => idsOf(await other.listLeftovers(filter, { limit: 2, before }));
    t.same([await list({}), await list({}, 'b')], [['c', 'b'], ['a']]);
    t.same([await list({ team: 'ci', state: 'FOUND' }), await list({ clusterId: 'cl_c' })], [['b'], ['c']]);
    t.strictSame(await other.leftoverCounts(), [{ project: 'demo', kind: 'disks', state: 'FOUND', count: 2 }]);

    time.now += 2 * HOUR;
    await store.prune(HOUR);
    t.same(idsOf(await other.leftoversOfCluster('cl_a')), ['b']);
    t.same(await other.searches('demo'), [{ id: 'at_a', project: 'demo', deadline: NOON }]);
    t.same(await other.projectsWithWork(), ['demo']);
    await store.change((change) => change.endSearch('at_a'));
    t.same(await other.projectsWithWork(), []);
  });
}
