// The Action's side of the GitHub runner's protocol.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';

export const input = (name) => process.env[`INPUT_${name.toUpperCase()}`]?.trim() ?? '';
export const savedState = (name) => process.env[`STATE_${name}`];

/** A workflow command, such as `error` or `add-mask`. */
export const command = (name, text) => console.log(`::${name}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);

/** Until the function that this gives is called, the runner takes no line of output for a command. */
export function pauseCommands() {
  const token = randomUUID();
  command('stop-commands', token);
  return () => command(token, '');
}

const append = (file, text) => appendFileSync(process.env[file], `${text}\n`);

const setterOf = (file) => (values) => {
  for (const [name, value] of Object.entries(values)) {
    const end = randomUUID();
    if (value !== undefined) append(file, `${name}<<${end}\n${value}\n${end}`);
  }
};

export const setOutputs = setterOf('GITHUB_OUTPUT');
export const setVariables = setterOf('GITHUB_ENV');
export const saveState = setterOf('GITHUB_STATE');
export const addToPath = (folder) => append('GITHUB_PATH', folder);

/** In an HTML block with no blank line, nothing is read as Markdown. */
export function summarize(markdown, facts) {
  const asText = (text) => text.replace(/[&<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const rows = Object.entries(facts)
    .filter(([, value]) => value)
    .map(([name, value]) => `<tr><th align="left">${name}</th><td>${asText(value)}</td></tr>`);
  append('GITHUB_STEP_SUMMARY', `${markdown}\n\n<table>${rows.join('')}</table>\n`);
}
