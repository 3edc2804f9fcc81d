import { useState } from 'react'
import type { Pos } from '../../core/lexicon/lexicon.ts'
import { formOf, joinedSpans, sliceOf, type Span, spaced, wordsOf } from '../../core/text.ts'
import type { ReviewItem } from '../../core/views/review.ts'
import { store, useStore } from '../app/calls.ts'
import { useDirection } from '../app/project.ts'
import { save } from '../app/saving.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Field } from '../components/Field.tsx'

/** A word, or a single character in a script that has no spaces. */
const UNIT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]\p{M}*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}\u200C])+/gu

export function TargetDialog({
  item,
  onAdded,
  onClose
}: {
  item: ReviewItem
  onAdded(row: number): void
  onClose(): void
}) {
  const words = wordsOf(item.text, UNIT)
  const isUnder = ([start, end]: Span) => item.spans.some((span) => span[0] < end && start < span[1])
  const [chosen, setChosen] = useState(
    () => new Set(words.flatMap(({ span }, index) => (isUnder(span) ? [index] : [])))
  )
  const [isAdding, setIsAdding] = useState(false)
  const picked = words.filter((_, index) => chosen.has(index))
  // Two characters that merely have one between them are not one word.
  const spans = joinedSpans(picked.map(({ span }) => span)).flatMap((span) =>
    words.some((word, index) => !chosen.has(index) && word.span[0] >= span[0] && word.span[1] <= span[1])
      ? picked.map((word) => word.span).filter(([start]) => start >= span[0] && start < span[1])
      : [span]
  )
  const { data: choices = [] } = useStore(
    'lemmaChoices',
    picked.map(({ form }) => form)
  )

  function submit(form: FormData) {
    const [lemma, pos] = String(form.get('entry') ?? `\t${item.pos}`).split('\t') as [string, Pos]
    const target = { lemma: String(form.get('other')).trim() || lemma, pos, spans }
    if (isAdding) void save(() => store.addTarget(item.row, target)).then((done) => done && onAdded(done.result))
    else void save(() => store.changeTarget(item.row, target))
  }
  return (
    <Dialog
      title={isAdding ? 'Add a target to this sentence' : 'Change the target'}
      action={isAdding ? 'Add' : 'Change'}
      isWide
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="sentence word-picker" dir={useDirection()}>
        {words.map(({ form, span }, index) => (
          <span key={index}>
            {sliceOf(item.text, words[index - 1]?.span[1] ?? 0, span[0])}
            <button
              type="button"
              aria-pressed={chosen.has(index)}
              onClick={() => setChosen(chosen.symmetricDifference(new Set([index])))}
            >
              {form}
            </button>
          </span>
        ))}
        {sliceOf(item.text, words.at(-1)?.span[1] ?? 0)}
      </p>
      <p className="muted">
        Choose the target's words. They need not stand together.{' '}
        {spans.length > 0 && (
          <>
            It is now{' '}
            <b>
              <bdi>{formOf(item.text, spans)}</bdi>
            </b>
            .
          </>
        )}
      </p>
      <div className="row low">
        <Field label="Lemma">
          <select name="entry" key={JSON.stringify(choices)} disabled={choices.length === 0}>
            {choices.map(({ lemma, pos }) => (
              <option key={`${lemma}\t${pos}`} value={`${lemma}\t${pos}`}>
                {spaced(lemma)} ({pos})
              </option>
            ))}
          </select>
        </Field>
        <Field label="or another">
          <input name="other" dir="auto" required={choices.length === 0} />
        </Field>
        <label className="push">
          <input
            type="checkbox"
            checked={isAdding}
            onChange={({ target }) => {
              setIsAdding(target.checked)
              if (target.checked) setChosen(new Set())
            }}
          />
          Add a new target, and leave this one as it is
        </label>
      </div>
    </Dialog>
  )
}
