import { type Split, SPLITS } from '../../core/project/types.ts'
import { asOptions, Choice, Field } from './Field.tsx'

/** For a form, which reads it as `split`. */
export function SplitField() {
  return (
    <Field label="Split">
      <select name="split">
        <option value="">all</option>
        {SPLITS.map((split) => (
          <option key={split}>{split}</option>
        ))}
      </select>
    </Field>
  )
}

export function SplitChoice({
  none = 'any split',
  value,
  onChange
}: {
  value?: Split
  none?: string
  onChange(split?: Split): void
}) {
  return <Choice label="Split" none={none} options={asOptions(SPLITS)} value={value} onChange={onChange} />
}
