import { useState } from 'react'
import { type Entry, normalLemma } from '../../core/lexicon/lexicon.ts'
import { spaced } from '../../core/text.ts'
import { store, useStore } from '../app/calls.ts'
import { save } from '../app/saving.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Field } from '../components/Field.tsx'
import { senseText } from '../components/Sense.tsx'

export function AddSenseDialog({ entry: { lemma, pos }, onClose }: { entry: Entry; onClose(): void }) {
  const [above, setAbove] = useState('')
  const { data: senses = [] } = useStore('senses', { lemma: normalLemma(above), pos })
  const submit = (form: FormData) => {
    const text = (name: string) => String(form.get(name) ?? '').trim()
    void save(() =>
      store.addSense({
        lemma,
        pos,
        definition: text('gloss'),
        examples: [text('example')].filter(Boolean),
        hypernym: text('hypernym') || null
      })
    )
  }
  return (
    <Dialog title={`Add a sense of the ${pos} “${spaced(lemma)}”`} action="Add" onSubmit={submit} onClose={onClose}>
      <Field label="Gloss">
        <input name="gloss" dir="auto" required />
      </Field>
      <Field label="An example, if you have one">
        <input name="example" dir="auto" />
      </Field>
      <Field label="The hypernym's lemma, if it has one">
        <input dir="auto" value={above} onChange={({ target }) => setAbove(target.value)} />
      </Field>
      <Field label="Which of its senses">
        <select name="hypernym" disabled={senses.length === 0}>
          {senses.map((sense) => (
            <option key={sense.id} value={sense.synset}>
              {senseText(sense)}
            </option>
          ))}
        </select>
      </Field>
    </Dialog>
  )
}
