import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { type Flag, FLAGS, type Verdict } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { attempt, jobs, queryOf, shell, store } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { useSummary } from '../app/project.ts'
import { save } from '../app/saving.ts'
import { CategoryDialog } from '../components/CategoryDialog.tsx'
import { Dialog } from '../components/Dialog.tsx'
import { Field } from '../components/Field.tsx'
import { senseText } from '../components/Sense.tsx'

const MOST_EXAMPLES = 500

function TagDialog({
  rows,
  onJudge,
  onClose
}: {
  rows: number[]
  onJudge(verdict: Partial<Verdict>): unknown
  onClose(): void
}) {
  const { data: senses } = useQuery(queryOf('store', 'sharedSenses', rows))
  if (!senses) return null
  const submit = (form: FormData) => {
    const [choice, note] = [String(form.get('choice')), String(form.get('note')).trim()]
    void onJudge(Object.hasOwn(FLAGS, choice) ? { flag: choice as Flag, note } : { senses: [choice], note })
  }
  return (
    <Dialog title={`Tag ${counted(rows.length, 'line')}`} action="Tag" onSubmit={submit} onClose={onClose}>
      <Field label={senses.length > 0 ? 'Sense or flag' : 'Flag. A sense needs lines of one lemma.'}>
        <select name="choice" required defaultValue="">
          <option value="" disabled>
            Choose…
          </option>
          {senses.map((sense) => (
            <option key={sense.id} value={sense.id}>
              {senseText(sense)}
            </option>
          ))}
          {Object.entries(FLAGS).map(([flag, text]) => (
            <option key={flag} value={flag}>
              Flag: {text}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Note">
        <input name="note" dir="auto" />
      </Field>
      <p className="muted">One undo takes them all back.</p>
    </Dialog>
  )
}

/** What can be done with the selected `rows`. `children` tells how many lines there are. */
export function Actions({
  selection,
  rows,
  onDone,
  onReview,
  children
}: {
  selection: Selection
  rows: number[]
  onDone(): void
  onReview(): void
  children: ReactNode
}) {
  const { round } = useSummary()
  const [dialog, setDialog] = useState<'tag' | 'category'>()
  const close = () => setDialog(undefined)
  const tooFew = rows.length === 0
  const judge = async (verdict: Partial<Verdict>) =>
    (await save(() =>
      store.judge(rows, {
        ...verdict,
        bulk: rows.length > 1,
        round: selection.round ?? round?.id,
        queue: 'concordance'
      })
    )) && onDone()
  const saveExamples = (kind: 'txt' | 'tex') =>
    attempt(async () => notify(`Saved ${await shell.saveExamples(kind, await store.quotes(rows))}.`))
  const copyExamples = () =>
    attempt(async () =>
      shell
        .copyExamples(await store.quotes(rows))
        .then(() => notify(`Copied ${counted(rows.length, 'numbered example')}.`))
    )
  const saveAll = async () => {
    const { items, files } = await jobs.export(selection, { format: 'csv' }, await shell.chooseSave('concordance.csv'))
    notify(`Saved ${counted(items, 'line')} in ${files[0]}.`)
  }
  return (
    <div className="bar actions">
      <span>
        {children}
        {rows.length > 0 && `, ${rows.length.toLocaleString('en')} selected`}
      </span>
      <button className="primary" disabled={tooFew} onClick={() => setDialog('tag')}>
        Tag…
      </button>
      <button disabled={tooFew} onClick={() => setDialog('category')}>
        Set a category…
      </button>
      <button onClick={onReview}>Review {rows.length > 1 ? 'the selected' : 'these'}</button>
      <fieldset className="row push" disabled={tooFew || rows.length > MOST_EXAMPLES}>
        <span className="muted">As numbered examples:</span>
        <button onClick={copyExamples}>Copy</button>
        <button onClick={() => saveExamples('txt')}>Text</button>
        <button onClick={() => saveExamples('tex')}>LaTeX</button>
      </fieldset>
      <button onClick={() => attempt(saveAll)}>All as CSV</button>
      {dialog === 'tag' && <TagDialog rows={rows} onJudge={judge} onClose={close} />}
      {dialog === 'category' && <CategoryDialog rows={rows} onClose={close} />}
    </div>
  )
}
