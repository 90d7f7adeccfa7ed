import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import helmet from 'helmet';
import type { Api } from '../api.ts';

const SELF = ["'self'"];
const NONE = ["'none'"];

/** Helmet is run once, since its headers never vary. Fastify's plugin for it sets it up again for each request. */
export function addSecurityHeaders(api: Api): void {
  const setHeaders = helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: SELF,
        imgSrc: [...SELF, 'data:'],
        objectSrc: NONE,
        baseUri: NONE,
        formAction: SELF,
        frameAncestors: NONE,
      },
    },
    // TLS ends in front of the service, and this is for whatever ends it to decide.
    strictTransportSecurity: false,
  });
  const sample = new ServerResponse(new IncomingMessage(new Socket()));
  setHeaders(sample.req, sample, () => {});
  const headers = { ...sample.getHeaders() };
  api.addHook('onRequest', (_request, reply, done) => {
    reply.headers(headers);
    done();
  });
}
