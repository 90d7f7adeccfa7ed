// Which objects a drain picks. test/leftovers/drain.test.js runs it against a real control plane.
import t from 'tap';
import { lookInside } from '#src/kube/drain/look.js';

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
