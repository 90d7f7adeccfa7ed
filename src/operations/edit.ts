import { finishOperation } from '../clusters/outcomes.ts';
import { editCluster } from '../clusters/settle.ts';
import { FAMILY_KINDS, isOpen, type OperationRecord } from '../model/records.ts';
import type { Change } from '../store/change.ts';
import { timeoutOf } from './describe.ts';
import { endOperation, failed, type Origin, type Outcome } from './transitions.ts';
import { timesOutAt } from './waiter.ts';

/** Edits an operation of any kind as it is stored now, unless it has ended. Its deadline comes first. */
export async function editOperation(
  change: Change,
  { id, kind, clusterId = '' }: OperationRecord,
  edit: (operation: OperationRecord, finish: (outcome: Outcome) => void) => unknown,
  origin?: Origin,
): Promise<void> {
  if (FAMILY_KINDS.includes(kind)) {
    await editCluster({ change, origin }, clusterId, (draft) => {
      const operation = draft.operations.find((each) => each.id === id && isOpen(each));
      if (operation) edit(operation, (outcome) => finishOperation(draft, operation, outcome));
    });
    return;
  }
  const operation = await change.operation(id);
  if (!operation || !isOpen(operation)) return;
  if (change.now >= timesOutAt(operation))
    endOperation({ change }, operation, failed(timeoutOf(operation, change.now)));
  else edit(operation, (outcome) => endOperation({ change, origin }, operation, outcome));
}
