import { type ReactNode, useState } from 'react'
import type { Cell } from '../../core/report/for-paper.ts'
import { decimal } from '../../core/wording.ts'
import { shell } from '../app/calls.ts'
import { Panel, type PanelProps } from './Panel.tsx'

export interface Column<Row> {
  header: string
  /** What is saved, and shown unless `show` is given. A column without it is for the screen only. */
  value?(row: Row): Cell
  show?(row: Row): ReactNode
  digits?: number
  /** What a click on the cell opens. */
  open?(row: Row): void
  /** The percentage of the table's width. Its text is cut to fit. */
  fills?: number
}

interface Props<Row> extends PanelProps {
  columns: Column<Row>[]
  rows: Row[]
  /** How many rows show until the user asks for all. */
  limit?: number
  /** What to say if there are none. */
  empty?: string
}

function saved<Row>({ value, digits }: Column<Row>, row: Row): Cell {
  const cell = value?.(row) ?? null
  return typeof cell === 'number' ? Number(cell.toFixed(digits ?? 0)) : cell
}

function Content<Row>({ column, row }: { column: Column<Row>; row: Row }) {
  const cell = saved(column, row)
  const text =
    typeof cell === 'string'
      ? cell
      : column.digits || cell === null
        ? decimal(cell, column.digits)
        : cell.toLocaleString('en')
  const [content, title] = [column.show ? column.show(row) : text, column.fills ? text : undefined]
  if (!column.open || cell === 0) return <span title={title}>{content}</span>
  return (
    <button className="link" title={title} onClick={() => column.open!(row)}>
      {content}
    </button>
  )
}

export function tableSaves(title: string, cells: () => Cell[][]) {
  return { CSV: () => shell.saveTable(title, 'csv', cells()), LaTeX: () => shell.saveTable(title, 'tex', cells()) }
}

export function Table<Row>({ columns, rows, limit = 12, empty = 'None.', children, ...panel }: Props<Row>) {
  const [showsAll, setShowsAll] = useState(false)
  const kept = columns.filter(({ value }) => value)
  const cells = () => [kept.map(({ header }) => header), ...rows.map((row) => kept.map((column) => saved(column, row)))]
  const classOf = (column: Column<Row>) =>
    column.fills
      ? 'fills'
      : column.digits !== undefined || typeof saved(column, rows[0]!) === 'number'
        ? 'number'
        : undefined
  return (
    <Panel {...panel} saves={rows.length > 0 ? tableSaves(panel.title, cells) : {}}>
      {rows.length === 0 ? (
        <p className="muted">{empty}</p>
      ) : (
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th
                  key={column.header}
                  className={classOf(column)}
                  style={{ width: column.fills && `${column.fills}%` }}
                >
                  <span className={column.value ? undefined : 'unseen'}>{column.header}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(showsAll ? rows : rows.slice(0, limit)).map((row, index) => (
              <tr key={index}>
                {columns.map((column) => (
                  <td key={column.header} className={classOf(column)}>
                    <Content column={column} row={row} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {rows.length > limit && (
        <div>
          <button className="link" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show ${rows.length - limit} more`}
          </button>
        </div>
      )}
      {children}
    </Panel>
  )
}
