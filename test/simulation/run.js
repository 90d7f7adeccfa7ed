// Usage: npm run simulate -- [--seeds COUNT] [--from SEED] [--check NAME] [--trace]
import { parseArgs } from 'node:util';
import { simulate } from './simulate.js';

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '1000' },
    from: { type: 'string', default: '1' },
    check: { type: 'string' },
    trace: { type: 'boolean' },
  },
});
const [from, seeds] = [Number(values.from), Number(values.seeds)];
if (!Number.isInteger(from) || !Number.isInteger(seeds) || seeds < 1)
  throw new Error('--seeds and --from take whole numbers.');

const trace = ({ at, type, clusterId = '', message }) =>
  console.log(new Date(at).toISOString().slice(11, 23), clusterId.slice(-6), type, message);
const totals = new Map();

for (let seed = from; seed < from + seeds; seed++) {
  const { violations, seen } = await simulate(seed, { onEvent: values.trace ? trace : undefined });
  if (values.check ? violations.has(values.check) : violations.size > 0) {
    console.log(`Seed ${seed} fails:`);
    for (const [check, detail] of violations) console.log(`  ${check}: ${detail}`);
    console.log(`See it again with: npm run simulate -- --from ${seed} --seeds 1 --trace`);
    process.exit(1);
  }
  for (const [what, count] of seen) totals.set(what, (totals.get(what) ?? 0) + count);
}
console.log(`${seeds} seeds from ${from}: no violation${values.check ? ` of "${values.check}"` : ''}`);
console.table(Object.fromEntries([...totals].sort()));
