import { stringify } from 'yaml';
import { usageError } from '../exit.ts';
import { printJson, printLines, say } from '../terminal.ts';
import { recordGcloud } from './record.ts';
import { tidy } from './tidy.ts';

export async function importCommand(words: string[], { output }: { output?: string }): Promise<void> {
  if (!/^\S.* container clusters create(-auto)? /s.test(`${words.join(' ')} `) || /\s/.test(words[1] ?? ' ')) {
    throw usageError('Give the whole command, unquoted: slipway import -- gcloud container clusters create NAME …');
  }
  const { request, notes } = tidy(await recordGcloud(words));
  for (const note of notes) say(note);
  if (output === 'json') return printJson(request);
  const yaml = stringify(request, {
    lineWidth: 0,
    blockQuote: false,
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
  });
  printLines([...notes.map((note) => `# ${note}`), ...yaml.trimEnd().split('\n')]);
}
