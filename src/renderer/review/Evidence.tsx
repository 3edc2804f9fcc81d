import { useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { FLAGS } from '../../core/project/types.ts'
import type { Line } from '../../core/views/concordance.ts'
import type { ReviewItem } from '../../core/views/review.ts'
import { queryOf } from '../app/calls.ts'
import { go } from '../app/route.ts'
import { Chip, Sense } from '../components/Sense.tsx'
import { Quotes } from '../components/Sentence.tsx'
import { Frames, Relation } from '../senses/Relation.tsx'

/** Someone who is running through the queue should not keep the model busy. */
const PAUSE_MILLISECONDS = 200

function Pair({ item, ids }: { item: ReviewItem; ids: [string, string] }) {
  const { data } = useQuery(queryOf('store', 'relationBetween', ids))
  return (
    <section className="stack">
      <h2 className="row">
        The two senses{' '}
        <button
          className="link push"
          onClick={() => go('senses', { entry: { lemma: item.lemma, pos: item.pos }, tab: 'Side by side', pair: ids })}
        >
          side by side
        </button>
      </h2>
      {ids
        .map((id) => item.candidates.find((sense) => sense.id === id)!)
        .map((sense) => (
          <div key={sense.id}>
            <p>
              <Sense sense={sense} />
            </p>
            <Frames sense={sense} />
          </div>
        ))}
      {data && <Relation {...data} />}
    </section>
  )
}

function Nearest({ row }: { row: number }) {
  const [enabled, setEnabled] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setEnabled(true), PAUSE_MILLISECONDS)
    return () => clearTimeout(timer)
  }, [])
  const { data, error } = useQuery({
    ...queryOf('lookup', 'nearest', row),
    enabled,
    meta: { isSteady: true },
    gcTime: 0
  })
  return (
    <section>
      <h2>Nearest tagged uses</h2>
      {data?.length ? (
        <Quotes lines={data} reach={60} />
      ) : (
        <p className="muted">{error?.message ?? (data ? 'No other use of this lemma is tagged.' : 'Looking…')}</p>
      )}
    </section>
  )
}

export function Evidence({
  item,
  chosen,
  similar,
  onShowSimilar
}: {
  item: ReviewItem
  chosen: string[]
  similar: Line[]
  onShowSimilar(): void
}) {
  const likeliest = item.candidates
    .filter(({ probability }) => probability !== null)
    .toSorted((a, b) => b.probability! - a.probability!)
    .map(({ id }) => id)
  const [first, second] = new Set([
    ...chosen.slice(0, 1),
    ...item.gold.slice(0, 1),
    ...item.others.flatMap(({ senses }) => senses),
    ...likeliest
  ])
  if (item.isBlind) return null
  return (
    <aside className="evidence stack" aria-label="Evidence" tabIndex={0}>
      {similar.length > 0 && (
        <section className="similar">
          <h2>These may need the same correction</h2>
          <Quotes lines={similar} reach={60} />
          <button onClick={onShowSimilar}>
            <kbd>S</kbd> Open them to tag
          </button>
        </section>
      )}
      {item.others.length > 0 && (
        <section>
          <h2>Colleagues</h2>
          {item.others.map(({ id, annotator, labels, flag, note, adjudicates }) => (
            <p key={id}>
              <b>{annotator}</b>
              {adjudicates && ' (adjudicating)'}{' '}
              {labels.map((sense) => (
                <Chip key={sense.id} sense={sense} />
              ))}{' '}
              {flag && FLAGS[flag]} <bdi className="muted">{note}</bdi>
            </p>
          ))}
        </section>
      )}
      {first && second && <Pair item={item} ids={[first, second]} />}
      <Nearest row={item.row} />
    </aside>
  )
}
