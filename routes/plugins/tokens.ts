// Finds who a bearer token stands for.
import { hash } from 'node:crypto';
import { decodeJwt, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import type { Logger } from 'pino';
import { type Caller, DEFAULT_TEAM } from '../../src/model/caller.ts';
import { issuerUrl, meets } from '../../src/model/oidc.ts';
import { quote, Refusal } from '../../src/model/refusal.ts';
import type { OidcRule, Settings } from '../../src/model/settings.ts';
import type { Clock } from '../../src/runtime/clock.ts';
import { createKeyring } from './keyring.ts';

const CLOCK_TOLERANCE_SECONDS = 30;

const unauthenticated = (reason: string) => new Refusal('UNAUTHENTICATED', reason);

const indexTokens = ({ tokens }: Settings) => ({
  tokens,
  byHash: new Map(
    tokens.map(({ name, sha256, team = DEFAULT_TEAM, role = 'user' }) => [sha256.toLowerCase(), { name, team, role }]),
  ),
});

export function createTokenReader(settings: Settings, clock: Clock, log: Logger): (token: string) => Promise<Caller> {
  let indexed = indexTokens(settings);
  const keyrings = new Map<string, JWTVerifyGetKey>();

  async function verify(token: string, rule: OidcRule): Promise<JWTPayload> {
    const source = rule.jwksUrl ?? rule.issuer;
    const keyring = keyrings.get(source) ?? createKeyring(rule, clock, log);
    keyrings.set(source, keyring);
    try {
      const options = { audience: rule.audience, requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE_SECONDS };
      return (await jwtVerify(token, keyring, { ...options, currentDate: new Date(clock.now()) })).payload;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw unauthenticated(
        error instanceof errors.JWTExpired
          ? 'The token has expired.'
          : `The token is not valid: ${(error as Error).message}.`,
      );
    }
  }

  return async (token) => {
    if (indexed.tokens !== settings.tokens) indexed = indexTokens(settings);
    // Only hashes are compared, so the time that a look-up takes tells nothing of a token.
    const known = indexed.byHash.get(hash('sha256', token, 'hex'));
    if (known) return known;

    const rule = ruleFor(token, settings.oidc);
    const { email, sub } = await verify(token, rule);
    const { team = DEFAULT_TEAM, role = 'user' } = rule;
    return { name: String(email ?? sub ?? rule.issuer).slice(0, 200), team, role };
  };
}

/** The first rule that the token's claims meet. They are not yet to be trusted: the signature is checked next. */
function ruleFor(token: string, rules: OidcRule[]): OidcRule {
  let claims: JWTPayload;
  try {
    claims = decodeJwt(token);
  } catch {
    throw unauthenticated('The token is not known.');
  }
  const issuer = typeof claims.iss === 'string' ? claims.iss : '';
  const ofIssuer = rules.filter((rule) => issuerUrl(rule.issuer) === issuerUrl(issuer));
  if (ofIssuer.length === 0) throw unauthenticated(`The token's issuer is not trusted: it is ${quote(issuer)}.`);
  const ofAudience = ofIssuer.filter(({ audience }) => meets(claims.aud, audience));
  if (ofAudience.length === 0) throw unauthenticated('The token was made for another audience.');
  const rule = ofAudience.find((each) => meets(claims, each.claims));
  if (!rule) throw unauthenticated("The token's claims meet no rule of this service.");
  return rule;
}
