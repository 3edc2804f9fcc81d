import { useQuery } from '@tanstack/react-query'
import { counted } from '../../core/text.ts'
import type { OddPairs } from '../../core/views/pairs.ts'
import { queryOf, store, useStore } from '../app/calls.ts'
import { save } from '../app/saving.ts'
import { Empty, Waiting } from '../components/Empty.tsx'
import { Choice } from '../components/Field.tsx'
import { Panel } from '../components/Panel.tsx'
import { percent, senseText } from '../components/Sense.tsx'
import { Quotes } from '../components/Sentence.tsx'
import type { TabProps } from './Senses.tsx'

function Pairs({ title, pairs, view }: { title: string; pairs: OddPairs['alike'] } & Pick<TabProps, 'view'>) {
  const { data: now = [] } = useStore(
    'lines',
    { against: 'all' },
    pairs.flatMap(({ uses }) => uses.map(({ row }) => row))
  )
  const senses = view.senses.map((sense) => [sense.id, senseText(sense)] as const)
  return (
    <Panel title={title}>
      {pairs.length === 0 && <p className="muted">None.</p>}
      {pairs.map(({ probability, uses }) => (
        <div key={uses[0].row} className="odd-pair" role="group" aria-label="Pair">
          <span className="muted">{percent(probability)} the same</span>
          {uses
            .map((use) => now.find(({ row }) => row === use.row) ?? use)
            .map((use) => (
              <div key={use.row}>
                <Quotes lines={[use]} />
                <Choice
                  label="Correct the tag"
                  value={undefined}
                  none="Correct…"
                  options={senses}
                  onChange={(sense) => sense && save(() => store.judge([use.row], { senses: [sense], queue: 'pairs' }))}
                />
              </div>
            ))}
        </div>
      ))}
    </Panel>
  )
}

export function PairsTab({ view, selection: { lemma, pos } }: TabProps) {
  // The list keeps still while its tags are corrected.
  const query = useQuery({ ...queryOf('lookup', 'pairs', { lemma, pos }), meta: { isSteady: true }, gcTime: 0 })
  if (!query.data) return <Waiting query={query} />
  const { learned, compared, differing, alike } = query.data
  if (compared === 0)
    return (
      <Empty title="There are no pairs to compare">
        <p>Tag some train items of this word in at least two senses.</p>
      </Empty>
    )
  return (
    <div className="scroll page">
      <p className="wide muted">
        A classifier learned from {counted(learned, 'pair')} of your tags whether two uses mean the same, and then
        compared {counted(compared, 'pair')} of uses that it had not seen.{' '}
        <button className="link" disabled={query.isFetching} onClick={() => query.refetch()}>
          Look again
        </button>
      </p>
      <Pairs title="One tag, but they seem to differ" pairs={differing} view={view} />
      <Pairs title="Two tags, but they seem the same" pairs={alike} view={view} />
    </div>
  )
}
