import { useState } from 'react'
import { counted, spaced } from '../../core/text.ts'
import type { LemmaView } from '../../core/views/senses.ts'
import { store } from '../app/calls.ts'
import { go, narrowed, showSentences } from '../app/route.ts'
import { save } from '../app/saving.ts'
import { TextBox } from '../components/Field.tsx'
import { Chip, colourOf, Meter, quoted, Sense } from '../components/Sense.tsx'
import { AddSenseDialog } from './AddSenseDialog.tsx'
import { Frames, synsetName } from './Relation.tsx'
import type { TabProps } from './Senses.tsx'

type Listed = LemmaView['senses'][number]

function Siblings({ sense, walkTo }: { sense: Listed; walkTo(synset: string): void }) {
  const more = sense.siblingCount - sense.siblings.length
  if (sense.siblingCount === 0) return null
  return (
    <p className="muted siblings">
      Siblings:{' '}
      {sense.siblings.map(({ id, lemmas, definition, number }) => (
        <button
          key={id}
          className="link"
          title={number ? `Also a candidate: ${definition}` : definition}
          onClick={() => walkTo(id)}
        >
          {number && <Chip sense={{ number }} />} {spaced(lemmas[0] ?? '…')}
        </button>
      ))}
      {more > 0 && (
        <button className="link" onClick={() => walkTo(sense.synset)}>
          and {more} more
        </button>
      )}
    </p>
  )
}

export function SenseList({ view, selection }: TabProps) {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set())
  const [isAdding, setIsAdding] = useState(false)
  const [entry, ids] = [{ lemma: selection.lemma, pos: selection.pos }, [...ticked]]
  const most = Math.max(1, ...view.senses.map(({ uses }) => uses))
  const walkTo = (synset: string) => go('senses', { entry, tab: 'Graph', synset })
  const change = (write: () => Promise<void>) => save(write).then(() => setTicked(new Set()))
  return (
    <>
      <div className="bar">
        <span className="muted">
          {ids.length > 0 ? `${counted(ids.length, 'sense')} ticked` : 'Tick senses to group or compare them'}
        </span>
        <button disabled={ids.length < 2} onClick={() => change(() => store.mergeSenses([ids]))}>
          Merge
        </button>
        <button
          disabled={!view.senses.some(({ id, group }) => ticked.has(id) && group.length > 0)}
          onClick={() => change(() => store.separateSenses(ids))}
        >
          Separate
        </button>
        <button
          disabled={ids.length !== 2}
          onClick={() => go('senses', { entry, tab: 'Side by side', pair: ids as [string, string] })}
        >
          Compare
        </button>
        <button className="push" onClick={() => setIsAdding(true)}>
          Add a sense…
        </button>
      </div>
      <div className="scroll">
        {[...Map.groupBy(view.senses, ({ hypernyms }) => hypernyms[0]?.id)].map(([id, senses]) => (
          <section key={id ?? ''} className="family">
            <h3 className="clipped">
              {id ? (
                <>
                  under{' '}
                  <button className="link" onClick={() => walkTo(id)}>
                    {synsetName(senses[0]!.hypernyms[0]!)}
                  </button>{' '}
                  <span>{senses[0]!.hypernyms[0]!.definition}</span>
                </>
              ) : (
                'with no hypernym'
              )}
            </h3>
            {senses.map((sense) => (
              <div key={sense.id} className="listed">
                <input
                  type="checkbox"
                  aria-label={`Sense ${sense.number}`}
                  checked={ticked.has(sense.id)}
                  onChange={() => setTicked(ticked.symmetricDifference(new Set([sense.id])))}
                />
                <div>
                  <p className="definition">
                    <Sense sense={sense} />{' '}
                    {sense.group.length > 0 && <span className="badge">group {sense.group.join('+')}</span>}
                  </p>
                  {sense.examples.length > 0 && (
                    <p dir="auto">
                      <i className="muted">{quoted(sense.examples)}</i>
                    </p>
                  )}
                  <Frames sense={sense} />
                  <Siblings sense={sense} walkTo={walkTo} />
                </div>
                <div className="figures">
                  <p className="number">
                    {sense.uses > 0 ? (
                      <button className="link" onClick={() => showSentences(narrowed(selection, { tag: sense.id }))}>
                        {counted(sense.uses, 'use')}
                      </button>
                    ) : (
                      <span className="muted">no uses</span>
                    )}
                    {sense.uses > 0 && view.score.round && (
                      <>
                        ,{' '}
                        <button
                          className="link"
                          onClick={() => showSentences(narrowed(selection, { tag: sense.id, result: 'right' }))}
                        >
                          {sense.right} right
                        </button>
                      </>
                    )}{' '}
                    <Meter share={sense.uses / most} colour={colourOf(sense.number)} />
                  </p>
                  <p className="muted clipped">
                    {sense.id}
                    {sense.file && ` · ${sense.file}`}
                  </p>
                  <TextBox
                    label={`Your guideline for sense ${sense.number}`}
                    value={sense.note}
                    onChange={(note) => save(() => store.setSenseNote(sense.id, note ?? ''))}
                  />
                </div>
              </div>
            ))}
          </section>
        ))}
      </div>
      {isAdding && <AddSenseDialog entry={entry} onClose={() => setIsAdding(false)} />}
    </>
  )
}
