import type { FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import type { Api } from '../api.ts';
import { isRead } from './access.ts';

export function addRequestLog(api: Api): void {
  api.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id);
    // Fastify's onResponse hook misses a client that reads its refusal and hangs up in the middle of its upload.
    reply.raw.once('close', () => reply.raw.headersSent && logReply(reply));
    done();
  });
}

/** One line for each request, as Cloud Logging reads it. Never its query, headers or body, which can hold secrets. */
function logReply({ request: { id, log, method, url, caller }, statusCode, elapsedTime }: FastifyReply) {
  const level = statusCode < 400 && isRead(method) ? 'debug' : 'info';
  if (!(log as Logger).isLevelEnabled(level)) return;
  const requestUrl = url.split('?', 1)[0];
  const httpRequest = {
    requestMethod: method,
    requestUrl,
    status: statusCode,
    latency: `${(elapsedTime / 1000).toFixed(3)}s`,
  };
  log[level]({ requestId: id, httpRequest, caller: caller?.name }, `${method} ${requestUrl} ${statusCode}`);
}
