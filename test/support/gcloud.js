import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { offlineSettings } from '#src/cli/gcloud/record.js';
import { findProgram } from '#test/support/programs.js';

/** Gives a function that runs the real gcloud against an emulator, as project `demo`. */
export async function startGcloud(t, restUrl) {
  const program = findProgram('gcloud');
  const home = await mkdtemp(join(tmpdir(), 'slipway-gcloud-'));
  // Whatever else gcloud would reach for, the metadata address included, ends here.
  const sink = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(sink, 'listening');
  const sinkHost = `127.0.0.1:${sink.address().port}`;
  const over = new AbortController();
  t.teardown(async () => {
    over.abort();
    sink.close().closeAllConnections();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  });

  const env = {
    PATH: [dirname(program), process.env.PATH].join(delimiter),
    ...offlineSettings(home, sinkHost),
    CLOUDSDK_CORE_PROJECT: 'demo',
    CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER: `${restUrl}/`,
  };

  return (...args) =>
    new Promise((resolve, reject) => {
      execFile(program, args, { env, signal: over.signal }, (error, stdout, stderr) => {
        const status = error ? error.code : 0;
        if (typeof status === 'number') resolve({ stdout, stderr, status });
        else reject(error);
      });
    });
}
