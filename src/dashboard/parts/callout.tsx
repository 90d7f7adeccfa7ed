import type { ComponentChildren } from 'preact';
import { Icon, type Tone } from './icon.tsx';

interface CalloutProps {
  tone: Tone;
  /** Names the region, and is the heading unless there is another. */
  label: string;
  heading?: ComponentChildren;
  children?: ComponentChildren;
}

export const Callout = ({ tone, label, heading = label, children }: CalloutProps) => (
  <section class={`callout ${tone}`} aria-label={label}>
    <Icon name={tone} />
    <div>
      <h2>{heading}</h2>
      {children}
    </div>
  </section>
);
