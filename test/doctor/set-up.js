import { examine } from '#src/doctor/doctor.js';
import { startEmulator } from '#src/emulator/emulator.js';
import { resolveSettings } from '#src/server/resolve-settings.js';

process.env.METADATA_SERVER_DETECTION = 'none';

export const NODES = 'nodes@demo.iam.gserviceaccount.com';

export async function setUpDoctor(t, options) {
  const emulator = await startEmulator(options);
  t.teardown(emulator.close);
  const endpoints = { gkeEndpoint: emulator.grpcUrl, googleEndpoint: emulator.restUrl };
  return {
    gke: emulator.model,
    flags: ['--project', 'demo', '--location', 'us-central1-a'].concat(
      ['--gke-endpoint', emulator.grpcUrl],
      ['--google-endpoint', emulator.restUrl],
    ),
    /** The checks that are not OK, by name. */
    async troubles(written, google = {}, faults = []) {
      emulator.model.configure({ google, faults });
      const usual = { project: ['demo'], location: ['us-central1-a'], nodeServiceAccounts: [NODES] };
      const checks = await examine(
        await resolveSettings({ ...usual, ...endpoints, database: 'unmade/x.db', ...written }),
      );
      const troubled = checks.filter(({ status }) => status !== 'OK');
      return Object.fromEntries(
        troubled.map(({ name, status, message, advice }) => [
          name.replace('demo: ', ''),
          `${status} ${message} ${advice}`,
        ]),
      );
    },
  };
}
