import t from 'tap';
import { pathOf, setUp } from './set-up.js';

/** A backing whose starts end when the test says so. */
function setUpBacked(settings) {
  const starts = [];
  const stopped = [];
  const backing = { start: () => new Promise((resolve, reject) => starts.push({ resolve, reject })) };
  const finishStart = (index, stop = async () => stopped.push(index)) =>
    starts[index].resolve({ endpoint: `127.0.0.1:${6000 + index}`, caCertificate: 'Q0E=', stop });
  return { ...setUp(settings, { backing }), starts, stopped, finishStart };
}

t.test('a create waits for its control plane, and a delete stops it', async (t) => {
  const { clock, model, create, get, remove, states, stopped, finishStart } = setUpBacked();
  await create('one');
  await clock.advance(60_000);
  t.strictSame(states(), { one: 'PROVISIONING' });
  finishStart(0);
  await clock.advance(0);
  t.has(await get('one'), {
    status: 'RUNNING',
    endpoint: '127.0.0.1:6000',
    masterAuth: { clusterCaCertificate: 'Q0E=' },
  });
  await remove('one');
  await clock.advance(2000);
  t.strictSame([states(), stopped], [{}, [0]]);
  await model.close();
  t.strictSame(stopped, [0]);
});

t.test('a failed start fails the create, a full backing does not, and a doomed create starts none', async (t) => {
  const { clock, create, get, poll, starts } = setUpBacked({ locations: { 'us-east1': { stockout: true } } });
  const operation = await create('failed');
  await create('plain');
  await create('doomed', undefined, 'us-east1-b');
  starts[0].reject(new Error('etcd exited'));
  starts[1].resolve(undefined);
  await clock.advance(5000);
  t.has(await poll(operation), { status: 'DONE', error: { message: 'etcd exited' } });
  t.has(await get('plain'), { status: 'RUNNING', endpoint: 'emulated.invalid' });
  t.equal(starts.length, 2);
});

t.test('a control plane that is still starting is stopped when its cluster vanishes or the model closes', async (t) => {
  const { clock, model, create, states, stopped, finishStart } = setUpBacked();
  await create('vanishes');
  await create('stays');
  await clock.advance(5000);
  model.vanish(pathOf('vanishes'));
  finishStart(0);
  await clock.advance(0);
  t.strictSame([states(), stopped], [{ stays: 'PROVISIONING' }, [0]]);
  const closed = model.close();
  setImmediate(finishStart, 1);
  await closed;
  t.strictSame(stopped, [0, 1]);
});

t.test('closing reports a control plane that would not stop', async (t) => {
  const { model, create, finishStart } = setUpBacked();
  await create('one');
  finishStart(0, () => Promise.reject(new Error('Stuck')));
  await t.rejects(model.close(), { errors: [{ message: 'Stuck' }] });
});
