import { line, max, min, scaleLinear } from 'd3'
import type { ScoredRound } from '../../core/views/compare.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { decimal } from '../../core/wording.ts'
import { narrowed, showSentences } from '../app/route.ts'
import { Chart, Mark } from '../charts/Chart.tsx'
import { Axes } from '../charts/parts.tsx'
import { Panel } from '../components/Panel.tsx'

const HEIGHT = 220

export function LearningCurve({ rounds, selection }: { rounds: ScoredRound[]; selection: Selection }) {
  const points = rounds
    .filter(({ score }) => score!.unanswered < score!.items / 2)
    .map(({ id, counts, score }) => ({ id, judged: counts.judged, ...score! }))
    .toSorted((a, b) => a.judged - b.judged)
  if (points.length < 2)
    return (
      <Panel title="Learning curve">
        <p className="muted">It shows once you have judged some items and retrained.</p>
      </Panel>
    )
  return (
    <Chart
      title="Learning curve"
      height={HEIGHT}
      caption="Each round of the active system on today's tags, with its 95% interval."
    >
      {(width) => {
        const x = scaleLinear([0, max(points, ({ judged }) => judged) || 1], [58, width - 24])
        const y = scaleLinear(
          [min(points, ({ interval }) => interval[0])!, max(points, ({ interval }) => interval[1])!],
          [HEIGHT - 38, 12]
        ).nice()
        return (
          <>
            <Axes x={x} y={y} across="judgements learned" up="F1" />
            <path
              d={line()(points.map(({ judged, f1 }) => [x(judged), y(f1)]))!}
              fill="none"
              stroke="var(--accent)"
              strokeWidth={1.5}
            />
            {points.map(({ id, judged, f1, interval }) => (
              <Mark
                key={id}
                label={`round ${id}: F1 ${decimal(f1)}`}
                onOpen={() => showSentences(narrowed({ ...selection, round: id }, { result: 'wrong' }))}
              >
                <line
                  x1={x(judged)}
                  x2={x(judged)}
                  y1={y(interval[0])}
                  y2={y(interval[1])}
                  stroke="var(--accent)"
                  strokeOpacity={0.4}
                  strokeWidth={2}
                />
                <circle cx={x(judged)} cy={y(f1)} r={4.5} fill="var(--accent)" />
                <text x={x(judged) + 7} y={y(f1) - 7} className="faint">
                  {id}
                </text>
              </Mark>
            ))}
          </>
        )
      }}
    </Chart>
  )
}
