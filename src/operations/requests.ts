import { finishOperation } from '../clusters/outcomes.ts';
import { allowedProject, readTimeout } from '../clusters/plan.ts';
import { acceptOperation, endOperation } from '../clusters/transitions.ts';
import type { Context } from '../dependencies.ts';
import type { Caller } from '../model/caller.ts';
import { failure } from '../model/failure.ts';
import type { TrackRequest } from '../model/operation.ts';
import { isOpen, type OperationRecord } from '../model/records.ts';
import { invalid, quote, Refusal } from '../model/refusal.ts';
import { byDeadline } from '../runtime/deadline.ts';
import { type Asking, editAsked, findOperation, originOf, startOnce } from './idempotency.ts';

/** A link names its project by number, so only its location can be checked. */
function bareNameOf({ gkeOperation, location }: TrackRequest): string {
  const linked = /\/(?:zones|locations)\/([^/]+)\/operations\//.exec(gkeOperation)?.[1] ?? location;
  if (linked !== location) throw invalid('location', `must be that of the operation's link, ${quote(linked)}.`);
  return gkeOperation.slice(gkeOperation.lastIndexOf('/') + 1);
}

export function trackOperation(context: Context, asking: Asking, request: TrackRequest): Promise<OperationRecord> {
  const { team } = asking.caller;
  return startOnce(context, asking, ['track', request], async () => {
    const project = allowedProject(context.settings, request.project, team);
    const timeoutMs = readTimeout(request.timeout ?? '20m');
    const gkeOperation = bareNameOf(request);
    const tracked = { location: request.location, gkeOperation };
    return (change) => {
      const fields = { id: context.newId('op'), project, team, tracked, message: `Waiting for GKE: ${gkeOperation}` };
      const track = acceptOperation(change, { ...fields, kind: 'TRACK' }, timeoutMs, originOf(asking));
      change.addTrack(track);
      return track;
    };
  });
}

export async function cancelOperation(context: Context, asking: Asking, id: string): Promise<OperationRecord> {
  const operation = await findOperation(context, asking.caller, id);
  if (!isOpen(operation)) return operation;
  if (operation.kind === 'DELETE_CLUSTER')
    throw new Refusal('CONFLICT', "A delete can't be cancelled: GKE has no way to stop one.");

  const cancelled = failure('CANCELLED', `Cancelled by ${asking.caller.name}.`);
  await context.store.change(async (change) => {
    if (operation.clusterId === undefined) {
      const track = await change.track(id);
      if (track && isOpen(track)) endOperation({ change, origin: originOf(asking) }, track, cancelled);
      return;
    }
    await editAsked(change, asking, operation.clusterId, (draft) => {
      const stored = draft.operations.find((each) => each.id === id && isOpen(each));
      if (stored) finishOperation(draft, stored, cancelled);
      return draft;
    });
  });
  return findOperation(context, asking.caller, id);
}

/** Gives the operation once it has ended, or as it stands when the wait is over or `cutShort` resolves. */
export async function awaitOperation(
  context: Context,
  caller: Caller,
  id: string,
  { waitMs, cutShort }: { waitMs: number; cutShort: Promise<void> },
): Promise<OperationRecord> {
  const { store, clock } = context;
  let unsubscribe = () => {};
  // Listen before reading, or an end between the two would be missed.
  const ended = new Promise<void>((resolve) => {
    unsubscribe = store.feed.onEnd(id, resolve);
  });
  try {
    const operation = await findOperation(context, caller, id);
    if (!isOpen(operation)) return operation;
    await byDeadline(Promise.race([ended, cutShort]), { clock, deadline: clock.now() + waitMs });
    return await findOperation(context, caller, id);
  } finally {
    unsubscribe();
  }
}
