import { counted, spaced } from '../../core/text.ts'
import type { Contrast } from '../../core/views/contrast.ts'
import { useStore } from '../app/calls.ts'
import { adjust, narrowed, showSentences, usePlace } from '../app/route.ts'
import { showConfusion } from '../components/Confusions.tsx'
import { Empty, Waiting } from '../components/Empty.tsx'
import { Choice } from '../components/Field.tsx'
import { Panel } from '../components/Panel.tsx'
import { quoted, Sense, senseText } from '../components/Sense.tsx'
import { Quotes } from '../components/Sentence.tsx'
import { Frames, Relation, synsetName } from './Relation.tsx'
import type { TabProps } from './Senses.tsx'

type Side = Contrast['sides'][number]

function Typical({
  title,
  words,
  selection
}: {
  title: string
  words: Side['objects']
  selection: TabProps['selection']
}) {
  if (words.length === 0) return null
  return (
    <div>
      <h3>{title}</h3>
      <p className="row">
        {words.map(({ word, rows, other }) => (
          <button
            key={word}
            className="link"
            title={`${rows.length} here, ${other} with the other sense`}
            onClick={() => showSentences({ ...selection, rows }, 'right')}
          >
            {word} <span className="muted">{rows.length}</span>
          </button>
        ))}
      </p>
    </div>
  )
}

function Pair({ view, selection, pair }: TabProps & { pair: [string, string] }) {
  const all = { ...selection, against: 'all' as const }
  const query = useStore('contrast', all, pair)
  const place = usePlace('senses')
  if (!query.data) return <Waiting query={query} />
  const { sides, borderline } = query.data
  const choose = (side: number, id: string) =>
    adjust('senses', {
      ...place,
      pair: (id === pair[1 - side] ? pair.toReversed() : pair.with(side, id)) as [string, string]
    })
  return (
    <div className="scroll page" aria-busy={query.isFetching}>
      <div className="wide">
        <Relation {...query.data} />
      </div>
      {sides.map(({ sense, uses, sampled, takenForOther, objects, particles, clearest }, side) => (
        <section key={side} className="stack side-of-pair">
          <Choice
            label={side === 0 ? 'First sense' : 'Second sense'}
            value={pair[side]}
            options={view.senses.map((one) => [one.id, senseText(one)])}
            onChange={(id) => choose(side, id!)}
          />
          <p className="definition">
            <Sense sense={sense} />
          </p>
          <p className="muted">
            {[
              sense.synonyms.map(spaced).join(', '),
              sense.hypernyms[0] && `under ${synsetName(sense.hypernyms[0])}`,
              sense.file
            ]
              .filter(Boolean)
              .join(' · ')}
          </p>
          {sense.examples.length > 0 && (
            <p dir="auto">
              <i>{quoted(sense.examples)}</i>
            </p>
          )}
          <Frames sense={sense} />
          {sense.note && <p className="note">{sense.note}</p>}
          <p>
            <button className="link" onClick={() => showSentences(narrowed(all, { sense: sense.id }), 'right')}>
              {counted(uses, 'use')}
            </button>
            , of which the model takes{' '}
            <button className="link" onClick={() => showConfusion(all, selection, sense.id, pair[1 - side]!)}>
              {takenForOther} for the other sense
            </button>
            .
          </p>
          <Typical
            title={`Typical objects${sampled < uses ? `, in ${sampled} of its uses` : ''}`}
            words={objects}
            selection={all}
          />
          <Typical title="Typical particles and prepositions" words={particles} selection={all} />
          {clearest && (
            <div>
              <h3>Its clearest use</h3>
              <Quotes lines={[clearest]} />
            </div>
          )}
        </section>
      ))}
      <Panel
        title="Borderline uses"
        isWide
        controls={
          borderline.length > 0 && (
            <button className="link" onClick={() => showSentences({ ...all, rows: borderline.map(({ row }) => row) })}>
              in the concordance
            </button>
          )
        }
      >
        {borderline.length > 0 ? (
          <Quotes lines={borderline} reach={140} />
        ) : (
          <p className="muted">The model is torn between these two on no use.</p>
        )}
      </Panel>
    </div>
  )
}

export function SideBySide({ view, selection }: TabProps) {
  const ids = view.senses.map(({ id }) => id)
  const worst = view.confusions.find(({ predicted }) => ids.includes(predicted))
  const { pair = worst ? [worst.tag, worst.predicted] : [ids[0]!, ids[1]!] } = usePlace('senses')
  return ids.length < 2 ? (
    <Empty title="This lemma has no two senses to compare" />
  ) : (
    <Pair view={view} selection={selection} pair={pair} />
  )
}
