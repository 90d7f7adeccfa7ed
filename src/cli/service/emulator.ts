import type { Logger } from 'pino';
import { type Emulator, startEmulator } from '../../emulator/emulator.ts';
import { createControlPlanes, findKubernetesPrograms } from '../../emulator/kubernetes/control-planes.ts';
import type { SettingsPatch } from '../../emulator/settings.ts';
import { readDuration } from '../../model/duration.ts';
import { readYamlFile } from '../../model/yaml-file.ts';
import { closeOnSignal } from './close-on-signal.ts';
import { createProcessLog } from './process-log.ts';

export interface EmulatorFlags {
  port: number;
  restPort: number;
  kubernetes: number;
  kubernetesToken?: string;
  createTime?: string;
  deleteTime?: string;
  emulatorSettings?: string;
}

export async function emulator(flags: EmulatorFlags): Promise<void> {
  const log = await createProcessLog('info');
  const running = await startEmulatorFromFlags(flags, log);
  await closeOnSignal(log, running.close);
}

export async function startEmulatorFromFlags(flags: EmulatorFlags, log: Logger): Promise<Emulator> {
  const { port, restPort, createTime, deleteTime, emulatorSettings } = flags;
  const settings = {
    ...(emulatorSettings && ((await readYamlFile(emulatorSettings)) as SettingsPatch)),
    ...(createTime && { createMs: readDuration('--create-time', createTime, { minMs: 0 }) }),
    ...(deleteTime && { deleteMs: readDuration('--delete-time', deleteTime, { minMs: 0 }) }),
  };
  const running = await startEmulator({ port, restPort, settings, backing: backingOf(flags, log) });
  const { grpcUrl, restUrl } = running;
  log.info({ grpcUrl, restUrl }, `The GKE emulator serves gRPC on ${grpcUrl}, and REST and its controls on ${restUrl}`);
  return running;
}

function backingOf({ kubernetes: max, kubernetesToken: token }: EmulatorFlags, log: Logger) {
  if (max === 0) return undefined;
  const programs = findKubernetesPrograms();
  if (!programs) {
    throw new Error(
      "--kubernetes needs etcd and the Kubernetes servers. Run `npm run programs kubernetes`, or put conda-forge's kubernetes-server and etcd on PATH.",
    );
  }
  if (!token)
    throw new Error('--kubernetes needs --kubernetes-token. Choose one, and give the same to `slipway serve`.');
  return createControlPlanes({ programs, max, token, log });
}
