import type { ObjectStatus } from '../model/workloads.ts';

export type KubeFailureCode =
  | 'APPLY_FAILED'
  | 'CONFLICT'
  | 'WORKLOAD_FAILED'
  | 'CLUSTER_UNREACHABLE'
  | 'NOT_FOUND'
  | 'PERMISSION_DENIED'
  | 'INVALID_ARGUMENT';

/** Trying again won't help. The message is safe to show and to log. */
export class KubeFailure extends Error {
  override readonly name = 'KubeFailure';
  readonly code: KubeFailureCode;
  readonly objects?: ObjectStatus[];

  constructor(code: KubeFailureCode, message: string, objects?: ObjectStatus[]) {
    super(message);
    this.code = code;
    if (objects) this.objects = objects;
  }
}

/** Trying again may help. The message is safe to show and to log. */
export class TransientError extends Error {
  override readonly name = 'TransientError';
  /** Every other request would fail as well. */
  readonly isOutage: boolean;
  /** The server may have carried the request out. */
  readonly mayHaveLanded: boolean;

  constructor(message: string, { isOutage = false, mayHaveLanded = false } = {}) {
    super(message);
    this.isOutage = isOutage;
    this.mayHaveLanded = mayHaveLanded;
  }
}
