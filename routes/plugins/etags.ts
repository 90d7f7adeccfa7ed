// Not @fastify/etag, which tags every reply, refusals and writes too, and takes only one exact tag in If-None-Match.
import { hash } from 'node:crypto';
import type { onSendHookHandler } from 'fastify';
import type { Api } from '../api.ts';

export const etagOf = (body: string): string => `"${hash('sha1', body, 'base64url')}"`;

/** Takes an ETag without its quotes too, as shells leave it, and one that a proxy has made weak. */
export const listsEtag = (header: string, etag: string): boolean =>
  header.split(',').some((listed) => ['*', etag.slice(1, -1)].includes(listed.trim().replaceAll(/^W\/|"/g, '')));

/** A hook that gives a reply an ETag if it has none, and makes it a 304 if the caller has that one. */
export const withEtag =
  (cacheControl: string): onSendHookHandler =>
  (request, reply, body, done) => {
    if (reply.statusCode !== 200 || typeof body !== 'string') return done(null, body);
    const etag = String(reply.getHeader('etag') ?? etagOf(body));
    reply.header('etag', etag).header('cache-control', cacheControl);
    const known = request.headers['if-none-match'];
    if (known === undefined || !listsEtag(known, etag)) return done(null, body);
    reply.code(304);
    return done(null, '');
  };

/** Gives an ETag to every read whose schema takes `If-None-Match`. */
export function addEtags(api: Api): void {
  api.addHook('onRoute', (route) => {
    const headers = route.schema?.headers as { properties?: object } | undefined;
    if (!headers?.properties || !('If-None-Match' in headers.properties)) return;
    route.onSend = [withEtag('private, no-cache'), ...[route.onSend ?? []].flat()];
  });
}
