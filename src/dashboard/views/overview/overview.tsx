import { useRoute } from '../../data/route.ts';
import { Live } from '../../parts/live.tsx';
import { Headline } from './headline.tsx';
import { Plots } from './plots.tsx';
import { WarmPools } from './pools.tsx';
import { overviewSource } from './source.ts';
import { Failures, InFlight, LiveClusters, Queue } from './tables.tsx';

export function Overview() {
  const { query } = useRoute();
  return (
    <Live source={overviewSource(query.window === '1h' ? '1h' : '24h')}>
      {(data, isStale) => (
        <>
          <Headline data={data} isStale={isStale} />
          <div class="columns overview">
            <Plots summary={data.summary} />
            <InFlight {...data} />
            <Queue {...data} />
            <Failures {...data} />
            <LiveClusters {...data} />
          </div>
          {data.warmPools.length > 0 && <WarmPools {...data} />}
        </>
      )}
    </Live>
  );
}
