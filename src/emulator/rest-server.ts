import Fastify, { type FastifyError, type FastifyInstance, type FastifyRequest } from 'fastify';
import { addControlRoutes } from './control-routes.ts';
import { jsonDetails } from './error-details.ts';
import { addGkeRoutes } from './gke-routes.ts';
import { addGoogleRoutes } from './google/routes.ts';
import type { GkeModel } from './model.ts';
import type { Rpc } from './protos.ts';
import { CODES, type CodeName, messageOf, refusal, type Status, statusOf } from './status.ts';

const HTTP_STATUSES: Record<CodeName, number> = {
  CANCELLED: 499,
  UNKNOWN: 500,
  INVALID_ARGUMENT: 400,
  DEADLINE_EXCEEDED: 504,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  PERMISSION_DENIED: 403,
  RESOURCE_EXHAUSTED: 429,
  FAILED_PRECONDITION: 400,
  ABORTED: 409,
  OUT_OF_RANGE: 400,
  UNIMPLEMENTED: 501,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  DATA_LOSS: 500,
  UNAUTHENTICATED: 401,
};

/** GKE's REST API and the emulator's own controls, with Google's error body for both. */
export function createRestServer(model: GkeModel, rpcs: Rpc[]): FastifyInstance {
  const app = Fastify({ forceCloseConnections: true });

  app.addHook('onRequest', async (request) => refuseWebPages(request));
  // `curl -d` calls its body a form, so the content type says nothing.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, async (_: FastifyRequest, text: string) => parseJson(text));

  app.setNotFoundHandler(async ({ method, url }) => {
    throw refusal('NOT_FOUND', `The emulator has no ${method} ${url}. Its controls are at /emulator/settings.`);
  });
  app.setErrorHandler(async (error: FastifyError, _, reply) => {
    const isCallersFault = (error.statusCode ?? 500) < 500;
    const body = errorBody(isCallersFault ? refusal('INVALID_ARGUMENT', error.message) : statusOf(error));
    return reply.code(body.code).send({ error: body });
  });

  addGkeRoutes(app, rpcs);
  addGoogleRoutes(app, model.google);
  addControlRoutes(app, model);
  return app;
}

/** The emulator has no pages and no sign-in, so a request that a page makes is some other site's. */
function refuseWebPages({ headers }: FastifyRequest): void {
  const site = headers['sec-fetch-site'] ?? 'none';
  if (headers.origin !== undefined || site !== 'none') {
    throw refusal('PERMISSION_DENIED', 'The emulator takes no requests from web pages.');
  }
}

function parseJson(text: string): unknown {
  // Trimming also removes a byte order mark.
  const json = text.trim();
  try {
    return json ? JSON.parse(json) : undefined;
  } catch (error) {
    throw refusal('INVALID_ARGUMENT', `The body is not JSON: ${messageOf(error)}`);
  }
}

function errorBody(status: Status) {
  const name = (Object.keys(CODES) as CodeName[]).find((candidate) => CODES[candidate] === status.code) ?? 'UNKNOWN';
  return { code: HTTP_STATUSES[name], message: status.message, status: name, details: jsonDetails(status) };
}
