// Makes requests from the spec's schemas. Each function takes a seeded `random`.
import { bodySchemaOf, resolved } from './support.js';

const ODD_TEXTS = [
  '',
  ' ',
  '\0',
  '\ud800',
  '🚢',
  '%',
  '../x',
  '__proto__',
  'constructor',
  "';--",
  '1e400',
  '-1',
  '9'.repeat(30),
  'x'.repeat(3000),
];
const ODD_VALUES = [
  ...ODD_TEXTS,
  null,
  true,
  0,
  -1,
  1.5,
  2 ** 53,
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
  { a: { b: null } },
];

export const pick = (random, items) => items[Math.floor(random() * items.length)];

/** A value that fits the schema, except that each part of it is odd by the chance `oddness`. */
function sampleOf(random, reference, oddness) {
  const schema = resolved(reference);
  if (random() < oddness) return pick(random, ODD_VALUES);
  if (schema.enum) return pick(random, schema.enum);
  if (schema.example !== undefined && oddness === 0 && random() < 0.4) return schema.example;
  const { minimum = 0, maximum = 5000, minItems = 0, required = [], properties, additionalProperties } = schema;
  const inner = (part) => sampleOf(random, part, oddness);
  const makers = {
    string: () => schema.example ?? 'text',
    boolean: () => random() < 0.5,
    integer: () => pick(random, [minimum, minimum + 1, maximum]),
    array: () => Array.from({ length: minItems + pick(random, [0, 1, 2]) }, () => inner(schema.items)),
    object() {
      if (!properties)
        return random() < 0.5
          ? {}
          : { [random() < oddness ? pick(random, ODD_TEXTS) : 'description']: inner(additionalProperties) };
      const chosen = Object.entries(properties).filter(
        ([name]) => random() < (required.includes(name) ? 1 - oddness : 0.25),
      );
      return Object.fromEntries(chosen.map(([name, part]) => [name, inner(part)]));
    },
  };
  return makers[schema.type ?? 'string']();
}

const inUrl = (value) => encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed());

/** `ids` has real values for each path parameter. Gives the arguments of `api.send`. */
export function requestFor(random, route, ids, oddness) {
  const query = [];
  const headers = {};
  let { path } = route;
  for (const { name, in: place, schema, 'x-example': example } of route.parameters ?? []) {
    if (place === 'path')
      path = path.replace(
        `{${name}}`,
        inUrl((random() < oddness && pick(random, ODD_TEXTS)) || pick(random, ids[name])),
      );
    else if (random() < 0.3) {
      // The example of `wait` would hold the reply.
      const value = name === 'wait' && random() >= oddness ? '1ms' : sampleOf(random, { example, ...schema }, oddness);
      if (place === 'query') query.push(...[value].flat().map((item) => `${name}=${inUrl(item)}`));
      else headers[name] = inUrl(value);
    }
  }
  const body = route.requestBody && JSON.stringify(sampleOf(random, bodySchemaOf(route), oddness));
  return [route.method, `${path}?${query.join('&')}`, body, headers];
}
