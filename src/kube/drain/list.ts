import { pathOf } from '../api/discovery.ts';
import type { KubeClient } from '../client.ts';
import { type KubeType, type LiveObject, type ObjectRef, refOf } from '../objects.ts';

/** With its plural, which spares a cluster that is about to go the round trips of discovery. */
export interface KnownType extends KubeType {
  plural: string;
}

export interface Target extends ObjectRef {
  plural: string;
  uid: string;
  isGoing: boolean;
}

export const targetOf = ({ plural }: KnownType, object: LiveObject): Target => ({
  ...refOf(object),
  plural,
  uid: object.metadata.uid,
  isGoing: object.metadata.deletionTimestamp !== undefined,
});

export const pathTo = (type: KnownType, where: { namespace?: string | undefined; name?: string } = {}): string =>
  pathOf({ ...type, isNamespaced: true }, where);

export async function listAll(client: KubeClient, type: KnownType, signal: AbortSignal): Promise<LiveObject[]> {
  const objects: LiveObject[] = [];
  let next: string | undefined;
  do {
    const request = { path: pathTo(type), query: { limit: '500', continue: next } };
    const page = await client.request<{ items: LiveObject[]; metadata?: { continue?: string } }>(request, signal);
    objects.push(...page.items.map((item) => ({ ...item, apiVersion: type.apiVersion, kind: type.kind })));
    next = page.metadata?.continue;
  } while (next);
  return objects;
}
