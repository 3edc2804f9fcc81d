import { max, scaleBand, scaleSqrt } from 'd3'
import { useState } from 'react'
import { spaced } from '../../core/text.ts'
import { Chart, fitted, Mark } from '../charts/Chart.tsx'
import { SenseDot } from '../charts/parts.tsx'
import { showConfusion } from '../components/Confusions.tsx'
import { Check } from '../components/Field.tsx'
import { tableSaves } from '../components/Table.tsx'
import type { TabProps } from './Senses.tsx'

const [TOP, GLOSS_WIDTH, MAIN_SENSES] = [46, 190, 14]

export function Matrix({ view, selection }: TabProps) {
  const [showsAll, setShowsAll] = useState(false)
  const inPlay = view.senses.filter(({ uses, predictions }) => uses + predictions > 0)
  const commonest = inPlay.toSorted((a, b) => b.uses + b.predictions - a.uses - a.predictions).slice(0, MAIN_SENSES)
  const columns = showsAll ? inPlay : inPlay.filter((sense) => commonest.includes(sense))
  const rows = columns.filter(({ uses }) => uses > 0)
  const cells = [...rows.map(({ id, right }) => ({ tag: id, predicted: id, count: right })), ...view.confusions].filter(
    ({ count, tag, predicted }) =>
      count > 0 && [tag, predicted].every((sense) => columns.some(({ id }) => id === sense))
  )
  const size = columns.length > MAIN_SENSES ? 23 : 32
  const [x, y] = [
    scaleBand(
      columns.map(({ id }) => id),
      [0, size * columns.length]
    ),
    scaleBand(
      rows.map(({ id }) => id),
      [TOP, TOP + size * rows.length]
    )
  ]
  // The diagonal is much fuller than the rest, so each has a scale of its own.
  const shades = [false, true].map((isRight) =>
    scaleSqrt(
      [0, max(cells, ({ tag, predicted, count }) => ((tag === predicted) === isRight ? count : 0)) || 1],
      [0.06, 0.5]
    )
  )
  const numberOf = (id: string) => view.senses.find((sense) => sense.id === id)!.number
  const title = `Confusion matrix of ${spaced(selection.lemma)}`
  const table = () => [
    ['tag \\ prediction', ...columns.map(({ number }) => number)],
    ...rows.map((row) => [
      row.number,
      ...columns.map(({ id }) => cells.find((cell) => cell.tag === row.id && cell.predicted === id)?.count ?? 0)
    ])
  ]
  return (
    <Chart
      title={title}
      isWide
      height={TOP + size * rows.length + 2}
      minWidth={GLOSS_WIDTH + size * columns.length}
      saves={tableSaves(title, table)}
      controls={
        inPlay.length > MAIN_SENSES && (
          <span className="row">
            <Check label={`all ${inPlay.length} senses in use`} checked={showsAll} onChange={setShowsAll} />
          </span>
        )
      }
      caption={`Rows are tags and columns predictions${columns.length < inPlay.length ? `, for the ${MAIN_SENSES} commonest senses` : ''}. The diagonal is right. A cell opens its sentences.`}
    >
      {(width) => {
        const left = Math.min(460, width - size * columns.length)
        return (
          <g transform={`translate(${left} 0)`}>
            <text y={12} className="faint">
              prediction →
            </text>
            <text x={-6} y={TOP - 9} textAnchor="end" className="faint">
              tag ↓
            </text>
            {columns.map(({ id, number }) => (
              <SenseDot key={id} number={number} x={x(id)! + size / 2} y={TOP - 13} />
            ))}
            {rows.map(({ id, number, definition }) => (
              <g key={id}>
                <title>{definition}</title>
                <line className="rule" x1={-left} x2={size * columns.length} y1={y(id)} y2={y(id)} />
                <text x={-31} y={y(id)! + size / 2} dy="0.35em" textAnchor="end">
                  {fitted(definition, left - 34)}
                </text>
                <SenseDot number={number} x={-15} y={y(id)! + size / 2} />
              </g>
            ))}
            {cells.map(({ tag, predicted, count }) => (
              <Mark
                key={`${tag} ${predicted}`}
                label={`tag ${numberOf(tag)}, predicted ${numberOf(predicted)}: ${count}`}
                onOpen={() => showConfusion(selection, selection, tag, predicted)}
              >
                <rect
                  x={x(predicted)! + 1}
                  y={y(tag)! + 1}
                  width={size - 2}
                  height={size - 2}
                  rx={3}
                  fill={tag === predicted ? 'var(--muted)' : 'var(--bad)'}
                  fillOpacity={shades[Number(tag === predicted)]!(count)}
                />
                <text
                  x={x(predicted)! + size / 2}
                  y={y(tag)! + size / 2}
                  dy="0.35em"
                  textAnchor="middle"
                  fontSize={count > 999 ? 9 : 11}
                >
                  {count}
                </text>
              </Mark>
            ))}
          </g>
        )
      }}
    </Chart>
  )
}
