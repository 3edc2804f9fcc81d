// One synset in the middle, what is above and beside it on the left, and all else on the right.
import { linkHorizontal } from 'd3'
import { useState } from 'react'
import { counted, spaced } from '../../core/text.ts'
import type { Neighbourhood } from '../../core/views/neighbourhood.ts'
import { senseName } from '../../core/wording.ts'
import { useStore } from '../app/calls.ts'
import { go, showSentences } from '../app/route.ts'
import { Chart, fitted, Mark } from '../charts/Chart.tsx'
import { SenseDot } from '../charts/parts.tsx'
import { Waiting } from '../components/Empty.tsx'
import { quoted } from '../components/Sense.tsx'
import { synsetName } from './Relation.tsx'
import type { TabProps } from './Senses.tsx'

type Group = Neighbourhood['groups'][number]
type Node = Group['nodes'][number]
/** A group's heading, one of its nodes, or the count of those not shown. */
type Row = { group: Group } & ({ kind: 'heading' } | { kind: 'node'; node: Node } | { kind: 'more'; count: number })

const [ROW, SHOWN, MIDDLE, CENTRE_Y] = [23, 10, 150, 70]

function rowsOf(groups: Group[], words: string, opened: ReadonlySet<string>): Row[] {
  return groups.flatMap((group): Row[] => {
    const nodes = group.nodes.filter(({ lemmas, definition }) =>
      `${spaced(lemmas.join(' '))} ${definition}`.includes(words.toLowerCase())
    )
    const shown = opened.has(group.name) ? nodes : nodes.slice(0, SHOWN)
    const more: Row[] = nodes.length > shown.length ? [{ group, kind: 'more', count: nodes.length - shown.length }] : []
    return nodes.length === 0
      ? []
      : [{ group, kind: 'heading' }, ...shown.map((node): Row => ({ group, kind: 'node', node })), ...more]
  })
}

