import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import t from 'tap';
import { apiAt } from '#test/support/http.js';
import { scratchFolder, spawnServer } from '#test/support/process.js';
import { needs } from '#test/support/programs.js';

t.test("the README's examples work with no Kubernetes programs", needs('bash', 'curl'), async (t) => {
  const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');
  const [run, http] = [...readme.matchAll(/```sh\n(.*?)```/gs)]
    .map(([, code]) => code)
    .filter((code) => code.includes('curl'));
  const dev = await spawnServer(t, ['dev', '--kubernetes', '0', '--create-time', '300ms', '--delete-time', '100ms']);
  await dev.printed(/clusters are EMULATED/);

  async function paste(example) {
    const script = example.replace('http://127.0.0.1:8080', dev.url);
    const options = { cwd: scratchFolder(t), env: { PATH: process.env.PATH } };
    return (await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], options)).stdout.trim();
  }
  t.match(await paste(run), /^Testing on \S+ in us-central1-a$/);

  const replies = (await paste(http)).split('\n').map(JSON.parse);
  t.match(replies, [
    { kind: 'CREATE_CLUSTER', state: 'SUCCEEDED' },
    { name: 'pr-42', state: 'READY', gke: { location: 'us-central1-a' } },
    { kind: 'DELETE_CLUSTER', state: 'SUCCEEDED' },
  ]);

  const [, restUrl] = await dev.printed(/"restUrl":"([^"]+)"/);
  t.same((await apiAt(restUrl).read('/v1/projects/demo/locations/-/clusters')).clusters ?? [], []);
  t.match(await dev.kill('SIGTERM'), { status: 0, stderr: /^$/ });
});
