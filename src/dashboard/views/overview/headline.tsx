import type { ComponentChildren } from 'preact';
import type { Summary } from '../../data/api.ts';
import { useNow } from '../../data/time.ts';
import { counted, formatCount, formatElapsed, formatPercent } from '../../format.ts';
import { Choice } from '../../parts/filters.tsx';
import { Icon, type Tone } from '../../parts/icon.tsx';
import { Age } from '../../parts/times.tsx';
import { type Concern, concernsOf } from './health.ts';
import type { OverviewData } from './source.ts';

const VERDICTS = {
  bad: ['bad', 'Provisioning is failing'],
  warn: ['warn', 'Provisioning needs attention'],
  over: ['good', 'The trouble has stopped'],
} as const;

function verdictOf(concerns: Concern[], { creates }: Summary, isStale: boolean): [Tone, string, string] {
  if (isStale) return ['idle', 'Health is unknown', 'The figures below are the last that Slipway sent.'];
  const [worst] = concerns;
  if (worst) return [...VERDICTS[worst.tone], concerns.map(({ text }) => text).join(' ')];
  const ended = creates.succeeded + creates.failed;
  if (ended === 0) return ['idle', 'Provisioning is quiet', 'No create has ended in the last hour.'];
  const detail = `${formatCount(creates.succeeded)} of ${counted(ended, 'create')} succeeded in the last hour.`;
  return ['good', 'Provisioning is healthy', detail];
}

export function Headline({ data, isStale }: { data: OverviewData; isStale: boolean }) {
  const concerns = concernsOf(data, useNow());
  const [tone, title, detail] = verdictOf(concerns, data.lastHour, isStale);
  return (
    <section class={`panel headline ${tone}`} aria-label="Health">
      <div class="verdict">
        <Icon name={tone} />
        <h1 aria-live="polite">{title}</h1>
        <p>{detail}</p>
        <Choice
          label="Window"
          name="window"
          options={[
            ['1h', 'Last hour'],
            ['', 'Last day'],
          ]}
        />
      </div>
      <Figures {...data} concerns={isStale ? [] : concerns} />
    </section>
  );
}

function Figures({ summary, queued, concerns }: OverviewData & { concerns: Concern[] }) {
  const { window, creates, clusters, operations, pendingCleanups, oldestCleanupSince } = summary;
  const { successRate, readyP50Seconds: p50, readyP95Seconds: p95 } = creates;
  const [budget] = summary.budgets.toSorted((a, b) => b.used / b.limit - a.used / a.limit);
  function toneOf(about: Concern['about']) {
    const tone = concerns.find((concern) => concern.about === about)?.tone;
    return tone === 'over' ? undefined : tone;
  }
  return (
    <dl class="figures">
      <Figure
        name={`Success rate, ${window}`}
        tone={toneOf('creates')}
        value={successRate === undefined ? undefined : formatPercent(successRate)}
      >
        {formatCount(creates.failed)} of {formatCount(creates.succeeded + creates.failed)} failed
      </Figure>
      <Figure name={`Time to ready, ${window}`} value={p50 === undefined ? undefined : formatElapsed(p50 * 1000)}>
        {p95 === undefined ? 'nothing to measure' : `median; p95 is ${formatElapsed(p95 * 1000)}`}
      </Figure>
      <Figure name="Live clusters" tone={toneOf('clusters')} value={formatCount(clusters.ready + clusters.failed)}>
        {clusters.failed > 0
          ? `${formatCount(clusters.failed)} failed and kept`
          : `${formatCount(clusters.provisioning)} provisioning`}
      </Figure>
      <Figure name="In flight" tone={toneOf('running')} value={formatCount(operations.running)}>
        operations under way
      </Figure>
      <Figure name="Queued" tone={toneOf('queue')} value={formatCount(operations.queued)}>
        {queued[0] ? (
          <>
            longest wait <Age since={queued[0].createdAt} />
          </>
        ) : (
          'nothing is waiting'
        )}
      </Figure>
      <Figure
        name="Oldest cleanup"
        tone={toneOf('cleanup')}
        value={oldestCleanupSince && <Age since={oldestCleanupSince} />}
      >
        {pendingCleanups > 0 ? `${formatCount(pendingCleanups)} pending` : 'none pending'}
      </Figure>
      <Figure
        name="GKE budget"
        tone={toneOf('budget')}
        value={budget && `${Math.round((100 * budget.used) / budget.limit)}%`}
      >
        {budget && `${formatCount(budget.used)} of ${formatCount(budget.limit)} calls/min`}
        {summary.budgets.length > 1 && ` in ${budget?.project}`}
      </Figure>
    </dl>
  );
}

interface FigureProps {
  name: string;
  value: ComponentChildren;
  tone?: Tone;
  children: ComponentChildren;
}

const Figure = ({ name, value, tone, children }: FigureProps) => (
  <div>
    <dt>{name}</dt>
    <dd class="value">
      {value ?? <span class="note">–</span>}
      {tone && <Icon name={tone} />}
    </dd>
    <dd class="note">{children}</dd>
  </div>
);
