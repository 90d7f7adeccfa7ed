import type { FastifyReply } from 'fastify';
import type { Clock } from '../../src/runtime/clock.ts';
import type { Api } from '../api.ts';

/** After this, a client that is still sending or reading is cut off. */
const DRAIN_MS = 2000;

/** Lets the app close promptly: held replies are answered, and no connection is kept alive. */
export function addShutdown(api: Api, clock: Clock): void {
  const held = new Set<() => void>();
  let isClosing = false;
  let cancelCutOff = () => {};

  api.decorate('whenCutShort', (reply: FastifyReply, callback: () => void) => {
    if (isClosing || reply.raw.destroyed) return callback();
    held.add(callback);
    reply.raw.once('close', () => {
      held.delete(callback);
      callback();
    });
  });

  api.addHook('onSend', (_request, reply, body, done) => {
    if (isClosing) reply.header('connection', 'close');
    done(null, body);
  });
  api.addHook('preClose', async () => {
    isClosing = true;
    for (const release of held) release();
    cancelCutOff = clock.setTimer(() => api.server.closeAllConnections(), DRAIN_MS);
  });
  api.addHook('onClose', async () => cancelCutOff());
}
