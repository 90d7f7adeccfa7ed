import { readFile } from 'node:fs/promises';
import { Type } from 'typebox';
import { type Api, replying } from './api.ts';
import { withEtag } from './plugins/etags.ts';

const BUILT = new URL('../cli/slipway.mjs', import.meta.url);

export function cliRoutes(api: Api): void {
  let program: string | undefined;
  api.get(
    '/cli/slipway.mjs',
    {
      config: { access: 'open' },
      onSend: withEtag('no-cache'),
      schema: {
        tags: ['Service'],
        operationId: 'getCommandLine',
        summary: 'Download the command line',
        description: "The client commands of this service's version, as one file that needs only Node.",
        produces: ['text/javascript'],
        response: { 200: replying(Type.String({ example: '#!/usr/bin/env node\n' }), 'The program.') },
      },
    },
    async (_request, reply) => {
      program ??= await readFile(BUILT, 'utf8');
      reply.type('text/javascript; charset=utf-8');
      return program;
    },
  );
}
