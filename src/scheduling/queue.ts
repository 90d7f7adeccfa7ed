// Decides which waiting create gets an attempt next, and tells the others what they wait for.

import { isDeepStrictEqual } from 'node:util';
import { type Cooldown, nextLocation } from '../attempts/fallback.ts';
import { changeCluster } from '../clusters/settle.ts';
import type { Uses } from '../dependencies.ts';
import { SECOND } from '../model/duration.ts';
import { nodesIn } from '../model/nodes.ts';
import { type ClusterFamily, type ClusterRecord, isUnderWay, type Limit, openOperation } from '../model/records.ts';
import type { Next } from '../runtime/steps.ts';
import type { Usage } from '../store/reads.ts';
import { claimAttempt, isClaimable, RoomTaken, startAttempt, UNCLAIMABLE } from './admission.ts';
import { evictFor } from './eviction.ts';
import { projectLimitInTheWay, teamLimitInTheWay, withOneMore } from './limits.ts';

interface Entry {
  family: ClusterFamily;
  heldBy: Limit | undefined;
  toldAt: number;
}

interface Round {
  usage: Usage[];
  cooldowns: Cooldown[];
  members: ClusterRecord[];
  /** Nobody overtakes within a team, or a large create could wait forever behind small ones. */
  heldTeams: Map<string | undefined, Limit>;
}

/** Two limits can take turns to bind, and each change of reason would otherwise be a write for every entry. */
const RETELL_AFTER_MS = 10 * SECOND;
/** Telling can wait for the next round, where a start can't. */
const MOST_TOLD_IN_A_ROUND = 50;

export function createQueue(uses: Uses<'project' | 'settings' | 'pools' | 'store' | 'newId' | 'clock'>) {
  const { project, settings, store, clock } = uses;
  const entries = new Map<string, Entry>();
  const lastServed = new Map<string | undefined, number>();
  let served = 0;

  /** Creates under way first, then the teams in turn, each oldest first, and refills of warm pools last. */
  function inOrder(): Entry[] {
    const placesTaken = new Map<string | undefined, number>();
    return [...entries.values()]
      .sort((a, b) => (a.family.cluster.id < b.family.cluster.id ? -1 : 1))
      .map((entry) => {
        const { cluster, attempts } = entry.family;
        const place = placesTaken.get(cluster.team) ?? 0;
        placesTaken.set(cluster.team, place + 1);
        const tier = cluster.team === undefined ? 2 : Number(attempts.length === 0);
        return { entry, tier, place, turn: lastServed.get(cluster.team) ?? 0 };
      })
      .sort((a, b) => a.tier - b.tier || a.place - b.place || a.turn - b.turn)
      .map(({ entry }) => entry);
  }

  /** Gives the limit that holds the entry back, or undefined once it is out of the queue. */
  async function serve(entry: Entry, round: Round): Promise<Limit | undefined> {
    const { id, team, pool, plan } = entry.family.cluster;
    const isClaim = team !== undefined && pool !== undefined;
    const member = isClaim
      ? round.members.find((each) => isClaimable(each, entry.family.cluster, clock.now()))
      : undefined;
    // A claim takes no more room in the project, so only its team's limits can hold it.
    if (!member && round.heldTeams.has(team)) return round.heldTeams.get(team);

    const location = member?.chosen?.location ?? nextLocation(entry.family, round.cooldowns) ?? '';
    const limit =
      teamLimitInTheWay(settings, round.usage, team, nodesIn(plan, location)) ??
      (member ? undefined : projectLimitInTheWay(settings, round.usage, project));
    if (limit) {
      // A hedge may never fit beside its own first attempt, and nobody should wait behind it for that.
      if (!entry.family.attempts.some(isUnderWay)) round.heldTeams.set(team, limit);
      return limit;
    }

    const attempt = await (member ? claimAttempt(uses, id, member.id) : startAttempt(uses, id, round.cooldowns));
    if (attempt) round.members = round.members.filter((each) => each !== member);
    if (attempt === UNCLAIMABLE) return serve(entry, round);
    if (entries.get(id) === entry) entries.delete(id);
    lastServed.set(team, ++served);
    round.usage = member || !attempt ? await store.usage() : withOneMore(round.usage, project, team, attempt.nodes);
    return undefined;
  }

  function makeRoom(held: Map<Entry, Limit>, { usage, members }: Round) {
    const evictable = members.filter((member) => !entries.has(member.id));
    const crowdedOut = [...held].filter(([, limit]) => limit.kind === 'project').map(([{ family }]) => family);
    return evictable.length > 0 && evictFor(uses, crowdedOut, evictable, usage);
  }

  async function tellReasons(held: Map<Entry, Limit>): Promise<Next> {
    const outdated = [...held].filter(([entry, limit]) => !isDeepStrictEqual(entry.heldBy, limit));
    const due = outdated.filter(([{ toldAt }]) => clock.now() >= toldAt + RETELL_AFTER_MS);
    for (const [entry, heldBy] of due.slice(0, MOST_TOLD_IN_A_ROUND)) {
      await changeCluster(store, entry.family.cluster.id, (draft) => {
        const create = openOperation(draft, 'CREATE_CLUSTER');
        if (create) create.heldBy = heldBy;
      });
      Object.assign(entry, { heldBy, toldAt: clock.now() });
    }
    if (due.length > MOST_TOLD_IN_A_ROUND) return { at: clock.now() };
    return outdated.length > due.length ? { at: clock.now() + RETELL_AFTER_MS } : 'rest';
  }

  async function serveRound(): Promise<Next> {
    if (entries.size === 0) return 'rest';
    const round: Round = {
      usage: await store.usage(),
      cooldowns: await store.cooldowns(clock.now()),
      members: uses.pools.size > 0 ? (await store.poolMembers()).filter((member) => member.project === project) : [],
      heldTeams: new Map(),
    };
    const held = new Map<Entry, Limit>();
    try {
      for (const entry of inOrder()) {
        const limit = await serve(entry, round);
        if (limit) held.set(entry, limit);
      }
    } catch (error) {
      if (error instanceof RoomTaken) return { at: clock.now() };
      throw error;
    }
    const isWatchingDeletes = await makeRoom(held, round);
    const next = await tellReasons(held);
    return next === 'rest' && isWatchingDeletes ? { at: clock.now() + RETELL_AFTER_MS } : next;
  }

  return {
    serveRound,
    clusterIds: () => entries.keys(),
    /** These two give whether the line has changed. */
    join(family: ClusterFamily): boolean {
      const { id } = family.cluster;
      const { heldBy } = openOperation(family, 'CREATE_CLUSTER') ?? {};
      const known = entries.get(id);
      if (known && isDeepStrictEqual(known.family.attempts, family.attempts) && isDeepStrictEqual(known.heldBy, heldBy))
        return false;
      entries.set(id, { family, heldBy, toldAt: heldBy ? (known?.toldAt ?? 0) : 0 });
      return true;
    },
    leave: (clusterId: string): boolean => entries.delete(clusterId),
  };
}
