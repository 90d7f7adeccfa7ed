/** Unlike `AbortSignal.timeout`, it aborts with words of the caller's. It keeps no process alive. */
export function timeLimit(limitMs: number, reason: Error): AbortSignal {
  const limit = new AbortController();
  setTimeout(() => limit.abort(reason), limitMs).unref();
  return limit.signal;
}
