import fc from 'fast-check';
import t from 'tap';
import { importSource } from './source.js';

const { formatDollars, formatElapsed, formatHours, formatPercent, formatSpan } = await importSource('format.ts');
const { durationTicks } = await importSource('plots/scale.ts');

t.test('a time is given in its two largest units', async (t) => {
  const spans = [-5000, 400, 59_600, 245_000, 3_601_000, 90_000_000];
  t.strictSame(spans.map(formatSpan), ['0s', '0s', '1m', '4m 5s', '1h', '1d 1h']);
  t.strictSame([0, 42.4, 999.7, 1540, 12_400].map(formatElapsed), ['0s', '42ms', '1s', '1.5s', '12s']);
});

t.test('only a rate with no failure reads as 100%', async (t) => {
  t.strictSame([0, 0.29, 0.99999, 1].map(formatPercent), ['0%', '29%', '99.9%', '100%']);
});

t.test('a small amount never reads as nothing', async (t) => {
  t.strictSame([0, 0.004, 0.49, 12.34, 1234.5].map(formatHours), ['0 h', '0.004 h', '0.49 h', '12.3 h', '1,235 h']);
  t.strictSame([0, 0.001, 1234.5].map(formatDollars), ['$0.00', 'under $0.01', '$1,234.50']);
});

t.test('an axis starts at zero, holds its longest value, and labels each tick differently', async (t) => {
  const holds = (longestMs, steps) => {
    const ticks = durationTicks(longestMs, steps);
    const labels = new Set(ticks.map(formatElapsed));
    return ticks[0] === 0 && ticks.at(-1) >= longestMs && ticks.length <= steps + 1 && labels.size === ticks.length;
  };
  const longestMs = fc.double({ min: 0, max: 8.5, noNaN: true }).map((power) => 10 ** power - 1);
  t.doesNotThrow(() =>
    fc.assert(fc.property(longestMs, fc.integer({ min: 4, max: 7 }), holds), { seed: 1, numRuns: 500 }),
  );
});
