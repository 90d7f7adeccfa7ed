import { type Static, Type } from 'typebox';
import { Enum, Text } from './fields.ts';

export const Role = Enum(['viewer', 'user', 'admin'], {
  title: 'Role',
  description: "A viewer reads every team's state, a user works in its own team, and an admin does everything.",
});
export type Role = Static<typeof Role>;

export const Caller = Type.Object(
  { name: Text('The name that events show.', 'prow'), team: Text('The team that it acts for.', 'ci'), role: Role },
  { title: 'Caller', description: 'Who is asking.', example: { name: 'prow', team: 'ci', role: 'user' } },
);
export type Caller = Static<typeof Caller>;

export const DEFAULT_TEAM = 'default';

/** The one team that the caller may see, or undefined if it may see all. */
export const visibleTeam = (caller: Caller): string | undefined => (caller.role === 'user' ? caller.team : undefined);

export const canSee = (caller: Caller, { team }: { team?: string | undefined }): boolean =>
  caller.role !== 'user' || team === caller.team;

/** Who is making one request, and how it is known again. */
export interface Requester {
  caller: Caller;
  requestId?: string | undefined;
  idempotencyKey?: string | undefined;
}

/** The team to filter a list on. A user who asks for another team's rows is given a name that no team can have. */
export function teamFilter(caller: Caller, asked: string | undefined): string | undefined {
  const own = visibleTeam(caller);
  return own !== undefined && asked !== undefined && asked !== own ? '(none)' : (own ?? asked);
}
