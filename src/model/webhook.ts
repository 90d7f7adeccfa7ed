import { type Static, Type } from 'typebox';
import { EVENT_TYPES } from './event.ts';
import { Closed, Enum, Formed } from './fields.ts';

/** One entry of the settings' `webhooks`. Its URL is as secret as its secret, so no message quotes either. */
export const Webhook = Closed({
  url: Formed(
    'Where to post.',
    'https://example.com/hook',
    /^\s*https?:\/\/\S+\s*$/,
    'a URL that starts with https://',
  ),
  secret: Type.Optional(
    Formed(
      'The key that signs each message.',
      'whsec_…',
      /^\s*(whsec_)?[A-Za-z0-9+/]{2,}={0,2}\s*$/,
      '"whsec_" and then base64, such as what `openssl rand -base64 32` prints',
    ),
  ),
  events: Type.Optional(Type.Array(Enum(EVENT_TYPES, {}), { minItems: 1 })),
  format: Type.Optional(Enum(['standard', 'slack'], {})),
});
export type Webhook = Static<typeof Webhook>;
