// Teardown is a list of stages. Each is stored, can be repeated, and can't hold up the next for ever.
//
//   DRAIN   Has GKE's own controllers remove the cluster's disks and load balancers. It ends within five minutes.
//   DELETE  Deletes the cluster. It ends when GKE confirms that, or an admin abandons it. The attempt is then GONE.
//   Then    leftovers/ looks in Compute Engine, for up to an hour. That holds no room, and has a record of its own.
import type { Next } from '../runtime/steps.ts';
import { type DeleteUses, deleteAttempt } from './delete.ts';
import { type DrainUses, drainAttempt } from './drain.ts';
import type { AttemptRun } from './step.ts';

export type TeardownUses = DrainUses & DeleteUses;

const STAGES = { DRAIN: drainAttempt, DELETE: deleteAttempt };

export function tearDown(uses: TeardownUses, run: AttemptRun): Promise<Next> {
  const { stagesLeft = [], access } = run.attempt;
  const mayDrain = uses.settings.leftovers !== 'off' && uses.connections.canReach(access);
  const [stage = 'DELETE'] = stagesLeft.filter((each) => each !== 'DRAIN' || mayDrain);
  return STAGES[stage](uses, run);
}
