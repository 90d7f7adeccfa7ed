import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';

t.test('the types are those of openapi.yaml; run `npm run generate` if not', async (t) => {
  const generated = execFileSync(process.execPath, ['scripts/client-schema.js'], { encoding: 'utf8' });
  t.equal(readFileSync('src/client/schema.ts', 'utf8'), generated);
});

t.test("the client imports neither the server nor a module of Node's", async (t) => {
  // The one file that it shares with the server is held to the same rule.
  const files = [...readdirSync('src/client').map((name) => `src/client/${name}`), 'src/runtime/backoff.ts'];
  const sources = files.map((file) => readFileSync(file, 'utf8').replaceAll(/^import type .*$/gm, ''));
  const imported = sources.flatMap((source) => [...source.matchAll(/(?:from |import\()'([^']+)'/g)]);
  t.same(
    imported.map(([, path]) => path).filter((path) => !path.startsWith('./')),
    ['openapi-fetch', '../runtime/backoff.ts'],
  );
});
