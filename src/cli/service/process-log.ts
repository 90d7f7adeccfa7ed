import type { Logger } from 'pino';
import type { Settings } from '../../model/settings.ts';
import { createLog } from '../../server/log.ts';
import { createLogOutput } from '../../server/log-output.ts';
import { asText } from '../terminal.ts';

/** Short lines on a terminal, and JSON anywhere else. */
export async function createProcessLog(level: Settings['logLevel']): Promise<Logger> {
  const { fd, isTTY, _handle } = process.stdout as typeof process.stdout & {
    _handle?: { setBlocking?(to: boolean): void };
  };
  // Node makes a terminal block, so Ctrl-S or a dead SSH link would stop the service. It has no public switch for that.
  _handle?.setBlocking?.(false);
  const format = isTTY ? await shortLines() : (line: string) => line;
  const output = createLogOutput(fd, (dropped) =>
    log.warn({ dropped }, `${dropped} log lines were dropped, since standard output could not take them`),
  );
  const log = createLog(level, { write: (line) => output.write(format(line)) });
  process.once('exit', output.drain);
  return log;
}

async function shortLines(): Promise<(line: string) => string> {
  const { prettyFactory } = await import('pino-pretty');
  return prettyFactory({
    messageKey: 'message',
    levelKey: 'severity',
    hideObject: true,
    messageFormat: ({ message, err }) =>
      asText([message, (err as Error | undefined)?.message].filter(Boolean).join(': ')),
    customPrettifiers: { level: (severity) => String(severity) },
  });
}
