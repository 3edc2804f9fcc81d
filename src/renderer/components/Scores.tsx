import type { Score } from '../../core/analysis/scores.ts'
import { counted } from '../../core/text.ts'
import type { Evaluation } from '../../core/views/evaluate.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { between, decimal } from '../../core/wording.ts'
import { narrowed, showSentences } from '../app/route.ts'

export const SCORED = { result: ['right', 'wrong', 'unanswered'] }

function One({
  title,
  score,
  selection,
  hasErrors
}: {
  title: string
  score: Score
  selection: Selection
  hasErrors?: boolean
}) {
  return (
    <div>
      <h3>{title}</h3>
      <p>
        <span className="big">{decimal(score.f1)}</span> <span className="muted">{between(score.interval)}</span>
      </p>
      <p className="muted">
        baseline {decimal(score.baseline)} ·{' '}
        <button className="link" onClick={() => showSentences(narrowed(selection, SCORED))}>
          {counted(score.items, 'item')}
        </button>
        {hasErrors && (
          <>
            {' '}
            ·{' '}
            <button className="link" onClick={() => showSentences(narrowed(selection, { result: 'wrong' }))}>
              {counted(score.errors, 'error')}
            </button>
          </>
        )}
      </p>
    </div>
  )
}

/** The baseline is the most frequent sense, and the range is the 95% interval. */
export function Scores({ score, selection }: { score: Evaluation; selection: Selection }) {
  const { coarse, againstAllTags, overLemmas, unanswered } = score
  return (
    <div className="scores wide" role="group" aria-label="Scores">
      {unanswered > 0 && (
        <div>
          <h3>Right, of the items that it predicts</h3>
          <p className="big">{decimal(score.precision)}</p>
          <p className="muted">
            <button className="link" onClick={() => showSentences(narrowed(selection, { result: 'unanswered' }))}>
              {counted(unanswered, 'item')}
            </button>{' '}
            with no prediction
          </p>
        </div>
      )}
      <One
        title={
          selection.against && selection.split !== 'train'
            ? 'F1, with corrections that were not blind'
            : 'F1, with its 95% interval'
        }
        score={score}
        selection={selection}
        hasErrors
      />
      {coarse && <One title="F1 by your sense groups" score={coarse} selection={selection} />}
      {againstAllTags && (
        <One
          title="F1 against all tags (not blind, so too high)"
          score={againstAllTags}
          selection={{ ...selection, against: 'all' }}
        />
      )}
      {overLemmas.lemmas > 1 && (
        <div>
          <h3>Averaged over {counted(overLemmas.lemmas, 'lemma')}</h3>
          <p className="big">{decimal(overLemmas.f1)}</p>
          <p className="muted">baseline {decimal(overLemmas.baseline)}, the most frequent sense</p>
        </div>
      )}
    </div>
  )
}
