import { Document, visit } from 'yaml';
import { usageError } from '../exit.ts';
import { recordGcloud } from '../gcloud/record.ts';
import { tidy } from '../gcloud/tidy.ts';
import { asText, printJson, printLines, say } from '../terminal.ts';

export async function importCommand(words: string[], { output }: { output?: string }): Promise<void> {
  const command = words.slice(words.indexOf('container')).slice(0, 3).join(' ');
  if (words[0] === 'container' || !/^container clusters create(-auto)?$/.test(command)) {
    throw usageError('Give the whole command, unquoted: slipway import -- gcloud container clusters create NAME …');
  }
  const { request, notes } = tidy(await recordGcloud(words));
  for (const note of notes) say(note);
  if (output === 'json') return printJson(request);
  printLines([...notes.map((note) => `# ${note}`), ...yamlOf(request).trimEnd().split('\n')]);
}

/** Text that a terminal would obey is printed as escapes, which YAML reads back only in double quotes. */
function yamlOf(request: object): string {
  const document = new Document(request, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'string' && asText(scalar.value) !== scalar.value) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
