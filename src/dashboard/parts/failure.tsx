import type { Failure } from '../data/api.ts';
import { Callout } from './callout.tsx';

interface FailureProps {
  title: string;
  failure: Failure;
  /** Slipway goes on by itself, so there is no request to send again. */
  isRetrying?: boolean;
}

/** An error in full. Nothing here is cut short. */
export function FailureReport({ title, failure, isRetrying }: FailureProps) {
  const { code, message, retryable, advice, gke } = failure;
  const tone = code === 'CANCELLED' ? 'idle' : isRetrying ? 'warn' : 'bad';
  const heading = (
    <>
      {title} <code class="code">{code}</code>
    </>
  );
  return (
    <Callout tone={tone} label={title} heading={heading}>
      {message !== gke?.message && <p class="verbatim">{message}</p>}
      {gke && (
        <blockquote>
          <span class="note">GKE said{gke.code !== undefined && ` (gRPC code ${gke.code})`}</span>
          <p class="verbatim">{gke.message}</p>
        </blockquote>
      )}
      {advice && !(isRetrying && code === 'TIMEOUT') && (
        <p>
          <strong>What to do:</strong> {advice}
        </p>
      )}
      {!isRetrying && (
        <p class="note">
          {retryable ? 'The same request may succeed later.' : 'Sending the same request again is unlikely to help.'}
        </p>
      )}
    </Callout>
  );
}
