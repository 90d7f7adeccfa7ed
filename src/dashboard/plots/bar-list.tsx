import { Empty } from '../parts/panel.tsx';
import { asPercent } from './scale.ts';

interface Bar {
  label: string;
  detail?: string;
  value: number;
}

interface BarListProps {
  /** Largest first. */
  bars: Bar[];
  look: 'failures' | 'usage';
  format(value: number): string;
  empty: string;
}

export function BarList({ bars, look, format, empty }: BarListProps) {
  if (bars.length === 0) return <Empty>{empty}</Empty>;
  const largest = Math.max(...bars.map(({ value }) => value)) || 1;
  return (
    <ol class={`bar-list ${look}`}>
      {bars.map(({ label, detail, value }) => (
        <li key={`${label} ${detail}`}>
          <span class="verbatim">
            {label} <span class="note">{detail}</span>
          </span>
          <span>{format(value)}</span>
          <span class="bar" style={{ width: asPercent(value / largest) }} />
        </li>
      ))}
    </ol>
  );
}
