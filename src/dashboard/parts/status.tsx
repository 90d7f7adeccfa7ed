import type { ComponentChildren } from 'preact';
import { inWords } from '../format.ts';
import { Icon, type Tone } from './icon.tsx';

const TONE_OF_STATE: Record<string, Tone> = {
  QUEUED: 'waiting',
  PENDING: 'waiting',
  RUNNING: 'busy',
  PROVISIONING: 'busy',
  DELETING: 'waiting',
  SUCCEEDED: 'good',
  READY: 'good',
  FOUND: 'warn',
  FAILED: 'bad',
  TIMED_OUT: 'bad',
};

export const Status = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <span class="status">
    <Icon name={tone} />
    <span>{children}</span>
  </span>
);

/** The state of a cluster, an operation or an object. */
export const State = ({ of }: { of: string }) => <Status tone={TONE_OF_STATE[of] ?? 'idle'}>{inWords(of)}</Status>;

export const Meter = ({ share, label }: { share: number; label: string }) => (
  <progress value={Math.min(1, share)} aria-label={label} />
);
