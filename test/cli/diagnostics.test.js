import t from 'tap';
import { collect } from '#src/cli/diagnostics/collect.js';

const ready = (status) => ({ conditions: [{ type: 'Ready', status }] });
const pod = (name, status) => ({ metadata: { namespace: 'app', name }, spec: { containers: [] }, status });
const crashing = (name) =>
  pod(name, {
    phase: 'Running',
    initContainerStatuses: [{ name: 'init', state: { terminated: {} } }],
    containerStatuses: [{ name: 'web', state: { waiting: {} }, lastState: { terminated: {} } }],
  });

/** Serves each list in pages of 500, and each log as its own path. No test's control plane has a kubelet to ask. */
async function collectFrom(lists) {
  const files = {};
  async function read(path) {
    const { pathname, searchParams } = new URL(path, 'https://cluster');
    if (pathname.endsWith('/log')) return path.includes('lost') ? Promise.reject(new Error('HTTP 500')) : path;
    const all = lists[pathname.split('/').at(-1)];
    if (!all) throw new Error('HTTP 403');
    const end = Number(searchParams.get('continue')) + 500;
    return JSON.stringify({
      items: all.slice(end - 500, end),
      metadata: { continue: end < all.length ? `${end}` : '' },
    });
  }
  const gaps = await collect(read, async (name, text) => Object.assign(files, { [name]: text }));
  return { files, gaps };
}

t.test('unready pods are saved with the logs that exist, and one failure spoils nothing else', async (t) => {
  const node = (name, status) => ({ metadata: { name }, spec: {}, status: ready(status) });
  const { files, gaps } = await collectFrom({
    nodes: [node('well', 'True'), node('sick', 'Unknown')],
    pods: [pod('fine', ready('True')), pod('done', { phase: 'Succeeded' }), crashing('web-1'), crashing('lost')],
  });
  t.match(files['nodes.yaml'], /sick.*well/s);
  t.notMatch(files['pods.yaml'], /fine|done/);
  t.same(Object.keys(files).sort(), [
    'logs/app_web-1_init.log',
    'logs/app_web-1_web.previous.log',
    'nodes.yaml',
    'pods.yaml',
  ]);
  t.match(files['logs/app_web-1_web.previous.log'], /container=web.*previous=true/);
  t.match(gaps, ['events: HTTP 403', /app_lost_init.log: HTTP 500/, /app_lost_web.previous.log/]);
});

t.test('a large cluster gives a bounded amount, newest events first, and says what was left out', async (t) => {
  const event = (_, at) => ({
    metadata: { creationTimestamp: new Date(at * 1000).toISOString() },
    involvedObject: { kind: 'Pod', namespace: 'app', name: 'web' },
    message: `${at}\n${'x'.repeat(1000)}`,
  });
  const pods = Array.from({ length: 6000 }, (_, at) =>
    at < 200 ? pod(`p${at}`, { phase: 'Pending' }) : crashing(`p${at}`),
  );
  const { files, gaps } = await collectFrom({ nodes: [], events: Array.from({ length: 2000 }, event), pods });
  t.match(files['events.txt'], /^\S+\t-\t-\tPod app\/web\tx1\t1999 x/);
  t.ok(files['events.txt'].length <= 1024 * 1024);
  t.equal(Object.keys(files).filter((name) => name.startsWith('logs/')).length, 60);
  t.match(gaps.sort(), [/^events.txt: only \d+ of 2000/, /^logs: only 60/, /^pods: only 100/, /first 5000/]);
});
