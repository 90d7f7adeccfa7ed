import type { Backing, BackingCluster } from './backing.ts';
import type { Cloud } from './google/cloud.ts';

export interface ControlPlane {
  started: Promise<BackingCluster | undefined>;
  /** Safe to call twice, or while it is starting. Never rejects: `close` reports what would not stop. */
  stop(): Promise<void>;
}

/** Sees to it that whatever a backing starts is stopped exactly once. */
export function createControlPlanes(backing: Backing) {
  const live = new Set<ControlPlane>();
  const failures: unknown[] = [];

  function start(cloud: Cloud): ControlPlane {
    const started = Promise.resolve().then(() => backing.start(cloud));
    let stopped: Promise<void> | undefined;

    async function stop(): Promise<void> {
      // A failed start is the create's error, and leaves nothing to stop.
      const cluster = await started.catch(() => undefined);
      await cluster?.stop().catch((error) => failures.push(error));
      live.delete(plane);
    }

    const plane: ControlPlane = { started, stop: () => (stopped ??= stop()) };
    live.add(plane);
    return plane;
  }

  async function close(): Promise<void> {
    await Promise.all([...live].map((plane) => plane.stop()));
    if (failures.length > 0) throw new AggregateError(failures.splice(0), 'A Kubernetes control plane would not stop');
  }

  return { start, close };
}

export type ControlPlanes = ReturnType<typeof createControlPlanes>;
