import type { Leftover } from '../client/index.ts';
import { type ClientFlags, show, withClient } from './connect.ts';
import { printTable, say } from './terminal.ts';

type LeftoverFlags = ClientFlags & Partial<Pick<Leftover, 'state' | 'team'>>;

export const leftovers = (cluster: string | undefined, { state, team, ...flags }: LeftoverFlags) =>
  withClient(flags, async (client) => {
    // Leftovers can outlast their cluster's record, so an id is not looked up.
    const isId = cluster === undefined || /^cl_[0-9a-z]{26}$/.test(cluster);
    const clusterId = isId ? cluster : (await client.getCluster(cluster)).id;
    const found: Leftover[] = [];
    for await (const leftover of client.listLeftovers({ clusterId, state, team, pageSize: 1000 })) found.push(leftover);
    show(flags, { leftovers: found }, () => (found.length > 0 ? printLeftovers(found) : say('No leftovers.')));
  });

const printLeftovers = (all: Leftover[]) =>
  printTable(
    ['CLUSTER', 'STATE', 'PROJECT', 'LOCATION', 'KIND', 'NAME', 'MESSAGE'],
    all.map((each) => [each.clusterId, each.state, each.project, each.location, each.kind, each.name, each.message]),
  );
