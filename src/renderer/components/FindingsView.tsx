import { createElement } from 'react'
import { type Findings, type FindingsTable, type Plot, valueOf } from '../../core/findings.ts'
import { layOut } from '../../core/report/plot.ts'
import { showSentences } from '../app/route.ts'
import { Chart, Mark } from '../charts/Chart.tsx'
import { colourOf } from './Sense.tsx'
import { type Column, Table } from './Table.tsx'

const PALETTE = { ink: 'currentColor', rule: 'var(--line)', colourOf }
/** With more columns, a table takes the page's whole width. */
const NARROW = 4

function FindingsPlot({ plot }: { plot: Plot }) {
  const { height } = layOut(plot, 1, PALETTE)
  return (
    <Chart title={plot.title} caption={plot.caption} height={height} minWidth={800} isWide>
      {(width) =>
        layOut(plot, width, PALETTE).shapes.map(({ tag, attributes, text, point }, key) => {
          const props = Object.entries(attributes).map(([name, value]) => [
            name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
            value
          ])
          const shape = createElement(tag, { key, ...Object.fromEntries(props) }, text)
          return point?.opens ? (
            <Mark key={key} label={point.hint} onOpen={() => showSentences(point.opens!)}>
              {shape}
            </Mark>
          ) : (
            shape
          )
        })
      }
    </Chart>
  )
}

function FindingsRows({ table: { title, caption, columns, rows } }: { table: FindingsTable }) {
  const isLinked = (cell: FindingsTable['rows'][number][number] | undefined) =>
    cell !== null && typeof cell === 'object'
  const shown = columns.map((column, at): Column<FindingsTable['rows'][number]> => ({
    ...column,
    value: (cells) => valueOf(cells[at] ?? null),
    open: rows.every((cells) => isLinked(cells[at]))
      ? (cells) => isLinked(cells[at]) && showSentences(cells[at].opens)
      : undefined
  }))
  return (
    <Table title={title} columns={shown} rows={rows} limit={30} isWide={columns.length > NARROW}>
      {caption && <p className="muted">{caption}</p>}
    </Table>
  )
}

/** Its parts go into a page's grid. */
export function FindingsView({ findings: { summary, tables, plots } }: { findings: Findings }) {
  return (
    <>
      <div className="wide stack">
        {summary.map((paragraph) => (
          <p key={paragraph}>{paragraph}</p>
        ))}
      </div>
      {tables.map((table) => (
        <FindingsRows key={table.title} table={table} />
      ))}
      {plots.map((plot) => (
        <FindingsPlot key={plot.title} plot={plot} />
      ))}
    </>
  )
}
