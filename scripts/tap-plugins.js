// Builds tap with the plugins in .taprc, unless that has been done. tap would notice by itself, but that run would
// still put its TypeScript loader, which is slow, into every suite.
import { spawnSync } from 'node:child_process';
import t from 'tap';

if (t.pluginSignature.includes('@tapjs/typescript')) {
  process.exitCode = spawnSync('tap build', { shell: true, stdio: 'inherit' }).status ?? 1;
}
