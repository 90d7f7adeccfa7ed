import Fastify from 'fastify';
import t from 'tap';
import { Type } from 'typebox';
import { addValidation } from '#routes/plugins/validation.js';

t.test('a path parameter that is more than any text is held to its schema', async (t) => {
  const api = Fastify();
  t.teardown(() => api.close());
  addValidation(api);
  const schemas = { text: Type.String(), short: Type.String({ maxLength: 2 }), number: Type.Integer() };
  for (const [name, value] of Object.entries(schemas)) {
    api.get(`/v1/${name}/:value`, { schema: { params: Type.Object({ value }) } }, async ({ params }) => params);
  }
  const read = async (path) => (await api.inject(path)).json();

  t.strictSame(await read('/v1/text/123'), { value: '123' });
  t.strictSame(await read('/v1/number/123'), { value: 123 });
  t.match(await read('/v1/short/123'), { message: 'value: must be at most 2 characters.' });
  t.match(await read('/v1/number/abc'), { message: 'value: must be a whole number.' });
});
