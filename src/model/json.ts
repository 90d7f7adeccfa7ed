import { createHash } from 'node:crypto';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (json: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => (isObject(value) ? value[key] : undefined), json);

/** Maps merge; lists and everything else in `over` replace; what `over` leaves unset stays. */
export function mergeDeep<T extends object>(base: T, over: object): T {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const under = merged.get(key);
    if (value == null) continue;
    merged.set(key, isObject(under) && isObject(value) ? mergeDeep(under, value) : value);
  }
  return Object.fromEntries(merged) as T;
}

/** A hash that ignores the order of keys. */
export function digestOf(value: unknown): string {
  const sortKeys = (_key: string, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  return createHash('sha256').update(JSON.stringify(value, sortKeys)).digest('base64url');
}
