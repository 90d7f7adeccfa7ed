import { setMaxListeners } from 'node:events';
import pTimeout from 'p-timeout';

const LONGEST_MEASURE_MS = 15 * 60_000;

/** Runs one measure, and stops all that it started however it ends: in rows, an error, a timeout or an abort. */
export async function runMeasure(measure, { name, scale, profile, trace, signal }) {
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const closers = [];
  const notes = [];
  let summary;
  const run = {
    name,
    profile,
    trace,
    signal: ending.signal,
    scaled: (amount) => Math.ceil(amount * scale),
    /** A line under the table: the method, or a figure that explains a row. */
    note: (text) => notes.push(text),
    /** For programs to read: it is printed last, as one line of JSON. */
    endWith(figures) {
      summary = figures;
    },
    /** As tap's, so that the tests' helpers take a run in place of a test. */
    teardown: (closer) => (ending.signal.aborted ? closer() : closers.push(closer)),
  };

  try {
    signal.throwIfAborted();
    const rows = await pTimeout(measure(run), { milliseconds: LONGEST_MEASURE_MS, signal });
    return { rows, notes, summary };
  } catch (error) {
    return { rows: [], notes, error };
  } finally {
    ending.abort();
    for (const closer of closers.reverse()) await Promise.resolve().then(closer).catch(console.error);
  }
}
