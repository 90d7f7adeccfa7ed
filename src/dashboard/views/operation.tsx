import { Cancel } from '../actions/end.tsx';
import { api, bodyOf } from '../data/api.ts';
import { linkTo } from '../data/route.ts';
import { kindOf } from '../parts/columns.tsx';
import { Live } from '../parts/live.tsx';
import { State } from '../parts/status.tsx';
import { Events, OperationsPanel, readEvents } from './cluster/history.tsx';
import { Outcome } from './cluster/standing.tsx';

async function load(id: string) {
  const [operation, history] = await Promise.all([
    bodyOf(api.GET('/v1/operations/{id}', { params: { path: { id } } })),
    readEvents({ operationId: id }),
  ]);
  // A cluster's page tells all that this one would, and more.
  if (operation.clusterId) location.replace(linkTo(`clusters/${operation.clusterId}`));
  return { operation, history };
}

/** For an operation that has no cluster: one that tracks an operation of GKE's. */
export const OperationPage = ({ id }: { id: string }) => (
  <Live source={{ key: id, load: () => load(id), isBusy: ({ operation }) => !operation.done }}>
    {({ operation, history }) => (
      <>
        <div class="toolbar">
          <h1>
            {kindOf(operation)} {operation.id}
          </h1>
          <State of={operation.state} />
          <div class="buttons">
            <Cancel operation={operation} />
          </div>
        </div>
        <Outcome operation={operation} />
        <OperationsPanel operations={[operation]} />
        <Events {...history} />
      </>
    )}
  </Live>
);