export function Walk({
  synset,
  selection,
  walkTo
}: Pick<TabProps, 'selection'> & { synset: string; walkTo(synset?: string): void }) {
  const { lemma, pos, ...scope } = selection
  const query = useStore('neighbourhood', scope, synset)
  const [words, setWords] = useState('')
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  if (!query.data) return <Waiting query={query} />
  const { centre, groups } = query.data
  const sides = (['above', 'below'] as const).map((side) =>
    rowsOf(
      groups.filter((group) => group.side === side),
      words,
      opened
    )
  )
  const ids = (node: Node) => node.senses.map(({ id }) => id)
  const numberOf = (node: Node) => node.senses.find((sense) => sense.lemma === lemma && node.pos === pos)?.number
  const showUses = (node: Node) => showSentences({ ...scope, where: { sense: ids(node) } })

  function nodeRow(node: Node, width: number) {
    const number = numberOf(node)
    const [left, room] = [number ? 26 : 0, width - (node.confusions > 0 ? 120 : node.uses > 0 ? 46 : 0)]
    const name = fitted(synsetName(node), room - left, 600)
    const both = [...ids(node), ...ids(centre)]
    return (
      <>
        <Mark label={`${synsetName(node)}: ${node.definition}`} onOpen={() => walkTo(node.id)}>
          {number && <SenseDot number={number} x={10} y={0} />}
          <text x={left} dy="0.35em">
            <tspan fontWeight={600}>{name}</tspan>
            <tspan className="faint">
              {fitted(`${name}  ${node.definition}`, room - left - name.length / 2).slice(name.length)}
            </tspan>
          </text>
        </Mark>
        {node.confusions > 0 && (
          <Mark
            label={`confused ${counted(node.confusions, 'time')}`}
            onOpen={() => showSentences({ ...scope, where: { tag: both, predicted: both, result: 'wrong' } })}
          >
            <text x={width - 42} dy="0.35em" textAnchor="end" fill="var(--bad)">
              {node.confusions} confused
            </text>
          </Mark>
        )}
        {node.uses > 0 && (
          <Mark label={counted(node.uses, 'use')} onOpen={() => showUses(node)}>
            <text x={width} dy="0.35em" textAnchor="end" fill="var(--accent)">
              {node.uses}
            </text>
          </Mark>
        )}
      </>
    )
  }

  return (
    <>
      <div className="wide stack">
        <div className="row">
          <button onClick={() => walkTo()}>All senses of {spaced(lemma)}</button>
          <input
            type="search"
            aria-label="Filter the neighbours"
            placeholder="Filter the neighbours"
            value={words}
            onChange={({ target }) => setWords(target.value)}
          />
          {centre.senses.map((sense) => (
            <button
              key={sense.id}
              className="link"
              onClick={() => go('senses', { entry: { lemma: sense.lemma, pos: centre.pos }, tab: 'Graph' })}
            >
              {senseName(sense)}
            </button>
          ))}
        </div>
        <p dir="auto">
          <b>{centre.definition}</b> <i className="muted">{quoted(centre.examples.slice(0, 3))}</i>
        </p>
      </div>
      <Chart
        title={`Around ${synsetName(centre)}`}
        isWide
        minWidth={760}
        height={Math.max(2 * CENTRE_Y, ROW * Math.max(...sides.map(({ length }) => length)))}
        caption="A name moves the centre there. Blue numbers count uses, and a numbered sense is one of this lemma's."
      >
        {(width) => {
          const column = (width - MIDDLE) / 2 - 46
          return (
            <>
              {sides.flatMap((rows, side) =>
                rows.map((row, index) => {
                  const [x, y] = [side === 0 ? 0 : width - column, ROW * (index + 0.5)]
                  const link = linkHorizontal()({
                    source: [width / 2 + (side - 0.5) * MIDDLE, CENTRE_Y],
                    target: [side === 0 ? column + 6 : x - 6, y]
                  })!
                  const isConfused = row.kind === 'node' && row.node.confusions > 0
                  return (
                    <g key={`${side} ${index}`}>
                      {row.kind === 'heading' && <path className="edge" d={link} />}
                      {isConfused && (
                        <path
                          d={link}
                          fill="none"
                          stroke="var(--bad)"
                          strokeOpacity={0.6}
                          strokeWidth={Math.min(6, Math.sqrt(row.node.confusions))}
                        />
                      )}
                      <g transform={`translate(${x} ${y})`}>
                        {row.kind === 'heading' && (
                          <>
                            <rect y={-9} width={column} height={19} rx={4} fill="var(--hover)" />
                            <text x={6} dy="0.35em" fontWeight={600} className="faint">
                              {row.group.name} ({row.group.nodes.length})
                            </text>
                          </>
                        )}
                        {row.kind === 'node' && nodeRow(row.node, column)}
                        {row.kind === 'more' && (
                          <Mark
                            label={`Show all ${row.group.name}`}
                            onOpen={() => setOpened(opened.union(new Set([row.group.name])))}
                          >
                            <text dy="0.35em" fill="var(--accent)">
                              and {row.count} more
                            </text>
                          </Mark>
                        )}
                      </g>
                    </g>
                  )
                })
              )}
              <Mark label={`${synsetName(centre)}: ${counted(centre.uses, 'use')}`} onOpen={() => showUses(centre)}>
                <rect
                  x={(width - MIDDLE) / 2}
                  y={CENTRE_Y - 24}
                  width={MIDDLE}
                  height={48}
                  rx={8}
                  fill="var(--chosen)"
                  stroke="var(--accent)"
                />
                <text x={width / 2} y={CENTRE_Y - 3} textAnchor="middle" fontWeight={600}>
                  {fitted(synsetName(centre), MIDDLE - 12, 600)}
                </text>
                <text x={width / 2} y={CENTRE_Y + 14} textAnchor="middle" className="faint">
                  {counted(centre.uses, 'use')}
                </text>
              </Mark>
            </>
          )
        }}
      </Chart>
    </>
  )
}
