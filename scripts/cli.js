// Bundles the client commands into dist/cli/slipway.mjs, from where routes/files.ts serves it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The file has no package.json beside it to read its version from. */
const fixedVersion = {
  name: 'fixed-version',
  setup: ({ onLoad }) =>
    onLoad({ filter: /src.model.version\.ts$/ }, () => ({ contents: `export const VERSION = '${version}';` })),
};

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['src/cli/client-main.ts'],
  platform: 'node',
  format: 'esm',
  target: 'node20',
  bundle: true,
  minify: true,
  keepNames: true,
  lineLimit: 200,
  // For the packages that are CommonJS.
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  plugins: [fixedVersion],
  metafile: true,
  write: false,
  logLevel: 'warning',
});

const packages = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const licences = [...new Set(packages)].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `/* ${folder.split('node_modules/').at(-1)}\n${readFileSync(join(root, folder, name), 'utf8')}*/\n`),
);

mkdirSync(join(root, 'dist/cli'), { recursive: true });
writeFileSync(join(root, 'dist/cli/slipway.mjs'), [outputFiles[0].text, ...licences].join('\n'));
