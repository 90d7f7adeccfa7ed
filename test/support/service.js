import { createHash } from 'node:crypto';
import { startEmulator } from '#src/emulator/emulator.js';
import { createLog } from '#src/server/log.js';
import { resolveSettings } from '#src/server/resolve-settings.js';
import { startService } from '#src/server/service.js';
import { apiAt } from './http.js';

process.env.METADATA_SERVER_DETECTION = 'none';

export const PROJECT = 'demo';
export const ZONE = 'us-central1-a';

/** An entry of `tokens` whose secret is `secret-of-NAME`. */
export const tokenFor = (name, team, role) => ({
  name,
  team,
  role,
  sha256: createHash('sha256').update(`secret-of-${name}`).digest('hex'),
});

/**
 * The whole service in this process, on the real SDK and a quick emulator, closed when the test ends.
 * `settings` are as the config file writes them.
 */
export async function startTestService(t, { settings, gke, backing, clock, gkeClock, withGoogle } = {}) {
  const emulator = await startEmulator({ settings: { createMs: 60, deleteMs: 30, ...gke }, backing, clock: gkeClock });
  const logLines = [];
  const log = createLog('debug', { write: (line) => logLines.push(line) });
  const written = {
    project: [PROJECT],
    location: [ZONE],
    port: 0,
    database: ':memory:',
    gkeEndpoint: emulator.grpcUrl,
    googleEndpoint: withGoogle ? emulator.restUrl : undefined,
    pollInterval: '20ms',
    requestsPerMinute: 600_000,
    ...settings,
  };
  const resolved = await resolveSettings(written);
  let service = await startService(resolved, { log, clock });
  const { url } = service;
  t.teardown(async () => {
    await service.close();
    await emulator.close();
  });

  return {
    url,
    api: apiAt(url),
    /** The API as a caller from `tokenFor`. */
    as: (name) => apiAt(url, `secret-of-${name}`),
    emulator,
    gke: emulator.model,
    logLines,
    context: () => service.dependencies,
    reload: (changed) => service.reload(() => resolveSettings({ ...written, ...changed })),
    stop: () => service.close(),
    /** On the same port. Give `settings.database` a file, or it forgets everything. */
    async restart() {
      await service.close();
      service = await startService({ ...resolved, port: Number(new URL(url).port) }, { log, clock });
    },
  };
}
