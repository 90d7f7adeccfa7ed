import { Type } from 'typebox';
import { invalid } from './refusal.ts';
import { parseDurationWithin } from './time.ts';

export { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from './time.ts';

export const Duration = (description: string, example: string) => Type.String({ description, example });

/** Parses the duration in a named field, and refuses one that is malformed or out of range. */
export function readDuration(field: string, text: string, range?: { minMs?: number; maxMs?: number }): number {
  try {
    return parseDurationWithin(text, range);
  } catch (error) {
    throw invalid(field, (error as RangeError).message);
  }
}
