// Writes openapi.yaml from the routes' schemas.
import { writeFileSync } from 'node:fs';
import { buildApp } from '#routes/app.js';
import { systemClock } from '#src/runtime/clock.js';
import { createLog } from '#src/server/log.js';
import { resolveSettings } from '#src/server/resolve-settings.js';

const settings = await resolveSettings({ project: ['example'] });
const app = await buildApp({ settings, clock: systemClock, log: createLog('error') });
const { body, statusCode } = await app.inject('/openapi.yaml');
if (statusCode !== 200) throw new Error(body);
writeFileSync('openapi.yaml', body);
await app.close();
