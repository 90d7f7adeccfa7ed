// Everything that the commands print passes through here. Results go to standard output, and the rest to standard error.

/** What a terminal would obey and not show: controls, line breaks, and the marks that reorder text. */
const HIDDEN = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line that a terminal can only show. */
export const asText = (text: string): string => text.replaceAll(/\r?\n|\t/g, ' ').replaceAll(HIDDEN, escaped);

export const isTerminal = (stream: NodeJS.WriteStream): boolean => stream.isTTY === true && process.env.TERM !== 'dumb';

export function printLines(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${asText(line)}\n`).join(''));
}

/** The escapes are JSON's own, so a reader gets the exact text. */
export const printJson = (value: unknown): void => printLines(JSON.stringify(value, null, 2).split('\n'));

/** A terminal gets a heading and columns, and a pipe gets tabs. Text of any width belongs in the last column. */
export function printTable(heading: string[] | undefined, rows: (string | number | undefined)[][]): void {
  const cells = rows.map((row) => row.map((cell) => asText(String(cell ?? '-'))));
  const lines = process.stdout.isTTY
    ? aligned(heading ? [heading, ...cells] : cells)
    : cells.map((row) => row.join('\t'));
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0));
  return rows.map((row) =>
    row.map((cell, at) => (at < row.length - 1 ? cell.padEnd(widths[at] ?? 0) : cell)).join('  '),
  );
}

const CLEAR_LINE = '\r\x1b[K';
let isStatus = false;

/** Redraws the last line of the terminal. Wrapping is off meanwhile, so that a long one stays one line. */
export function showStatus(text: string): void {
  process.stderr.write(`${CLEAR_LINE}\x1b[?7l${asText(text)}\x1b[?7h`);
  isStatus = true;
}

export function clearStatus(): void {
  if (isStatus) process.stderr.write(CLEAR_LINE);
  isStatus = false;
}

/** The prefix sets the line apart from a command's output, and keeps a CI runner from reading it as an order. */
export function say(text: string): void {
  clearStatus();
  process.stderr.write(`slipway: ${asText(text)}\n`);
}

export function complain(message: string): void {
  for (const line of message.trim().split('\n')) say(line);
}

/** `slipway list | head` is no fault, and a closed log must not stop `slipway run` before its delete. */
export function outliveClosedPipes(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') return;
    say(`The output could not be written: ${message}`);
    process.exitCode = 1;
  });
}
