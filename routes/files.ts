// The built files that the service hands out. They hold no data, so they are open: the dashboard gets all that it shows
// from the API, with its user's token.
import { readFile } from 'node:fs/promises';
import { Type } from 'typebox';
import { type Api, replying } from './api.ts';
import { withEtag } from './plugins/etags.ts';

const COMMAND_LINE = {
  tags: ['Service'],
  operationId: 'getCommandLine',
  summary: 'Download the command line',
  description: "The client commands of this service's version, as one file that needs only Node.",
  produces: ['text/javascript'],
  response: { 200: replying(Type.String({ example: '#!/usr/bin/env node\n' }), 'The program.') },
};

const FILES = [
  { path: '/cli/slipway.mjs', type: 'text/javascript', schema: COMMAND_LINE },
  { path: '/', built: '/dashboard/index.html', type: 'text/html' },
  { path: '/dashboard/main.js', type: 'text/javascript' },
  { path: '/dashboard/main.css', type: 'text/css' },
  { path: '/dashboard/icon.svg', type: 'image/svg+xml' },
];

export function fileRoutes(api: Api): void {
  const onSend = withEtag('no-cache');
  for (const { path, built = path, type, schema = { hide: true } } of FILES) {
    let body: string | undefined;
    api.get(path, { config: { access: 'open' }, schema, onSend }, async (_request, reply) => {
      body ??= await readFile(new URL(`..${built}`, import.meta.url), 'utf8');
      return reply.type(`${type}; charset=utf-8`).send(body);
    });
  }
}
