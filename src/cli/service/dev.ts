import { randomUUID } from 'node:crypto';
import { findKubernetesPrograms } from '../../emulator/kubernetes/control-planes.ts';
import { SETTING_FLAGS } from '../../model/flags.ts';
import type { Flags } from '../../server/load-settings.ts';
import { startService } from '../../server/service.ts';
import { closeOnSignal } from './close-on-signal.ts';
import { DEMO_CREATE_TIME, DEMO_SETTINGS, startDemo } from './demo.ts';
import { type EmulatorFlags, startEmulatorFromFlags } from './emulator.ts';
import { openSettings } from './live-settings.ts';
import { createProcessLog } from './process-log.ts';

type DevFlags = Flags & Partial<Omit<EmulatorFlags, 'port'>> & { emulatorPort?: number; demo?: boolean };

const CONTROL_PLANES = 4;

export async function dev(flags: DevFlags): Promise<void> {
  const database = String(flags.database ?? (flags.demo ? ':memory:' : 'slipway-dev.db'));
  const { settings, reloadInto } = await openSettings({
    flags,
    env: process.env,
    fallbacks: { project: ['demo'], location: ['us-central1-a'], ...(flags.demo && DEMO_SETTINGS) },
    // Only the flag can name another database. Given a real one, the sweep would mark every real cluster vanished.
    fixed: { database, gkeEndpoint: undefined, googleEndpoint: undefined, kubernetesToken: undefined },
  });
  const log = await createProcessLog(settings.logLevel);

  const isOnUsualPort = settings.port === SETTING_FLAGS.port.fallback;
  const kubernetes = flags.kubernetes ?? (!flags.demo && findKubernetesPrograms() ? CONTROL_PLANES : 0);
  const kubernetesToken = randomUUID();
  const ports = {
    port: flags.emulatorPort ?? (isOnUsualPort ? 8081 : 0),
    restPort: flags.restPort ?? (isOnUsualPort ? 8082 : 0),
  };
  const createTime = flags.demo ? DEMO_CREATE_TIME : undefined;
  const emulator = await startEmulatorFromFlags({ createTime, ...flags, ...ports, kubernetes, kubernetesToken }, log);
  const emulated = { gkeEndpoint: emulator.grpcUrl, googleEndpoint: emulator.restUrl, kubernetesToken };
  const service = await startService({ ...settings, ...emulated }, { log }).catch(async (error) => {
    await emulator.close();
    throw error;
  });
  const stopReloading = reloadInto(service, emulated);

  const backing =
    kubernetes > 0
      ? `Up to ${kubernetes} at a time get a real Kubernetes control plane.`
      : 'They have no Kubernetes API.';
  log.warn(
    { url: service.url },
    `Slipway is at ${service.url}. Its clusters are EMULATED: nothing is created in Google Cloud. ${backing}`,
  );
  const stopDemo = flags.demo ? await startDemo(service, emulator) : undefined;
  await closeOnSignal(log, async () => {
    stopReloading();
    await stopDemo?.();
    await service.close();
    await emulator.close();
  });
}
