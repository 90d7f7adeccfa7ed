// Turns what GKE reports into Slipway's failure codes. Its wording drifts, so codes and conditions come first, and
// then the shortest telling phrase.
import { type Failure, type FailureCode, failure, type GkeAnswer } from '../model/failure.ts';
import { type GkeCluster, type GkeError, type GkeOperation, GRPC } from './transport.ts';

const CODE_OF_CONDITION: Record<string, FailureCode> = {
  GCE_STOCKOUT: 'STOCKOUT',
  GCE_QUOTA_EXCEEDED: 'QUOTA_EXCEEDED',
  SERVICE_DISABLED: 'API_DISABLED',
};

const CODE_OF_PHRASE: [RegExp, FailureCode][] = [
  [/STOCKOUT|RESOURCE_POOL_EXHAUSTED|not have enough resources/i, 'STOCKOUT'],
  [/IP[ _]space/i, 'IP_SPACE_EXHAUSTED'],
  [/insufficient (\w+ )?quota|quota\b.{0,80}\bexceeded|QUOTA_EXCEEDED/i, 'QUOTA_EXCEEDED'],
  [/org(anization)?[ _]policy/i, 'PERMISSION_DENIED'],
  [/API has not been used|API is not enabled/i, 'API_DISABLED'],
  [/version\b.{0,80}\b(unsupported|not supported)|no valid versions/i, 'UNSUPPORTED_VERSION'],
  [/brought up|have registered|is not ready|not all instances running/i, 'BRING_UP_FAILED'],
];

const CODE_OF_STATUS: Record<number, FailureCode> = {
  [GRPC.INVALID_ARGUMENT]: 'INVALID_ARGUMENT',
  [GRPC.OUT_OF_RANGE]: 'INVALID_ARGUMENT',
  [GRPC.NOT_FOUND]: 'NOT_FOUND',
  [GRPC.PERMISSION_DENIED]: 'PERMISSION_DENIED',
  [GRPC.RESOURCE_EXHAUSTED]: 'QUOTA_EXCEEDED',
};

const DEFINITE_STATUSES: number[] = [
  GRPC.INVALID_ARGUMENT,
  GRPC.NOT_FOUND,
  GRPC.ALREADY_EXISTS,
  GRPC.PERMISSION_DENIED,
  GRPC.RESOURCE_EXHAUSTED,
  GRPC.FAILED_PRECONDITION,
  GRPC.ABORTED,
  GRPC.OUT_OF_RANGE,
  GRPC.UNIMPLEMENTED,
  GRPC.UNAUTHENTICATED,
];

export const answerOf = ({ code, message }: GkeError): GkeAnswer => ({ code, message });

/** Whether a write that failed like this may have taken effect, or may yet. */
export const isAmbiguous = ({ code }: GkeError): boolean => !DEFINITE_STATUSES.includes(code);

/** Compute's quotas share the code, and are told apart by naming a resource and not a rate. */
export const isRateLimit = ({ code, message }: GkeError): boolean =>
  code === GRPC.RESOURCE_EXHAUSTED && (/per (minute|second)|\brate\b|too many/i.test(message) || !phraseCode(message));

export const isBusy = ({ code, message, details }: GkeError): boolean =>
  code === GRPC.FAILED_PRECONDITION &&
  (details.reason === 'CLUSTER_ALREADY_HAS_OPERATION' ||
    /incompatible operation|operation-\d+|try again/i.test(message));

/** GKE answers a mistyped zone with a denial or a bad request, and never with "not found". */
export const isUnknownLocation = ({ message }: GkeError): boolean => /\blocations?\b.{0,100}\bnot exist/i.test(message);

/** The operation that a busy cluster is running. */
export const blockerOf = ({ message }: GkeError): string | undefined => /\boperation-\d+-[-\w]*\w/.exec(message)?.[0];

/** Whether the same call may succeed if it is only sent again. */
export const isTransient = (error: GkeError): boolean =>
  isAmbiguous(error) ||
  isRateLimit(error) ||
  isBusy(error) ||
  error.code === GRPC.ABORTED ||
  error.code === GRPC.UNAUTHENTICATED;

export const failureOfCall = (error: GkeError): Failure =>
  classify(answerOf(error), [error.details.reason], 'GKE_ERROR');

/** DONE is not success: GKE has no failed status, and tells of failure in either of two fields. */
export function failureOfOperation({ error, statusMessage, clusterConditions }: GkeOperation): Failure | undefined {
  if (!error?.code && !error?.message && !statusMessage) return undefined;
  const message = error?.message || statusMessage || clusterConditions?.[0]?.message || 'GKE gave no reason.';
  const conditions = (clusterConditions ?? []).map(({ code }) => code);
  return classify({ ...(error?.code && { code: error.code }), message }, conditions, 'GKE_ERROR');
}

export type Verdict = { state: 'usable' | 'pending' } | { state: 'broken'; error: Failure };

/** What a create has come to, going by the cluster alone. A status that we don't know is not an end. */
export function verdictOn({ status, statusMessage, conditions }: GkeCluster): Verdict {
  if (status === 'RUNNING' || status === 'RECONCILING') return { state: 'usable' };
  if (status !== 'ERROR' && status !== 'DEGRADED' && status !== 'STOPPING') return { state: 'pending' };
  const message = statusMessage || conditions?.[0]?.message || `The cluster's status is ${status}.`;
  return {
    state: 'broken',
    error: classify(
      { message },
      (conditions ?? []).map(({ code }) => code),
      'BRING_UP_FAILED',
    ),
  };
}

const phraseCode = (message: string) => CODE_OF_PHRASE.find(([phrase]) => phrase.test(message))?.[1];

function classify(answer: GkeAnswer, conditions: unknown[], fallback: FailureCode): Failure {
  const code =
    conditions.map((condition) => CODE_OF_CONDITION[String(condition)]).find(Boolean) ??
    phraseCode(answer.message) ??
    CODE_OF_STATUS[answer.code ?? GRPC.UNKNOWN] ??
    fallback;
  return failure(code, answer.message, answer);
}
