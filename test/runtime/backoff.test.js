import fc from 'fast-check';
import t from 'tap';
import { backoffMs } from '#src/runtime/backoff.js';
import { SEEDED } from '#test/support/random.js';

const backoff = { initialMs: 100, maxMs: 5000 };
const chance = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });

t.test('a delay doubles with each failure, up to the cap', async (t) => {
  const longest = [1, 2, 3, 7, 5000].map((failures) => backoffMs(backoff, failures, () => 0.999_999));
  t.same(longest, [100, 200, 400, 5000, 5000]);
});

t.test('a delay is never under half the first, over the cap, or shorter than the one before', async (t) => {
  const property = fc.property(fc.integer({ min: 1, max: 5000 }), chance, (failures, roll) => {
    const [delay, next] = [failures, failures + 1].map((count) => backoffMs(backoff, count, () => roll));
    return delay >= 50 && delay <= next && next <= 5000;
  });
  t.doesNotThrow(() => fc.assert(property, SEEDED));
});
