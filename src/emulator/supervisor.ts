import type { Backing, BackingCluster } from './backing.ts';
import type { Cloud } from './google/cloud.ts';

export interface SupervisedPlane {
  started: Promise<BackingCluster | undefined>;
  /** Safe to call twice, or while it is starting. Never rejects: `close` reports what would not stop. */
  stop(): Promise<void>;
}

/** Sees to it that whatever a backing starts is stopped exactly once. */
export function createSupervisor(backing: Backing) {
  const live = new Set<SupervisedPlane>();
  const failures: unknown[] = [];

  function start(cloud: Cloud): SupervisedPlane {
    const started = Promise.resolve().then(() => backing.start(cloud));
    let stopped: Promise<void> | undefined;

    async function stop(): Promise<void> {
      // A failed start is the create's error, and leaves nothing to stop.
      const cluster = await started.catch(() => undefined);
      await cluster?.stop().catch((error) => failures.push(error));
      live.delete(plane);
    }

    const plane: SupervisedPlane = { started, stop: () => (stopped ??= stop()) };
    live.add(plane);
    return plane;
  }

  async function close(): Promise<void> {
    await Promise.all([...live].map((plane) => plane.stop()));
    if (failures.length > 0) throw new AggregateError(failures.splice(0), 'A Kubernetes control plane would not stop');
  }

  return { start, close };
}

export type Supervisor = ReturnType<typeof createSupervisor>;
