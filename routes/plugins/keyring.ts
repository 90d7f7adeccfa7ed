import { createLocalJWKSet, errors, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import type { Logger } from 'pino';
import { DAY, MINUTE, SECOND } from '../../src/model/duration.ts';
import { isSafeToFetch } from '../../src/model/loopback.ts';
import { issuerUrl } from '../../src/model/oidc.ts';
import { Refusal } from '../../src/model/refusal.ts';
import type { OidcRule } from '../../src/model/settings.ts';
import type { Clock } from '../../src/runtime/clock.ts';

const FRESH_MS = 10 * MINUTE;
const USABLE_MS = DAY;
/** Tokens with made-up key ids must not turn into a flood at the key server. */
const SHORTEST_REFETCH_MS = 5 * SECOND;
const FETCH_TIMEOUT_MS = 5 * SECOND;

/**
 * An issuer's signing keys. An unknown key id fetches them again, which follows a rotation. Unlike jose's own remote
 * set, it keeps the last keys through an outage of the key server, which would otherwise fail every CI job.
 */
export function createKeyring({ issuer, jwksUrl }: OidcRule, clock: Clock, log: Logger): JWTVerifyGetKey {
  let known: { keys: JWTVerifyGetKey; fetchedAt: number } | undefined;
  let lastFetch = { startedAt: Number.NEGATIVE_INFINITY, succeeded: Promise.resolve(false) };

  async function fetchKeys(): Promise<boolean> {
    try {
      const discovery = `${issuerUrl(issuer)}/.well-known/openid-configuration`;
      const url = jwksUrl ?? (await fetchJson<{ jwks_uri: string }>(discovery)).jwks_uri;
      known = { keys: createLocalJWKSet(await fetchJson<JSONWebKeySet>(url)), fetchedAt: clock.now() };
      return true;
    } catch (err) {
      log.warn({ err, issuer }, "Cannot fetch an issuer's signing keys");
      return false;
    }
  }

  function refresh(): Promise<boolean> {
    if (clock.now() - lastFetch.startedAt >= SHORTEST_REFETCH_MS)
      lastFetch = { startedAt: clock.now(), succeeded: fetchKeys() };
    return lastFetch.succeeded;
  }

  return async (header, token) => {
    const ageMs = clock.now() - (known?.fetchedAt ?? Number.NEGATIVE_INFINITY);
    if (known && ageMs < USABLE_MS) {
      if (ageMs >= FRESH_MS) void refresh();
      try {
        return await known.keys(header, token);
      } catch (error) {
        if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      }
    }
    if ((await refresh()) && known) return known.keys(header, token);
    const message = `The token can't be checked, since the signing keys of ${issuer} can't be fetched. Try again.`;
    throw new Refusal('UNAVAILABLE', message, { retryAfterMs: SHORTEST_REFETCH_MS });
  };
}

async function fetchJson<Body>(url: string): Promise<Body> {
  if (!isSafeToFetch(url)) throw new Error(`${url} is not an https URL`);
  const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return (await response.json()) as Body;
}
