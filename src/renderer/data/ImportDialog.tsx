import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { ItemRole } from '../../core/formats/columns.ts'
import { PARTS_OF_SPEECH } from '../../core/lexicon/lexicon.ts'
import type { ImportOptions, ImportReport } from '../../core/project/import.ts'
import { counted, spaced } from '../../core/text.ts'
import { importLines } from '../../core/wording.ts'
import type { Given } from '../../main/services/sources.ts'
import { attempt, jobs, queryOf, type Result } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { Dialog } from '../components/Dialog.tsx'
import { asOptions, Check, Choice, Field, TextBox } from '../components/Field.tsx'
import { Sentence } from '../components/Sentence.tsx'
import { SplitChoice } from '../components/Split.tsx'

const ROLES: [ItemRole, string][] = [
  ['text', 'Sentence'],
  ['left', 'Left context'],
  ['node', 'Node'],
  ['right', 'Right context'],
  ['lemma', 'Lemma'],
  ['gold', 'Sense'],
  ['pos', 'Part of speech'],
  ['id', 'Id'],
  ['document', 'Document'],
  ['split', 'Split']
]

const describe = (report: ImportReport) => [`Added ${counted(report.added, 'item')}.`, ...importLines(report)].join(' ')

function Preview({
  preview: { items, count, sentences, repeated, isWhole, problems, failure, format }
}: {
  preview: Result<'lookup', 'previewImport'>
}) {
  return (
    <div className="preview stack" tabIndex={0} role="group" aria-label="Preview">
      {failure && <p className="bad">{failure}</p>}
      <p className="muted">
        {format && `${format}. `}
        {counted(count, 'item')} in {isWhole ? '' : 'the first '}
        {counted(sentences, 'sentence')}.{repeated > 0 && ` ${repeated} of the sentences repeat an earlier one.`}
      </p>
      {problems.length > 0 && (
        <ul className="plain bad">
          {problems.map((problem) => (
            <li key={problem}>{problem}</li>
          ))}
        </ul>
      )}
      {items.length > 0 && (
        <table>
          <thead>
            <tr>
              <th style={{ width: '100%' }}>sentence</th>
              <th>lemma</th>
              <th>gold</th>
            </tr>
          </thead>
          <tbody>
            {items.map((item, index) => (
              <tr key={index}>
                <td className="fills" dir="auto">
                  <Sentence {...item} reach={45} />
                </td>
                <td>{spaced(item.lemma)}</td>
                <td>{item.gold.join(' ')}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  )
}

export function ImportDialog({
  sources,
  pos,
  onClose
}: {
  sources: Given[]
  pos: ImportOptions['pos']
  onClose(): void
}) {
  const [options, setOptions] = useState<ImportOptions>({ pos })
  const set = (changes: Partial<ImportOptions>) => setOptions({ ...options, ...changes })
  const { data: preview, error } = useQuery({
    ...queryOf('lookup', 'previewImport', sources[0]!, options),
    placeholderData: keepPreviousData,
    gcTime: 0
  })
  const name = typeof sources[0] === 'string' ? sources[0].split(/[\\/]/).at(-1) : 'the pasted text'
  const { names = [], roles = {} } = preview?.columns ?? {}
  const submit = () => void attempt(async () => notify(describe(await jobs.import(sources, options))))
  return (
    <Dialog
      title={`Import ${name}${sources.length > 1 ? ` and ${sources.length - 1} more` : ''}`}
      action="Import"
      isWide
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="row">
        <Choice
          label="Parts of speech"
          value={options.pos.length === 1 ? options.pos[0] : undefined}
          none="all words"
          options={PARTS_OF_SPEECH.map((pos) => [pos, `${pos}s`])}
          onChange={(pos) => set({ pos: pos ? [pos] : PARTS_OF_SPEECH })}
        />
        <SplitChoice
          value={options.split}
          none="its own split, else train"

          onChange={(split) => set({ split })}
        />
        <TextBox label="Only this lemma" value={options.lemma} onChange={(lemma) => set({ lemma })} />
        <TextBox label="Prefix for ids" value={options.prefix} onChange={(prefix) => set({ prefix })} />
        <Check
          label="leave out rows that cannot be read"
          checked={options.skipUnreadable}
          onChange={(skipUnreadable) => set({ skipUnreadable })}
        />
      </div>
      {names.length > 0 && (
        <div className="roles">
          {ROLES.map(([role, title]) => (
            <Field key={role} label={title}>
              <Choice
                label={`${title} column`}
                value={names[roles[role] ?? -1]}
                none="–"
                options={asOptions(names)}
                onChange={(column = '') => set({ columns: { ...options.columns, [role]: column } })}
              />
            </Field>
          ))}
        </div>
      )}
      {preview ? <Preview preview={preview} /> : <p className="preview muted">{error?.message ?? 'Reading…'}</p>}
    </Dialog>
  )
}
