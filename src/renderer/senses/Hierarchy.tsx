// The lemma's senses as an indented tree, with the model's confusions as arcs beside it.
import { hierarchy, max, scaleLinear, scaleSqrt } from 'd3'
import { useState } from 'react'
import { counted, spaced } from '../../core/text.ts'
import type { Branch } from '../../core/views/senses.ts'
import { KINSHIP_NAMES } from '../../core/wording.ts'
import { narrowed, showSentences } from '../app/route.ts'
import { Chart, fitted, Mark } from '../charts/Chart.tsx'
import { SenseDot } from '../charts/parts.tsx'
import { showConfusion } from '../components/Confusions.tsx'
import { Check } from '../components/Field.tsx'
import { colourOf } from '../components/Sense.tsx'
import { synsetName } from './Relation.tsx'
import type { TabProps } from './Senses.tsx'

const [ROW, INDENT, BAR, MOST_ARCS] = [22, 18, 90, 10]

export function Hierarchy({ view, selection, walkTo }: TabProps & { walkTo(synset: string): void }) {
  const [showsAll, setShowsAll] = useState(view.hierarchyInUse.length === 0 || view.senses.length <= 12)
  const [focus, setFocus] = useState<string>()
  const nodes = (showsAll ? view.hierarchy : view.hierarchyInUse).flatMap((root) => {
    const own: ReturnType<typeof hierarchy<Branch>>[] = []
    hierarchy(root).eachBefore((node) => own.push(node))
    return own
  })
  const y = (index: number) => ROW * (index + 0.5)
  const placeOf = (sense: string) => nodes.findIndex(({ data }) => data.sense === sense)
  const arcs = view.confusions
    .filter(({ tag, predicted }) => placeOf(predicted) >= 0 && (!focus || tag === focus || predicted === focus))
    .slice(0, MOST_ARCS)
  const [bar, thickness] = [
    scaleLinear([0, max(view.senses, ({ uses }) => uses) || 1], [0, BAR - 40]),
    scaleSqrt([0, view.confusions[0]?.count ?? 1], [0.5, 4])
  ]
  const span = ({ tag, predicted }: (typeof arcs)[number]) => Math.abs(placeOf(tag) - placeOf(predicted))
  const senseOf = (id: string | null) => view.senses.find((sense) => sense.id === id)
  const caption = `Bars count uses. The arcs are the ${arcs.length} most frequent confusions, from tag to prediction (the dot): solid if the two are siblings, hypernym and troponym or a verb group, else dashed. Point at a sense to see only its own. A name opens its neighbourhood.`

  return (
    <Chart
      title={`Senses of ${spaced(selection.lemma)} under their hypernyms`}
      isWide
      height={ROW * nodes.length}
      minWidth={640}
      caption={caption}
      controls={
        view.hierarchyInUse.length > 0 && (
          <span className="row">
            <Check label="also senses not in use" checked={showsAll} onChange={setShowsAll} />
          </span>
        )
      }
    >
      {(width) => {
        const edge = Math.min(width - 320, 860)
        return (
          <>
            {nodes.map((node, index) => {
              const [{ data, depth, parent }, sense] = [node, senseOf(node.data.sense)]
              const x = INDENT * depth + 11
              const name = `${data.skipped > 0 && parent ? '… ' : ''}${synsetName(data)}: ${data.definition}`
              return (
                <g
                  key={data.id}
                  onPointerEnter={() => setFocus(sense?.id)}
                  onPointerLeave={() => setFocus(undefined)}
                  onFocus={() => setFocus(sense?.id)}
                  onBlur={() => setFocus(undefined)}
                >
                  <rect
                    y={ROW * index}
                    width={edge}
                    height={ROW}
                    fill="var(--hover)"
                    fillOpacity={sense && sense.id === focus ? 1 : 0}
                  />
                  {parent ? (
                    <path
                      className="edge"
                      d={`M${x - INDENT} ${y(nodes.indexOf(parent)) + 9}V${y(index)}H${x - (sense ? 10 : 3)}`}
                    />
                  ) : (
                    index > 0 && <line className="rule" x2={edge} y1={ROW * index} y2={ROW * index} />
                  )}
                  <Mark label={name} onOpen={() => walkTo(data.id)}>
                    {sense ? (
                      <SenseDot number={sense.number} x={x} y={y(index)} />
                    ) : (
                      <circle cx={x} cy={y(index)} r={3} className="faint" />
                    )}
                    <text x={x + 15} y={y(index)} dy="0.35em" className={sense ? undefined : 'faint'}>
                      {fitted(sense?.definition ?? name, edge - BAR - x - 25)}
                    </text>
                  </Mark>
                  {sense && sense.uses > 0 && (
                    <Mark
                      label={`sense ${sense.number}: ${counted(sense.uses, 'use')}`}
                      onOpen={() => showSentences(narrowed(selection, { tag: sense.id }))}
                    >
                      <rect
                        x={edge - 6 - bar(sense.uses) - 1}
                        y={y(index) - 4}
                        width={bar(sense.uses) + 1}
                        height={8}
                        fill={colourOf(sense.number)}
                      />
                      <text x={edge - 12 - bar(sense.uses)} y={y(index)} dy="0.35em" textAnchor="end">
                        {sense.uses}
                      </text>
                    </Mark>
                  )}
                </g>
              )
            })}
            {/* Each arc has a lane of its own, the shortest innermost. */}
            {arcs
              .toSorted((a, b) => span(a) - span(b))
              .map(({ tag, predicted, count, relation }, lane) => {
                const [from, to] = [y(placeOf(tag)) + 4, y(placeOf(predicted)) - 4]
                const reach = Math.min(34, (width - edge - 30) / MOST_ARCS) * (lane + 1)
                const turn = 7 * Math.sign(to - from)
                const [colour, isClose] = [
                  colourOf(senseOf(tag)!.number),
                  relation !== 'lexicographer-file' && relation !== 'unrelated'
                ]
                return (
                  <Mark
                    key={`${tag} ${predicted}`}
                    label={`${senseOf(tag)!.number} taken for ${senseOf(predicted)!.number}: ${count} (${KINSHIP_NAMES[relation]})`}
                    onOpen={() => showConfusion(selection, selection, tag, predicted)}
                  >
                    <path
                      d={`M${edge} ${from}H${edge + reach - 8}q8 0 8 ${turn}V${to - turn}q0 ${turn} -8 ${turn}H${edge + 4}`}
                      fill="none"
                      stroke={colour}
                      strokeOpacity={0.65}
                      strokeWidth={thickness(count)}
                      strokeDasharray={isClose ? undefined : '5 3'}
                    />
                    <text
                      x={edge + reach + 5}
                      y={(from + to) / 2}
                      dy="0.35em"
                      fontSize={11}
                      fontWeight={600}
                      fill={colour}
                    >
                      {count}
                    </text>
                    <circle cx={edge + 4} cy={to} r={thickness(count) / 2 + 2} fill={colour} />
                  </Mark>
                )
              })}
          </>
        )
      }}
    </Chart>
  )
}
