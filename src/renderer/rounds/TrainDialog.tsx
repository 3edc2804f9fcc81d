import { useState } from 'react'
import { useStore } from '../app/calls.ts'
import { useSummary } from '../app/project.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Field } from '../components/Field.tsx'
import { OptionFields, optionsIn } from '../components/OptionFields.tsx'
import { retrain } from './retrain.tsx'

export function TrainDialog({ onClose }: { onClose(): void }) {
  const { round } = useSummary()
  const { data: systems } = useStore('systems')
  const [name, setName] = useState(round?.training && !round.isStandIn ? round.system : 'blend')
  const system = systems?.find((known) => known.name === name)
  if (!system) return null
  const current = round?.system === name ? round.options : {}
  const submit = (form: FormData) => {
    void retrain({
      system: name,
      options: optionsIn(form, system.options),
      seed: Number(form.get('seed')),
      full: form.has('full'),
      folds: !form.has('skipsFolds'),
      hints: !form.has('skipsHints')
    })
  }
  return (
    <Dialog title="Train" action="Train" isWide onSubmit={submit} onClose={onClose}>
      <Field label="System">
        <select value={name} onChange={({ target }) => setName(target.value)}>
          {systems!.map((known) => (
            <option key={known.name} value={known.name}>
              {known.name}: {known.description}
            </option>
          ))}
        </select>
      </Field>
      {system.paper && <p className="muted">Troponym's own system, built after {system.paper.authors}.</p>}
      <div className="form-grid" key={name}>
        <OptionFields options={system.options} values={current} />
        <Field label="seed">
          <input name="seed" type="number" min={0} required defaultValue={round?.seed ?? 1} />
        </Field>
      </div>
      <label>
        <input type="checkbox" name="full" /> Train in full, even if a retraining would do. It takes minutes on a large
        corpus.
      </label>
      <label>
        <input type="checkbox" name="skipsHints" /> No part-of-speech hints: choose among all of a word's senses.
      </label>
      {system.isCostly ? (
        <p className="note">
          Folds would be too costly for this system. It predicts the dev and test items, and none that it learns from.
        </p>
      ) : (
        <label>
          <input type="checkbox" name="skipsFolds" /> Skip the folds. It takes a quarter of the time, and the train
          items get no predictions.
        </label>
      )}
    </Dialog>
  )
}
