import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { counted } from '../../core/text.ts'
import { roundName } from '../../core/wording.ts'
import { queryOf, useStore } from '../app/calls.ts'
import { showSentences } from '../app/route.ts'
import { Empty, Waiting } from '../components/Empty.tsx'
import { Choice } from '../components/Field.tsx'
import { Sense } from '../components/Sense.tsx'
import { reviewRows } from '../components/Sentence.tsx'
import type { TabProps } from './Senses.tsx'
import { UseMap, type UseMapProps } from './UseMap.tsx'

function RoundMap({
  selection,
  seed,
  ...props
}: Pick<TabProps, 'selection'> & { seed: number } & Omit<UseMapProps, 'map'>) {
  const query = useQuery(queryOf('lookup', 'map', selection, seed))
  return query.data ? (
    <UseMap map={query.data} {...props} />
  ) : (
    <div className={props.isWide ? 'wide' : undefined}>
      <Waiting query={query}>Drawing the map…</Waiting>
    </div>
  )
}

export function MapTab({ view, selection }: TabProps) {
  const [seed, setSeed] = useState(1)
  const [beside, setBeside] = useState<string>()
  const [selected, setSelected] = useState<number[]>([])
  const { data: rounds = [] } = useStore('rounds')
  if (view.items < 3)
    return (
      <Empty title="There are too few uses for a map">
        Choose another split above, or import sentences with this lemma.
      </Empty>
    )
  const shown = [view.score.round ?? undefined, ...(beside ? [Number(beside)] : [])]
  const commonest = view.senses
    .filter(({ uses }) => uses > 0)
    .toSorted((a, b) => b.uses - a.uses)
    .slice(0, 12)
  return (
    <>
      <div className="bar">
        <Choice
          label="A second round"
          value={beside}
          none="one round"
          options={rounds.map((round) => [String(round.id), `beside ${roundName(round)}`])}
          onChange={setBeside}
        />
        <label>
          seed <input type="number" min={0} value={seed} onChange={({ target }) => setSeed(Number(target.value))} />
        </label>
        <span className="muted push">
          {selected.length > 0
            ? `${counted(selected.length, 'use')} selected`
            : 'Drag a lasso around uses, or click one'}
        </span>
        <button disabled={selected.length === 0} onClick={() => showSentences({ ...selection, rows: selected })}>
          Open in the concordance
        </button>
        <button disabled={selected.length === 0} onClick={() => reviewRows(selected)}>
          Review them
        </button>
      </div>
      <div className="scroll page">
        {shown.map((round, index) => (
          <RoundMap
            key={index}
            selection={{ ...selection, round }}
            seed={seed}
            title={`Uses of ${selection.lemma} in round ${round ?? '–'}`}
            isWide={!beside}
            selected={selected}
            onSelect={setSelected}
          />
        ))}
        <ul className="wide plain legend">
          {commonest.map((sense) => (
            <li key={sense.id} className="clipped">
              <Sense sense={sense} />
            </li>
          ))}
        </ul>
      </div>
    </>
  )
}
