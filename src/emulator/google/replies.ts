import type { Clock, Random } from '../../runtime/clock.ts';
import type { GoogleSettings } from './settings.ts';

export interface GoogleOptions {
  clock: Clock;
  random: Random;
  settings(): GoogleSettings;
}

export interface Call {
  query: Record<string, string | undefined>;
  body: Record<string, unknown>;
}

export interface Route {
  api: string;
  method: string;
  path: RegExp;
  /** `$1` and so on stand for the path's groups. */
  needs?: string;
  answer(call: Call, ...groups: string[]): object | Promise<object>;
}

/** An error in the form of Google's REST APIs. */
export class Refused extends Error {
  constructor(
    readonly code: number,
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }

  get body() {
    const { code, reason, message } = this;
    return { error: { code, message, errors: [{ domain: 'global', reason, message }] } };
  }
}

export const notFound = (path: string) => new Refused(404, 'notFound', `The resource '${path}' was not found`);

export const computeLink = (project: string, path: string) =>
  `https://www.googleapis.com/compute/v1/projects/${project}/${path}`;
