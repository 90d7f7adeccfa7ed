/** Decodes a file or a body as editors and shells save them: UTF-8, or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // The first character of any JSON or YAML that we read is ASCII, so a zero byte beside it means UTF-16.
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  const encoding = isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // UTF-32 decodes without complaint, as text with a NUL between its characters.
    if (!text.includes('\0')) return text;
  } catch {
    // Refused below, in the same words.
  }
  throw new SyntaxError('is not UTF-8 or UTF-16 text. Save it as UTF-8.');
}

/** A caller's text as a message shows it: escaped, and short enough to read. */
export const quote = (text: string): string => JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}…` : text);

/** For a list in a message: the first of them, and then "and 3 more". */
export const firstFew = (items: string[], most: number): string[] =>
  items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
