import { readFile } from 'node:fs/promises';
import type { Api } from './api.ts';
import { withEtag } from './plugins/etags.ts';

const BUILT = new URL('../dashboard/', import.meta.url);

const FILES = [
  { path: '/', name: 'index.html', type: 'text/html' },
  { path: '/dashboard/main.js', name: 'main.js', type: 'text/javascript' },
  { path: '/dashboard/main.css', name: 'main.css', type: 'text/css' },
  { path: '/dashboard/icon.svg', name: 'icon.svg', type: 'image/svg+xml' },
];

/** The files hold no data, so they are open. The page gets all that it shows from the API, with its user's token. */
export function dashboardRoutes(api: Api): void {
  const onSend = withEtag('no-cache');
  for (const { path, name, type } of FILES) {
    let body: string | undefined;
    api.get(path, { config: { access: 'open' }, schema: { hide: true }, onSend }, async (_request, reply) => {
      body ??= await readFile(new URL(name, BUILT), 'utf8');
      return reply.type(`${type}; charset=utf-8`).send(body);
    });
  }
}
