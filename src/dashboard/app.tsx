import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { CallerContext } from './actions/action.tsx';
import { api, bodyOf, type Caller, session } from './data/api.ts';
import { followChanges } from './data/changes.ts';
import { linkTo, type Route, useRoute } from './data/route.ts';
import { useLive } from './data/use-live.ts';
import { LoadError, Loading } from './parts/live.tsx';
import { Notice } from './parts/panel.tsx';
import { Controls, TopBar } from './top-bar.tsx';
import { ClusterPage } from './views/cluster/cluster.tsx';
import { Clusters } from './views/clusters.tsx';
import { Leftovers } from './views/leftovers.tsx';
import { OperationPage } from './views/operation.tsx';
import { Operations } from './views/operations.tsx';
import { Overview } from './views/overview/overview.tsx';
import { SignIn } from './views/sign-in.tsx';
import { Usage } from './views/usage.tsx';

/** Unset until the service has said who the session's token stands for. */
const knownCaller = signal<Caller | undefined>(undefined);
session.subscribe(() => {
  knownCaller.value = undefined;
});

export function App() {
  const { refusal } = session.value;
  const caller = knownCaller.value;
  if (caller) return <Dashboard caller={caller} />;
  return <Page>{refusal === undefined ? <Identify /> : <SignIn refusal={refusal} />}</Page>;
}

function Identify() {
  const { error } = useLive({
    key: 'caller',
    load: async () => {
      knownCaller.value = await bodyOf(api.GET('/v1/caller'));
    },
  });
  return error ? <LoadError error={error} /> : <Loading />;
}

const Page = ({ controls, children }: { controls?: ComponentChildren; children: ComponentChildren }) => (
  <>
    <TopBar>{controls}</TopBar>
    <main class="stack">{children}</main>
  </>
);

function Dashboard({ caller }: { caller: Caller }) {
  const route = useRoute();
  useEffect(followChanges, []);
  useEffect(() => void scrollTo(0, 0), [route.view, route.id, route.query.page]);
  return (
    <CallerContext.Provider value={caller}>
      <Page controls={<Controls caller={caller} />}>
        <View {...route} />
      </Page>
    </CallerContext.Provider>
  );
}

function View({ view, id }: Route) {
  if (view === '') return <Overview />;
  if (view === 'clusters') return id ? <ClusterPage id={id} /> : <Clusters />;
  if (view === 'operations') return id ? <OperationPage id={id} /> : <Operations />;
  if (view === 'usage') return <Usage />;
  if (view === 'leftovers') return <Leftovers />;
  return (
    <Notice tone="idle" title="There is no such page">
      <a href={linkTo('')}>Go to the overview</a>
    </Notice>
  );
}
