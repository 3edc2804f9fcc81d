import { maxIndex } from 'd3'
import { type Ref, useEffect, useRef, useState } from 'react'
import { counted, spaced } from '../../core/text.ts'
import type { ReviewItem } from '../../core/views/review.ts'
import { Chip, colourOf, Meter, percent, quoted } from '../components/Sense.tsx'
import { AddSenseDialog } from '../senses/AddSenseDialog.tsx'

type Candidate = ReviewItem['candidates'][number]

interface Props {
  item: ReviewItem
  chosen: string[]
  /** A first digit that waits for a second. */
  typed: number | undefined
  /** Probabilities that take in the judgements since the last round. */
  preview: Float32Array | undefined
  filterRef: Ref<HTMLInputElement>
  onPick(sense: string, adds: boolean): void
}

/** With more senses than this, those in question come first. */
const MANY = 6

function Row({
  sense,
  badges,
  isChosen,
  isTyped,
  onPick
}: {
  sense: Candidate
  badges: string[]
  isChosen: boolean
  isTyped: boolean
  onPick: Props['onPick']
}) {
  const row = useRef<HTMLButtonElement>(null)
  useEffect(
    () => void ((isChosen || isTyped) && row.current!.scrollIntoView({ block: 'nearest' })),
    [isChosen, isTyped]
  )
  const facts = [
    sense.file?.split('.')[1],
    sense.uses !== null && counted(sense.uses, 'use'),
    sense.group.length > 0 && `group ${sense.group.join('+')}`
  ]
  return (
    <button
      ref={row}
      className={isTyped ? 'candidate typed' : 'candidate'}
      aria-pressed={isChosen}
      onMouseDown={(event) => event.preventDefault()}
      onClick={({ shiftKey }) => onPick(sense.id, shiftKey)}
    >
      <Chip sense={sense} />
      <span className="gloss">
        <span>
          <bdi className="definition">{sense.definition}</bdi>{' '}
          {sense.synonyms.length > 0 && (
            <bdi className="muted">({sense.synonyms.slice(0, 4).map(spaced).join(', ')})</bdi>
          )}{' '}
          {badges.map((badge) => (
            <span key={badge} className={`badge ${badge}`}>
              {badge}
            </span>
          ))}
        </span>
        {sense.examples.length > 0 && (
          <i className="muted" dir="auto">
            {quoted(sense.examples.slice(0, 3))}
          </i>
        )}
        {sense.note && <bdi className="note">{sense.note}</bdi>}
      </span>
      <span className="belief">
        {sense.probability !== null && (
          <span className="number">
            <Meter share={sense.probability} colour={colourOf(sense.number)} /> <b>{percent(sense.probability)}</b>
          </span>
        )}
        <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
      </span>
    </button>
  )
}

export function Candidates({ item, chosen, typed, preview, filterRef, onPick }: Props) {
  const [words, setWords] = useState('')
  const [isAdding, setIsAdding] = useState(false)
  const isPreview = preview?.length === item.candidates.length && !item.isBlind
  const senses = item.candidates.map((sense, index) => (isPreview ? { ...sense, probability: preview[index]! } : sense))
  const answer = isPreview ? [senses[maxIndex(preview)]!.id] : item.answer
  const badgesOf = ({ id }: Candidate) => [
    ...(item.gold.includes(id) ? ['gold'] : []),
    ...(answer.includes(id) ? [isPreview ? 'preview' : 'model'] : []),
    ...(item.others.some((other) => other.senses.includes(id)) ? ['colleague'] : [])
  ]
  const matching = senses.filter(({ definition, examples, synonyms, note }) =>
    [definition, note, ...examples, ...synonyms].join(' ').toLowerCase().includes(words.toLowerCase())
  )
  const { first = [], rest = [] } = Object.groupBy(matching, (sense) =>
    senses.length > MANY && (badgesOf(sense).length > 0 || (sense.probability ?? 0) >= 0.1) ? 'first' : 'rest'
  )
  const rowOf = (sense: Candidate) => {
    const isChosen = chosen.includes(sense.id)
    return (
      <Row
        key={sense.id}
        sense={sense}
        badges={[...badgesOf(sense), ...(isChosen ? ['yours'] : [])]}
        isChosen={isChosen}
        isTyped={typed === sense.number}
        onPick={onPick}
      />
    )
  }
  return (
    <section className="scroll" aria-label="Candidates">
      {first.map(rowOf)}
      <div className="divider row muted">
        {senses.length === 0
          ? `The lexicon has no ${item.pos} “${spaced(item.lemma)}”. Change the lemma with T, or add a sense.`
          : first.length > 0
            ? counted(rest.length, 'other sense')
            : counted(senses.length, 'sense')}
        <button className="link push" onClick={() => setIsAdding(true)}>
          Add a sense
        </button>
        <input
          ref={filterRef}
          aria-label="Find a sense by its gloss"
          placeholder="/ find by gloss"
          size={14}
          value={words}
          onChange={({ target }) => setWords(target.value)}
          onKeyDown={({ key, currentTarget }) => (key === 'Enter' || key === 'Escape') && currentTarget.blur()}
        />
      </div>
      {rest.map(rowOf)}
      {isAdding && <AddSenseDialog entry={item} onClose={() => setIsAdding(false)} />}
    </section>
  )
}
