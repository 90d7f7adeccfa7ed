import type { Client } from '../client/index.ts';

/** A cluster's name may start with `op_` too, so the whole form counts. */
export const isOperationId = (reference: string): boolean => /^op_[0-9a-z]{26}$/.test(reference);

/** An id is taken as it is, and only a name is asked about. */
export const clusterIdOf = async (client: Client, reference: string): Promise<string> =>
  /^cl_[0-9a-z]{26}$/.test(reference) ? reference : (await client.getCluster(reference)).id;

export async function all<Item>(items: AsyncIterable<Item>, most = Number.POSITIVE_INFINITY): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) if (found.push(item) >= most) break;
  return found;
}
