// Which objects a drain picks. test/leftovers/drain.test.js runs it against a real control plane.
import t from 'tap';
import { StatusError } from '#src/kube/api/status-error.js';
import { lookInside } from '#src/kube/drain/look.js';
import { removeHoldings } from '#src/kube/drain/remove.js';

const claim = (uid) => ({ metadata: { namespace: 'default', name: uid, uid } });

const volume = (uid, volumeHandle, spec) => ({
  metadata: { name: `pvc-${uid}`, annotations: { 'pv.kubernetes.io/provisioned-by': 'a-driver' } },
  spec: { persistentVolumeReclaimPolicy: 'Delete', claimRef: { uid }, csi: { volumeHandle }, ...spec },
});

const RETAIN = { persistentVolumeReclaimPolicy: 'Retain' };

async function lookAt(persistentvolumes, persistentvolumeclaims = []) {
  const lists = { persistentvolumes, persistentvolumeclaims };
  const request = async ({ path }) => ({ metadata: {}, items: lists[path.split('/').at(-1)] });
  const { doomed, awaited, seen } = await lookInside({ request }, new AbortController().signal);
  return { names: [...doomed, ...awaited].map(({ name }) => name), keptDisks: seen.keptDisks };
}

t.test('a disk stays if any volume that names it is to be kept', async (t) => {
  const handle = 'projects/demo/zones/us-central1-a/disks/pvc-one';
  t.strictSame(await lookAt([volume('one', handle), volume('two', handle, RETAIN)], [claim('one'), claim('two')]), {
    names: [],
    keptDisks: ['pvc-one'],
  });
});

t.test('a Filestore volume that is kept shields no other, though their shares have one name', async (t) => {
  const handleOf = (uid) => `modeInstance/us-central1-a/pvc-${uid}/vol1`;
  const volumes = [volume('scratch', handleOf('scratch')), volume('archive', handleOf('archive'), RETAIN)];
  const { names } = await lookAt(volumes, [claim('scratch'), claim('archive')]);
  t.strictSame(names, ['scratch', 'pvc-scratch']);
});

t.test('a volume with no claim is kept, even if a script named it pvc-undefined', async (t) => {
  const brought = volume(undefined, 'projects/demo/zones/us-central1-a/disks/golden', { claimRef: undefined });
  t.strictSame(await lookAt([brought]), { names: [], keptDisks: ['golden'] });
});

t.test('a claim whose disk may be in the making is waited for, and not deleted', async (t) => {
  const annotations = { 'volume.kubernetes.io/storage-provisioner': 'a-driver' };
  const asked = (uid, fields) => ({ metadata: { ...claim(uid).metadata, annotations }, ...fields });
  const claims = [
    asked('new'),
    asked('just-bound', { spec: { volumeName: 'pvc-just-bound' } }),
    asked('lost', { spec: { volumeName: 'pvc-lost' }, status: { phase: 'Lost' } }),
    asked('brought', { spec: { volumeName: 'golden' } }),
    asked('kept'),
    claim('unused'),
  ];
  const { names } = await lookAt([volume('kept', 'disks/pvc-kept', RETAIN)], claims);
  t.strictSame(names, ['being made for default/new', 'being made for default/just-bound']);
});

t.test('only a kind that is not served, or is forbidden, counts as having no objects', async (t) => {
  const { signal } = new AbortController();
  const web = { metadata: { namespace: 'default', name: 'web', uid: 'web' } };
  const deleted = [];
  const answering = (status) => ({
    async request({ method, path }) {
      if (method === 'DELETE') deleted.push(path);
      if (/gateways|endpointgroups/.test(path)) throw new StatusError(status, 'no');
      return { metadata: {}, items: path.endsWith('/ingresses') ? [web] : [] };
    },
  });
  const kindsIn = ({ doomed, awaited }) => [...doomed, ...awaited].map(({ kind }) => kind);

  for (const status of [403, 404]) t.strictSame(kindsIn(await lookInside(answering(status), signal)), ['Ingress']);
  await t.rejects(lookInside(answering(401), signal), { status: 401 });
  for (const status of [429, 500, 503]) {
    const holdings = await lookInside(answering(status), signal);
    t.strictSame(kindsIn(holdings), ['Gateway', 'Ingress', 'ServiceNetworkEndpointGroup']);
    await removeHoldings(answering(status), holdings, signal);
    t.strictSame(deleted.splice(0), ['/apis/networking.k8s.io/v1/namespaces/default/ingresses/web']);
  }
});
