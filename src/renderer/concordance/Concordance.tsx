import { type MouseEvent, useState } from 'react'
import { aroundTarget, counted } from '../../core/text.ts'
import type { Line, SortKey } from '../../core/views/concordance.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { queryOf, useSteadyStore } from '../app/calls.ts'
import { useKeys } from '../app/keys.ts'
import { useDirection, useSummary } from '../app/project.ts'
import { adjust, go, usePlace } from '../app/route.ts'
import { Empty, Waiting } from '../components/Empty.tsx'
import { Chip, percent } from '../components/Sense.tsx'
import { Sentence } from '../components/Sentence.tsx'
import { VirtualList } from '../components/VirtualList.tsx'
import { Actions } from './Actions.tsx'
import './concordance.css'
import { Filters } from './Filters.tsx'

declare module '../app/route.ts' {
  interface Places {
    concordance: { selection?: Selection; sort?: SortKey; isReversed?: boolean }
  }
}

const HEADINGS: [SortKey, string][] = [
  ['left', 'left words'],
  ['form', 'form'],
  ['right', 'right words'],
  ['tag', 'tag'],
  ['predicted', 'model'],
  ['probability', 'sure'],
  ['corpus', 'source']
]
const REACH = 200

function Keyword({ line }: { line: Line }) {
  const { left, node, right } = aroundTarget(line.text, line.spans)
  const start = line.spans[0]![0]
  return (
    <span className="keyword" dir={useDirection()} title={line.text}>
      <span className="left">
        <span>{left.slice(-REACH)}</span>
      </span>
      <span className="clipped right">
        <Sentence
          text={node + right.slice(0, REACH)}
          spans={line.spans.map(([from, to]) => [from - start, to - start])}
        />
      </span>
    </span>
  )
}

function Lines({ selection, rows }: { selection: Selection; rows: Int32Array }) {
  const place = usePlace('concordance')
  const { sort = 'corpus', isReversed = false } = place
  const [selected, setSelected] = useState<ReadonlySet<number>>(new Set())
  const [cursor, setCursor] = useState(-1)
  const toggle = (row: number) => setSelected(selected.symmetricDifference(new Set([row])))
  const extend = (to: number) =>
    setSelected(selected.union(new Set(rows.subarray(Math.max(0, Math.min(cursor, to)), Math.max(cursor, to) + 1))))
  const review = (row?: number) =>
    go('review', { queue: 'all', selection: selected.size > 1 && !row ? { rows: [...selected] } : selection, row })
  const move = (by: number, selects: boolean) => () => {
    const to = Math.max(0, Math.min(rows.length - 1, cursor + by))
    if (selects) extend(to)
    setCursor(to)
  }
  const click = ({ shiftKey }: MouseEvent, index: number) => {
    if (shiftKey) extend(index)
    else toggle(rows[index]!)
    setCursor(index)
  }
  const selectAll = () => setSelected(new Set(selected.size < rows.length ? rows : []))
  useKeys(
    (key) =>
      ({
        ArrowDown: move(1, false),
        ArrowUp: move(-1, false),
        'Shift+ArrowDown': move(1, true),
        'Shift+ArrowUp': move(-1, true),
        'Ctrl+a': selectAll,
        ' ': cursor >= 0 && (() => toggle(rows[cursor]!)),
        Enter: cursor >= 0 && (() => review(rows[cursor]))
      })[key]
  )

  const { round, snapshot, against } = selection
  const heading = ([key, text]: [SortKey, string]) => (
    <button
      key={key}
      className="quiet"
      aria-pressed={key === sort}
      aria-label={`Sort by ${text}`}
      onClick={() => adjust('concordance', { ...place, sort: key, isReversed: key === sort && !isReversed })}
    >
      {text}
      {key === sort && (isReversed ? ' ↓' : ' ↑')}
    </button>
  )
  return (
    <>
      <div className="kwic head">
        <input
          type="checkbox"
          aria-label="Select every line"
          checked={selected.size === rows.length}
          onChange={selectAll}
        />
        <span className="keyword" dir={useDirection()}>
          <span className="left">{heading(HEADINGS[0]!)}</span>
          <span>{HEADINGS.slice(1, 3).map(heading)}</span>
        </span>
        {HEADINGS.slice(3).map(heading)}
      </div>
      <VirtualList
        label="Lines"
        rows={rows}
        height={28}
        cursor={cursor}
        queryFor={(some) => queryOf('store', 'lines', { round, snapshot, against }, some)}
      >
        {(line, index) => (
          <div
            className="kwic"
            data-selected={selected.has(line.row)}
            aria-current={index === cursor}
            onClick={(event) => click(event, index)}
            onDoubleClick={() => review(line.row)}
          >
            <input
              type="checkbox"
              aria-label={`Select ${line.id}`}
              tabIndex={-1}
              checked={selected.has(line.row)}
              readOnly
              onMouseDown={(event) => event.preventDefault()}
            />
            <Keyword line={line} />
            <span className="clipped">
              {line.tag.map((sense) => (
                <Chip key={sense.id} sense={sense} />
              ))}{' '}
              <span className="muted">
                {{ judged: '✓', flagged: 'flag', disputed: 'split', gold: '', untagged: '' }[line.status]}
              </span>
            </span>
            <span>
              {line.predicted && <Chip sense={line.predicted} />}{' '}
              {line.isError && (
                <span className="bad" title="It differs from the tag">
                  ✕
                </span>
              )}
            </span>
            <span className="muted">{line.predicted && percent(line.probability)}</span>
            <span className="muted clipped">{line.id}</span>
          </div>
        )}
      </VirtualList>
      <Actions
        selection={selection}
        rows={Array.from(rows.filter((row) => selected.has(row)))}
        onDone={() => setSelected(new Set())}
        onReview={() => review()}
      >
        {counted(rows.length, 'line')}
      </Actions>
    </>
  )
}

export function Concordance() {
  const { items, round } = useSummary()
  const { selection = { against: 'all' }, sort, isReversed } = usePlace('concordance')
  // The lines stay while they are being tagged, also those that no longer pass the filter.
  const query = useSteadyStore([items, round?.id], 'concordance', selection, sort, isReversed)
  return (
    <>
      <Filters
        selection={selection}
        onChange={(next) => adjust('concordance', { selection: next, sort, isReversed })}
      />
      {!query.data ? (
        <Waiting query={query} />
      ) : query.data.length === 0 ? (
        <Empty title="No sentence passes these filters">Take one of them away.</Empty>
      ) : (
        <Lines key={JSON.stringify(selection)} selection={selection} rows={query.data} />
      )}
    </>
  )
}
