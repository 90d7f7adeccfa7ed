// What every request shares: who is asking, what they may see, and how a repeat is recognised.

import { editCluster } from '../clusters/settle.ts';
import type { Draft, Origin } from '../clusters/transitions.ts';
import type { Context } from '../dependencies.ts';
import { type Caller, canSee } from '../model/caller.ts';
import { digestOf } from '../model/json.ts';
import type { ClusterRecord, OperationRecord } from '../model/records.ts';
import { quote, Refusal } from '../model/refusal.ts';
import type { Change } from '../store/change.ts';

export interface Asking {
  caller: Caller;
  requestId?: string | undefined;
  idempotencyKey?: string | undefined;
}

export const originOf = ({ caller, requestId }: Asking): Origin => ({ actor: caller.name, requestId });

const noSuchCluster = (reference: string) => new Refusal('NOT_FOUND', `There is no cluster ${quote(reference)}.`);

/** Takes an id, or a name, which means the newest cluster of that name in the caller's own team. */
export async function findCluster({ store }: Context, caller: Caller, reference: string): Promise<ClusterRecord> {
  const cluster = await (reference.startsWith('cl_')
    ? store.cluster(reference)
    : store.newestClusterNamed(caller.team, reference));
  if (!cluster || !canSee(caller, cluster)) throw noSuchCluster(reference);
  return cluster;
}

export async function findOperation({ store }: Context, caller: Caller, id: string): Promise<OperationRecord> {
  const operation = await store.operation(id);
  if (!operation || !canSee(caller, operation)) throw new Refusal('NOT_FOUND', `There is no operation ${quote(id)}.`);
  return operation;
}

export async function editAsked<Result>(
  change: Change,
  asking: Asking,
  id: string,
  edit: (draft: Draft) => Result | Promise<Result>,
) {
  const result = await editCluster(change, id, edit, originOf(asking));
  if (result === undefined) throw noSuchCluster(id);
  return result;
}

/**
 * Starts an operation, unless the idempotency key has started one already. `prepare` checks the request, and gives the
 * change that starts it. The key comes first, so that a repeat gets its operation whatever has become of the name.
 */
export async function startOnce(
  { store }: Context,
  { caller, idempotencyKey: key }: Asking,
  request: unknown[],
  prepare: () => Promise<(change: Change) => OperationRecord | Promise<OperationRecord>>,
): Promise<OperationRecord> {
  if (key === undefined) return store.change(await prepare());

  const { team } = caller;
  const fingerprint = digestOf(request);
  async function earlier() {
    const known = await store.keyedOperation(team, key as string);
    if (!known) return undefined;
    // An admin's key, kept under its own team, can have started another team's operation.
    const isVisible = canSee(caller, known.operation);
    if (isVisible && known.fingerprint === fingerprint) return known.operation;
    throw new Refusal(
      'IDEMPOTENCY_KEY_REUSED',
      `This Idempotency-Key started ${isVisible ? known.operation.id : 'an operation'}, with another request. Use a new key for each request.`,
    );
  }

  const repeated = await earlier();
  if (repeated) return repeated;
  try {
    const start = await prepare();
    return await store.change(async (change) => {
      const raced = await earlier();
      if (raced) return raced;
      const operation = await start(change);
      change.rememberKey({ team, key, fingerprint, operation_id: operation.id });
      return operation;
    });
  } catch (error) {
    // The same request may have won a race, and be the very thing that holds the name.
    const raced = error instanceof Refusal ? await earlier() : undefined;
    if (raced) return raced;
    throw error;
  }
}
