import type { Meta } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import { useState } from 'react'
import { store, useStore } from '../app/calls.ts'
import { useSummary } from '../app/project.ts'
import { save } from '../app/saving.ts'
import { Dialog } from './Dialog.tsx'
import { Field } from './Field.tsx'

const SUGGESTED = ['construction', 'metaphor', 'cause of the error']

export function CategoryDialog({ rows, meta = {}, onClose }: { rows: number[]; meta?: Meta; onClose(): void }) {
  const { ownFields } = useSummary()
  const [name, setName] = useState(ownFields.at(-1) ?? '')
  const { data: values = [] } = useStore('fieldValues', name)
  const current = Object.hasOwn(meta, name) ? String(meta[name]) : ''
  return (
    <Dialog
      title={`Set a category on ${counted(rows.length, 'item')}`}
      action="Set"
      onClose={onClose}
      onSubmit={(form) => void save(() => store.setField(rows, name, String(form.get('value'))))}
    >
      <Field label="Category">
        <input required list="category-names" value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Value; an empty one clears it">
        <input key={current} name="value" list="category-values" defaultValue={current} />
      </Field>
      <datalist id="category-names">
        {[...new Set([...ownFields, ...SUGGESTED])].map((known) => (
          <option key={known}>{known}</option>
        ))}
      </datalist>
      <datalist id="category-values">
        {values.map((known) => (
          <option key={known}>{known}</option>
        ))}
      </datalist>
    </Dialog>
  )
}
