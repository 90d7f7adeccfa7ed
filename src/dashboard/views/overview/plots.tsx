import type { CreateFigures, Summary } from '../../data/api.ts';
import { linkTo } from '../../data/route.ts';
import { counted, formatCount, formatElapsed, formatHours, formatPercent } from '../../format.ts';
import { Empty, Panel } from '../../parts/panel.tsx';
import { BarList } from '../../plots/bar-list.tsx';
import { Legend, type Line, LinePlot } from '../../plots/line-plot.tsx';
import { durationTicks } from '../../plots/scale.ts';

const inMs = (seconds: number | undefined) => seconds && seconds * 1000;

const SUCCESS_LINES: Line[] = [{ name: 'Success rate', look: 'solid', valueAt: (period) => period.successRate }];
const READY_LINES: Line[] = [
  { name: 'p50', look: 'solid', valueAt: (period) => inMs(period.readyP50Seconds) },
  { name: 'p95', look: 'dashed', valueAt: (period) => inMs(period.readyP95Seconds) },
];

const describeSuccess = ({ successRate, succeeded, failed }: CreateFigures) =>
  successRate === undefined
    ? 'no creates'
    : `${formatPercent(successRate)} of ${counted(succeeded + failed, 'create')}`;

const describeReady = (period: CreateFigures) =>
  period.succeeded === 0
    ? 'none became ready'
    : READY_LINES.map(({ name, valueAt }) => `${name} ${formatElapsed(valueAt(period) ?? 0)}`).join(', ');

export function Plots({ summary }: { summary: Summary }) {
  const { window, creates, series, failures, slowLocations = [], vanished, clusterHours } = summary;
  const [period, span] = window === '1h' ? ['by minute', 'in the last hour'] : ['by hour', 'in the last day'];
  const slowestMs = Math.max(...series.map(({ readyP95Seconds = 0 }) => readyP95Seconds * 1000));
  const troubles = [
    ...failures.map(({ code, location, count }) => ({ label: code, detail: location, value: count })),
    ...slowLocations.map(({ location, count }) => ({ label: 'Overtaken by a hedge', detail: location, value: count })),
    ...(vanished ? [{ label: 'Vanished from GKE', value: vanished.count }] : []),
  ];
  return (
    <>
      <div class="plots">
        <Panel title="Success rate" note={period}>
          {creates.successRate === undefined ? (
            <Empty>No create ended {span}.</Empty>
          ) : (
            <LinePlot
              label="Success rate"
              periods={series}
              lines={SUCCESS_LINES}
              ticks={[0, 0.25, 0.5, 0.75, 1]}
              formatTick={formatPercent}
              describe={describeSuccess}
            />
          )}
        </Panel>
        <Panel title="Time to ready" note={period} aside={<Legend lines={READY_LINES} />}>
          {creates.succeeded === 0 ? (
            <Empty>No cluster became ready {span}.</Empty>
          ) : (
            <LinePlot
              label="Time to ready"
              periods={series}
              lines={READY_LINES}
              ticks={durationTicks(slowestMs, 4)}
              formatTick={formatElapsed}
              describe={describeReady}
            />
          )}
        </Panel>
        <Panel title="Cluster-hours" note="by team" aside={<a href={linkTo('usage')}>Cost ›</a>}>
          <BarList
            look="usage"
            bars={clusterHours.map(({ team = 'Warm pools', hours }) => ({ label: team, value: hours }))}
            format={formatHours}
            empty={`No cluster ran ${span}.`}
          />
        </Panel>
      </div>
      <Panel title="Failures" note="by code and location, retried ones too">
        <BarList
          look="failures"
          bars={troubles.toSorted((a, b) => b.value - a.value)}
          format={formatCount}
          empty={`Nothing failed ${span}.`}
        />
      </Panel>
    </>
  );
}
