import { hash, randomBytes } from 'node:crypto';
import { compileCheck } from '../../model/check.ts';
import { StaticToken } from '../../model/settings.ts';
import { usageError } from '../exit.ts';
import { printJson, printLines, say } from '../terminal.ts';

export function token(name: string, { team, role, output }: { team?: string; role: string; output?: string }): void {
  // The prefix lets secret scanners find a leaked one.
  const secret = `slipway_${randomBytes(32).toString('base64url')}`;
  const entry = checked({ name, sha256: hash('sha256', secret), ...(team && { team }), role });
  if (output === 'json') {
    printJson({ token: secret, entry });
    return;
  }
  const fields = Object.entries(entry).map(
    ([key, value], at) => `  ${at ? ' ' : '-'} ${key}: ${JSON.stringify(value)}`,
  );
  say('The token is shown only now. Give it to its holder as SLIPWAY_TOKEN, and add the entry to the --config file.');
  printLines([secret, '', 'tokens:', ...fields]);
}

function checked(entry: object): StaticToken {
  try {
    return compileCheck(StaticToken, 'the entry')(entry);
  } catch (error) {
    throw usageError((error as Error).message);
  }
}
