import type { FastifyReply } from 'fastify';
import type { Clock } from '../../src/runtime/clock.ts';
import type { Api } from '../api.ts';

/** After this, a client that is still sending or reading is cut off. */
const DRAIN_MS = 2000;

/** Lets the app close promptly: held replies are answered, and no connection is kept alive. A revocation answers them too. */
export function addShutdown(api: Api, clock: Clock): void {
  const held = new Map<() => void, FastifyReply>();
  let isClosing = false;
  let cancelCutOff = () => {};

  async function releaseIfRevoked({ request }: FastifyReply, release: () => void) {
    if (!(await api.isStillSignedIn(request))) release();
  }

  api.decorate('cutShortRevoked', () => held.forEach(releaseIfRevoked));
  api.decorate('whenCutShort', (reply: FastifyReply, callback: () => void) => {
    if (isClosing || reply.raw.destroyed) return callback();
    held.set(callback, reply);
    // A reload may have come between its sign-in and now.
    void releaseIfRevoked(reply, callback);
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
    for (const release of held.keys()) release();
    cancelCutOff = clock.setTimer(() => api.server.closeAllConnections(), DRAIN_MS);
  });
  api.addHook('onClose', async () => cancelCutOff());
}
