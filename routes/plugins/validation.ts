// Fastify's own validator drops unknown fields and coerces types. This one refuses both, and says what to write.
import type { TObject } from 'typebox';
import { compileCheck, type JsonSchema } from '../../src/model/check.ts';
import { Closed } from '../../src/model/fields.ts';
import { invalid } from '../../src/model/refusal.ts';
import type { Api } from '../api.ts';
import { isRead } from './access.ts';

const NOTHING = Closed({});
const checkNoBody = compileCheck(NOTHING, 'body');

const isAnyText = (schema: JsonSchema) =>
  schema.type === 'string' && Object.keys(schema).every((key) => ['type', 'description', 'example'].includes(key));

export function addValidation(api: Api): void {
  api.addHook('onRoute', (route) => {
    if (!route.url.startsWith('/v1/')) return;
    route.schema = { querystring: NOTHING, ...route.schema };
    if (!route.schema.body && !isRead(String(route.method))) {
      route.preValidation = async ({ body }) => void checkNoBody(body);
    }
  });

  api.setValidatorCompiler<TObject>(({ schema, httpPart = 'body' }) => {
    // Headers are listed for the spec's sake, and are checked where they are read.
    if (httpPart === 'headers') return () => true;
    const check = compileCheck(schema, httpPart);
    const mayBeEmpty = httpPart === 'querystring' && !schema.required?.length;
    // Every poll passes here, so a path whose schema takes any text is spared the check.
    const takesAnyText = httpPart === 'params' && Object.values(schema.properties).every(isAnyText);
    return (input) => {
      if (mayBeEmpty && Object.keys(input).length === 0) return true;
      if (takesAnyText && Object.values<string>(input).every((text) => text && !text.includes('\0'))) return true;
      try {
        return { value: check(httpPart === 'body' ? input : fromUrl(input, schema as JsonSchema)) };
      } catch (error) {
        return { error: error as Error };
      }
    };
  });

  // The views already hold exactly what the schemas list.
  api.setSerializerCompiler(() => JSON.stringify);
}

/** A URL holds only text, so here alone a value is converted to its schema's type. */
function fromUrl(parameters: Record<string, string | string[]>, { properties = {} }: JsonSchema) {
  const entries = Object.entries(parameters).map(([name, given]) => {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!schema) return [name, given];
    const texts = [given].flat();
    if (texts.some((text) => text.includes('\0'))) throw invalid(name, 'must not hold a NUL character.');
    // An unset shell variable must not widen a filter to everything.
    if (name !== 'pageToken' && texts.includes('')) throw invalid(name, 'is empty. Give a value, or leave it out.');
    if (schema.type === 'array') return [name, texts.flatMap((text) => text.split(','))];
    if (typeof given !== 'string') throw invalid(name, 'is given twice. Keep one.');
    if (schema.type === 'integer' && /^-?\d{1,300}$/.test(given)) return [name, Number(given)];
    if (schema.type === 'boolean' && /^(true|false)$/i.test(given)) return [name, given.toLowerCase() === 'true'];
    if (schema.type === 'string') return [name, given];
    throw invalid(name, schema.type === 'boolean' ? 'must be true or false.' : 'must be a whole number.');
  });
  return Object.fromEntries(entries);
}
