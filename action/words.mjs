const PIECE = /'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|\\(?<escaped>.)|[^\s'"\\]+|(?<gap>\s+)|(?<stray>.)/gs;

/** Splits text as a shell would, with quotes and backslashes, but expands nothing. A line break is a space. */
export function splitWords(text) {
  const words = [undefined];
  for (const { 0: piece, groups } of text.replace(/\\(?:\r?\n|$)/g, '').matchAll(PIECE)) {
    const { single, double, escaped, gap, stray } = groups;
    if (stray) throw new Error(`args has a ${stray} that is never closed.`);
    if (gap) words.push(undefined);
    else words.push((words.pop() ?? '') + (single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? piece));
  }
  return words.filter((word) => word !== undefined);
}
