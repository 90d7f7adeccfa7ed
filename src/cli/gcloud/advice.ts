// What to tell someone whose gcloud line has a flag that Slipway lacks.
import type { Command } from 'commander';
import { spellingHint } from '../../model/spelling.ts';
import { complain } from '../terminal.ts';

type Advise = (flag: string, command: Command) => string | undefined;

export function adviseOnUnknownFlags(command: Command, advise: Advise): Command {
  const { outputError } = command.configureOutput();
  return command.configureOutput({
    outputError(text, write) {
      outputError?.(text, write);
      const [, flag] = /unknown option '([^=']+)/.exec(text) ?? [];
      const advice = flag && advise(flag, command);
      if (advice) complain(advice);
    },
  });
}

export const adviceOnCreateFlag: Advise = (flag, { options }) => {
  const hint = spellingHint(
    flag,
    options.flatMap(({ long }) => long ?? []),
  );
  return `${flag === '--format' ? 'For JSON, use --output json.' : hint}
If it is one of gcloud's, make a request file for -f with gcloud's help:
  slipway import -- gcloud container clusters create … > cluster.yaml`;
};

/** To ignore such a flag could be to delete another job's cluster of the same name. */
export const adviceOnPlaceFlag: Advise = (flag) =>
  ['--project', '--location', '--zone', '-z', '--region'].includes(flag)
    ? "Leave it out: a name means your team's cluster of that name, wherever it is."
    : undefined;
