import { readFileSync } from 'node:fs';

/** The YAML examples of docs/ci.md that match. */
export const recipesWith = (pattern) =>
  [...readFileSync('docs/ci.md', 'utf8').matchAll(/```yaml\n(.*?)```/gs)]
    .map(([, yaml]) => yaml)
    .filter((yaml) => pattern.test(yaml));
