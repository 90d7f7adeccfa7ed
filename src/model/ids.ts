import { monotonicFactory } from 'ulid';
import type { Clock, Random } from '../runtime/clock.ts';

export type NewId = (prefix: 'cl' | 'op' | 'at') => string;

/** Ids sort in the order that they were made, which is what lists and page tokens go by. */
export function createIds(clock: Clock, random: Random): NewId {
  const nextUlid = monotonicFactory(random);
  return (prefix) => `${prefix}_${nextUlid(clock.now()).toLowerCase()}`;
}

/** The random end of an id. */
export const suffixOf = (id: string): string => id.slice(-8);
