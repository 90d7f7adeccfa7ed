import t from 'tap';
import { followIngresses } from '#src/emulator/kubernetes/ingresses.js';

t.test('a Service that went while nobody watched is no backend for an Ingress', async (t) => {
  const metadata = { namespace: 'default', name: 'web' };
  const ingress = { metadata, spec: { defaultBackend: { service: { name: 'web' } } } };
  const served = [];
  const { ofIngresses, ofServices } = followIngresses((due) => served.push(due));

  ofServices.onList([{ metadata }]);
  ofServices.onList([]);
  ofIngresses.onChange(ingress);
  t.strictSame(served, []);

  ofServices.onChange({ metadata });
  t.strictSame(served, [ingress]);
});
