// Bundles src/dashboard into dist/dashboard, from where routes/files.ts serves it.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

await build({
  absWorkingDir: fileURLToPath(new URL('../src/dashboard', import.meta.url)),
  entryPoints: ['index.html', 'icon.svg', 'main.css', 'main.tsx'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: '../../dist/dashboard',
  format: 'esm',
  bundle: true,
  minify: true,
  logLevel: 'warning',
});
