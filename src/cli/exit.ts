import { constants } from 'node:os';
import { ArgumentError, OperationError, RefusedError, UnreachableError } from '../client/errors.ts';
import { complain } from './terminal.ts';

export const EXIT = { failed: 1, usage: 2, timedOut: 3, unavailable: 4 };

/** Ends the command with this message and exit code. */
export class Exit extends Error {
  constructor(
    readonly exitCode: number,
    message: string,
  ) {
    super(message);
  }
}

export const usageError = (message: string): Exit => new Exit(EXIT.usage, message);

export const exitCodeOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

const EXIT_OF_REFUSAL: Record<string, number> = {
  INVALID_ARGUMENT: EXIT.usage,
  TOO_LARGE: EXIT.usage,
  IDEMPOTENCY_KEY_REUSED: EXIT.usage,
  RATE_LIMITED: EXIT.unavailable,
  UNAVAILABLE: EXIT.unavailable,
};

function exitCodeOf(error: unknown): number {
  if (error instanceof Exit) return error.exitCode;
  if (error instanceof ArgumentError) return EXIT.usage;
  if (error instanceof UnreachableError) return EXIT.unavailable;
  if (error instanceof RefusedError) return EXIT_OF_REFUSAL[error.problem.code] ?? EXIT.failed;
  return error instanceof OperationError && error.operation.state === 'TIMED_OUT' ? EXIT.timedOut : EXIT.failed;
}

function adviceOn(error: unknown): string {
  if (error instanceof OperationError && error.operation.error?.advice) return `\n${error.operation.error.advice}`;
  if (error instanceof UnreachableError) return ' Check --server or SLIPWAY_SERVER, and that the service is running.';
  const isUnknownCaller = error instanceof RefusedError && error.problem.code === 'UNAUTHENTICATED';
  return isUnknownCaller ? ' Check SLIPWAY_TOKEN, SLIPWAY_TOKEN_FILE or SLIPWAY_OIDC_AUDIENCE.' : '';
}

/** Says what went wrong, and gives the exit code for it. */
export function explain(error: unknown): number {
  complain((error as Error).message + adviceOn(error));
  return exitCodeOf(error);
}

const EXIT_OF_WRAPPER = { [EXIT.timedOut]: 124, [EXIT.failed]: 125, [EXIT.unavailable]: 125 };

/** For `run` and `shell`. Their own failures get the codes that `timeout` and `env` use, which commands seldom give. */
export function explainAsWrapper(error: unknown): number {
  const exitCode = explain(error);
  return EXIT_OF_WRAPPER[exitCode] ?? exitCode;
}
