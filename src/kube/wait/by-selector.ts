import type { WaitTarget } from '../../model/workloads.ts';
import { followObjects } from '../api/follow.ts';
import { DEFAULT_NAMESPACE, type LiveObject, refTo } from '../objects.ts';
import { hasFinished } from '../readiness/rules.ts';
import { type Check, createCheck } from './check.ts';
import type { WaitContext } from './context.ts';
import type { Related } from './related.ts';

/** Follows whatever matches a label selector. There must be enough matches, and every one must be ready. */
export function followSelected(context: WaitContext, related: Related, target: WaitTarget): void {
  const { apiVersion, kind, selector, minCount = 1, condition } = target;
  const namespace = target.namespace || DEFAULT_NAMESPACE;
  const name = selector || '*';
  const matches = new Map<string, { check: Check; isDone: boolean }>();
  const countSlot = context.board.addSlot();
  let ref = refTo(target, namespace, name);
  countSlot({ ...ref, state: 'PENDING', message: 'Not yet read from the cluster' });

  function showCount(): void {
    const message = `The selector matches ${matches.size} of the ${minCount} needed`;
    countSlot(matches.size < minCount ? { ...ref, state: 'PENDING', message } : undefined);
  }

  function remove(name: string): void {
    const match = matches.get(name);
    if (match?.isDone) return;
    match?.check.drop();
    matches.delete(name);
  }

  function update(object: LiveObject, isDeleted = false): void {
    const { name, deletionTimestamp } = object.metadata;
    // A Job that its TTL removes still counts.
    const isDone = hasFinished(object);
    if ((isDeleted || deletionTimestamp) && !isDone) {
      remove(name);
    } else {
      const check = matches.get(name)?.check ?? createCheck(context, related, condition);
      matches.set(name, { check, isDone });
      check.judge(object);
    }
    showCount();
  }

  function onList(objects: LiveObject[], { isNamespaced }: { isNamespaced: boolean }): void {
    if (!isNamespaced) ref = refTo(target, undefined, name);
    const listed = new Set(objects.map(({ metadata }) => metadata.name));
    for (const name of matches.keys()) if (!listed.has(name)) remove(name);
    for (const object of objects) update(object);
    showCount();
  }

  const follower = { onList, onChange: update, onDelete: (object: LiveObject) => update(object, true) };
  const selection = { apiVersion, kind, namespace, labelSelector: selector };
  context.run(followObjects(context.client, selection, follower, context));
}
