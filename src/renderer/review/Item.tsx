import { useEffect, useRef, useState } from 'react'
import { FLAGS } from '../../core/project/types.ts'
import { spaced } from '../../core/text.ts'
import type { ReviewItem } from '../../core/views/review.ts'
import { useKeys } from '../app/keys.ts'
import { useDirection, useSummary } from '../app/project.ts'
import { go, showSentences } from '../app/route.ts'
import { CategoryDialog } from '../components/CategoryDialog.tsx'
import { Sentence } from '../components/Sentence.tsx'
import { Candidates } from './Candidates.tsx'
import { Evidence } from './Evidence.tsx'
import { FlagDialog, NoteDialog } from './JudgementDialogs.tsx'
import { TargetDialog } from './TargetDialog.tsx'
import { type Judging, seen } from './useJudging.ts'
import { useNumberKeys } from './useNumberKeys.ts'
import type { Queue } from './useQueue.ts'

const DIALOG_KEYS = { f: 'flag', n: 'note', c: 'category', t: 'target' } as const
type DialogName = (typeof DIALOG_KEYS)[keyof typeof DIALOG_KEYS]

function Facts({ item, judging, isAdjudicating }: { item: ReviewItem; judging: Judging; isAdjudicating: boolean }) {
  const decision = judging.decisionOf(item)
  const { lemma, pos, draft } = item
  return (
    <div className="row muted">
      <button className="link" onClick={() => go('senses', { entry: { lemma, pos } })}>
        {spaced(lemma)} ({pos})
      </button>
      <span className="clipped item-id">{item.id}</span>
      {item.split !== 'train' && <span className="badge">{item.split}: never trains</span>}
      {item.isBlind && <span className="badge">blind</span>}
      {isAdjudicating && <span className="badge">your judgement settles it</span>}
      {item.status === 'disputed' && <span className="badge bad">disputed</span>}
      {decision?.flag && <span className="badge bad">{FLAGS[decision.flag]}</span>}
      {item.unresolved.length > 0 && (
        <span className="bad">gold that the lexicon lacks: {item.unresolved.join(', ')}</span>
      )}
      {Object.entries(item.meta)
        .filter(([, value]) => value !== '')
        .slice(0, 8)
        .map(([name, value]) => (
          <span key={name} className="clipped item-id">
            {name}: {typeof value === 'string' ? value : JSON.stringify(value)}
          </span>
        ))}
      {decision?.note && (
        <span className="note">
          Note: <bdi>{decision.note}</bdi>
        </span>
      )}
      {draft && !decision && (
        <span className="note">
          Note, to be saved with your judgement: <bdi>{draft}</bdi>
        </span>
      )}
    </div>
  )
}

export function Item({
  item,
  queue,
  judging,
  isAdjudicating
}: {
  item: ReviewItem
  queue: Queue
  judging: Judging
  isAdjudicating: boolean
}) {
  const { file } = useSummary()
  const [dialog, setDialog] = useState<DialogName>()
  const [hint, setHint] = useState('')
  const numbers = useNumberKeys()
  const filter = useRef<HTMLInputElement>(null)
  const decision = judging.decisionOf(item)
  const similar = judging.preview?.row === item.row && decision ? judging.preview.similar : []
  const showSimilar = () =>
    showSentences({ lemma: item.lemma, pos: item.pos, against: 'all', rows: similar.map(({ row }) => row) })
  const close = () => setDialog(undefined)
  useEffect(() => void (item.isBlind || seen.add(`${file} ${item.row}`)), [file, item])

  function confirm(): void {
    const own = judging.current(item)
    if (own && !(isAdjudicating && item.status === 'disputed' && own === item.own)) return queue.move(1)
    const senses = [...(own?.senses ?? item.tag)]
    if (senses.length === 0) return setHint('There is no tag to confirm. Pick a sense by its number, or skip with ↓.')
    void judging.decide(item, { senses })
    queue.move(1)
  }

  useKeys((key) => {
    const [, shift, digit] = /^(Shift\+)?(\d)$/.exec(key) ?? []
    if (digit)
      return () =>
        numbers.press(Number(digit), item.candidates.length, (number) =>
          judging.pick(item, item.candidates[number - 1]!.id, Boolean(shift))
        )
    if (!key.endsWith('Shift')) numbers.flush()
    if (key in DIALOG_KEYS) return () => setDialog(DIALOG_KEYS[key as keyof typeof DIALOG_KEYS])
    return { Enter: confirm, s: similar.length > 0 && showSimilar, '/': () => filter.current?.focus() }[key]
  })

  return (
    <>
      <div className="content">
        <section className="passage stack" aria-label="Item" data-item={item.id}>
          <div dir={useDirection()} className="words" tabIndex={-1}>
            {item.before && <p className="muted">{item.before}</p>}
            <p className="sentence">
              <Sentence {...item} />
            </p>
            {item.after && <p className="muted">{item.after}</p>}
          </div>
          <Facts item={item} judging={judging} isAdjudicating={isAdjudicating} />
        </section>
        <Candidates
          item={item}
          chosen={decision?.senses ?? []}
          typed={numbers.typed}
          preview={judging.preview?.predictions.get(item.row)}
          filterRef={filter}
          onPick={(sense, adds) => judging.pick(item, sense, adds)}
        />
        <div className="hints row muted" onMouseDown={(event) => event.preventDefault()}>
          <button className="quiet" onClick={confirm}>
            <kbd>Enter</kbd> {decision ? 'next' : 'confirm'}
          </button>
          {hint && !decision ? (
            <span className="bad" role="status">
              {hint}
            </span>
          ) : (
            <span>digits pick, Shift adds</span>
          )}
          <button className="quiet" onClick={() => queue.move(1)}>
            <kbd>↓</kbd> skip
          </button>
          {Object.entries(DIALOG_KEYS).map(([key, name]) => (
            <button key={key} className="quiet" onClick={() => setDialog(name)}>
              <kbd>{key.toUpperCase()}</kbd> {name}
            </button>
          ))}
        </div>
      </div>
      <Evidence item={item} chosen={decision?.senses ?? []} similar={similar} onShowSimilar={showSimilar} />
      {dialog === 'flag' && <FlagDialog onFlag={(flag) => judging.decide(item, { flag })} onClose={close} />}
      {dialog === 'note' && (
        <NoteDialog
          note={decision?.note ?? item.draft ?? ''}
          onSave={(note) => judging.setNote(item, note)}
          onClose={close}
        />
      )}
      {dialog === 'category' && <CategoryDialog rows={[item.row]} meta={item.meta} onClose={close} />}
      {dialog === 'target' && <TargetDialog item={item} onAdded={queue.choose} onClose={close} />}
    </>
  )
}
