import type { Logger } from 'pino';

const LONGEST_SHUTDOWN_MS = 4500;

/** Waits for SIGTERM or SIGINT, closes, and exits in time even if something hangs. All state is in the store. */
export async function closeOnSignal(log: Logger, close: () => Promise<unknown>): Promise<never> {
  const signal = await new Promise<string>((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  log.info({ signal }, 'Stopping');
  setTimeout(() => {
    log.warn('Stopping took too long; the next start resumes what was under way');
    process.exit(0);
  }, LONGEST_SHUTDOWN_MS);
  await close();
  // The SDK's calls can't be aborted, and one that hangs would keep the process alive.
  process.exit(0);
}
