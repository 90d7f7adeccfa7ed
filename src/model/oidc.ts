// How an identity token's claims are compared with a rule's.
import { isObject } from './json.ts';
import { invalid } from './refusal.ts';

/** Owners and issuers differ over a last slash, and Google's tokens name it both with and without a scheme. */
export const issuerUrl = (issuer: string): string =>
  issuer.replace(/\/$/, '').replace(/^accounts\.google\.com$/, 'https://$&');

const isScalar = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);

/** A dot leads into a nested claim, but may also be part of a name, as in `kubernetes.io.namespace`. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isObject(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  return Object.keys(claims)
    .filter((name) => path.startsWith(`${name}.`))
    .map((name) => claimAt(claims[name], path.slice(name.length + 1)))
    .find((held) => held !== undefined);
}

/** Whether what a token holds is what is wanted, or is a list with that in it. A map must be met in every entry. */
export function meets(held: unknown, wanted: unknown): boolean {
  const isMet = (one: unknown) =>
    isObject(wanted)
      ? Object.entries(wanted).every(([path, value]) => meets(claimAt(one, path), value))
      : isScalar(one) && String(one) === String(wanted);
  return [held].flat().some(isMet);
}

/** Each value with its path. An empty map counts as a value, since it asks for nothing. */
const leavesOf = (claims: unknown, path: string): [string, unknown][] =>
  isObject(claims) && Object.keys(claims).length > 0
    ? Object.entries(claims).flatMap(([name, value]) => leavesOf(value, `${path}.${name}`))
    : [[path, claims]];

/** Refuses a rule that would match other tokens than its writer meant. */
export function checkClaims(field: string, claims: unknown): void {
  for (const [path, value] of leavesOf(claims, field)) {
    if (typeof value === 'number' && !Number.isSafeInteger(value))
      throw invalid(path, "must be in quotes. As a number it can be rounded, and match someone else's.");
    if (!isScalar(value) || value === '') {
      throw invalid(
        field,
        'must give one value for each of one or more claims. Anyone can get a token from a public issuer, for any audience.',
      );
    }
  }
}
