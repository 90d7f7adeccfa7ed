// Decides which waiting create gets an attempt next, and tells the others what they wait for.

import { type Cooldown, nextLocation } from '../attempts/fallback.ts';
import { isContender, openOperation } from '../clusters/transitions.ts';
import { maxNodesIn } from '../gke/shape.ts';
import { SECOND } from '../model/duration.ts';
import type { ClusterFamily, ClusterRecord } from '../model/records.ts';
import type { Next } from '../runtime/steps.ts';
import type { Term } from '../server/term.ts';
import type { Usage } from '../store/reads.ts';
import { claimAttempt, isClaimable, RoomTaken, startAttempt, UNCLAIMABLE } from './admission.ts';
import { evictFor } from './eviction.ts';
import { PROJECT_ROOM, projectLimitInTheWay, teamLimitInTheWay, withOneMore } from './limits.ts';

interface Waiter {
  family: ClusterFamily;
  heldBy: string | undefined;
  toldAt: number;
}

interface Round {
  usage: Usage[];
  cooldowns: Cooldown[];
  members: ClusterRecord[];
  /** Nobody overtakes within a team, or a large create could wait forever behind small ones. */
  heldTeams: Map<string | undefined, string>;
}

/** Two limits can take turns to bind, and each change of reason would otherwise be a write for every waiter. */
const RETELL_AFTER_MS = 10 * SECOND;
/** Telling can wait for the next round, where a start can't. */
const MOST_TOLD_IN_A_ROUND = 50;

export function createQueue(term: Term) {
  const { project, settings, store, clock } = term;
  const waiters = new Map<string, Waiter>();
  const lastServed = new Map<string | undefined, number>();
  let served = 0;

  /** Creates under way first, then the teams in turn, each oldest first, and refills of warm pools last. */
  function inOrder(): Waiter[] {
    const placesTaken = new Map<string | undefined, number>();
    return [...waiters.values()]
      .sort((a, b) => (a.family.cluster.id < b.family.cluster.id ? -1 : 1))
      .map((waiter) => {
        const { cluster, attempts } = waiter.family;
        const place = placesTaken.get(cluster.team) ?? 0;
        placesTaken.set(cluster.team, place + 1);
        const tier = cluster.team === undefined ? 2 : Number(attempts.length === 0);
        return { waiter, tier, place, turn: lastServed.get(cluster.team) ?? 0 };
      })
      .sort((a, b) => a.tier - b.tier || a.place - b.place || a.turn - b.turn)
      .map(({ waiter }) => waiter);
  }

  /** Gives the limit that holds the waiter back, or undefined once it is out of the queue. */
  async function serve(waiter: Waiter, round: Round): Promise<string | undefined> {
    const { id, team, pool, plan } = waiter.family.cluster;
    const isClaim = team !== undefined && pool !== undefined;
    const member = isClaim
      ? round.members.find((each) => isClaimable(each, waiter.family.cluster, clock.now()))
      : undefined;
    // A claim takes no more room in the project, so only its team's limits can hold it.
    if (!member && round.heldTeams.has(team)) return round.heldTeams.get(team);

    const location = member?.chosen?.location ?? nextLocation(waiter.family, round.cooldowns) ?? '';
    const limit =
      teamLimitInTheWay(settings, round.usage, team, maxNodesIn(plan.shape, location)) ??
      (member ? undefined : projectLimitInTheWay(settings, round.usage, project));
    if (limit) {
      // A hedge may never fit beside its own first attempt, and nobody should wait behind it for that.
      if (!waiter.family.attempts.some(isContender)) round.heldTeams.set(team, limit);
      return limit;
    }

    const attempt = await (member ? claimAttempt(term, id, member.id) : startAttempt(term, id, round.cooldowns));
    if (attempt) round.members = round.members.filter((each) => each !== member);
    if (attempt === UNCLAIMABLE) return serve(waiter, round);
    if (waiters.get(id) === waiter) waiters.delete(id);
    lastServed.set(team, ++served);
    round.usage = member || !attempt ? await store.usage() : withOneMore(round.usage, project, team, attempt.maxNodes);
    return undefined;
  }

  function makeRoom(held: Map<Waiter, string>, { usage, members }: Round) {
    const evictable = members.filter((member) => !waiters.has(member.id));
    const crowdedOut = [...held].filter(([, limit]) => limit.startsWith(PROJECT_ROOM)).map(([{ family }]) => family);
    return evictable.length > 0 && evictFor(term, crowdedOut, evictable, usage);
  }

  async function tellReasons(held: Map<Waiter, string>): Promise<Next> {
    const outdated = [...held].filter(([waiter, limit]) => waiter.heldBy !== limit);
    const due = outdated.filter(([{ toldAt }]) => clock.now() >= toldAt + RETELL_AFTER_MS);
    for (const [waiter, heldBy] of due.slice(0, MOST_TOLD_IN_A_ROUND)) {
      await term.changeCluster(waiter.family.cluster.id, (draft) => {
        const create = openOperation(draft, 'CREATE_CLUSTER');
        if (create) create.heldBy = heldBy;
      });
      Object.assign(waiter, { heldBy, toldAt: clock.now() });
    }
    if (due.length > MOST_TOLD_IN_A_ROUND) return { at: clock.now() };
    return outdated.length > due.length ? { at: clock.now() + RETELL_AFTER_MS } : 'rest';
  }

  const steps = term.createSteps(async () => {
    if (waiters.size === 0) return 'rest';
    const round: Round = {
      usage: await store.usage(),
      cooldowns: await store.cooldowns(clock.now()),
      members: term.pools.size > 0 ? (await store.poolMembers()).filter((member) => member.project === project) : [],
      heldTeams: new Map(),
    };
    const held = new Map<Waiter, string>();
    try {
      for (const waiter of inOrder()) {
        const limit = await serve(waiter, round);
        if (limit) held.set(waiter, limit);
      }
    } catch (error) {
      if (error instanceof RoomTaken) return { at: clock.now() };
      throw error;
    }
    const isWatchingDeletes = await makeRoom(held, round);
    const next = await tellReasons(held);
    return next === 'rest' && isWatchingDeletes ? { at: clock.now() + RETELL_AFTER_MS } : next;
  });
  const wake = () => steps.wake('queue');

  return {
    /** Says that there may be room. */
    wake,
    join(family: ClusterFamily) {
      const { id } = family.cluster;
      const { heldBy } = openOperation(family, 'CREATE_CLUSTER') ?? {};
      waiters.set(id, { family, heldBy, toldAt: heldBy ? (waiters.get(id)?.toldAt ?? 0) : 0 });
      wake();
    },
    leave(clusterId: string) {
      if (waiters.delete(clusterId)) wake();
    },
    stop: steps.stop,
  };
}
