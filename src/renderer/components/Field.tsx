import type { ReactNode } from 'react'

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  )
}

interface ChoiceProps<Value extends string> {
  label: string
  value: Value | undefined
  /** The text for having no value. Without it, one must be chosen. */
  none?: string
  options: readonly (readonly [value: Value, text: string])[]
  onChange(value: Value | undefined): void
}

export function Choice<Value extends string>({ label, value, none, options, onChange }: ChoiceProps<Value>) {
  return (
    <select
      aria-label={label}
      title={label}
      value={value ?? ''}
      onChange={({ target }) => onChange((target.value || undefined) as Value | undefined)}
    >
      {none !== undefined && <option value="">{none}</option>}
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  )
}

export const asOptions = <Value extends string>(values: readonly Value[]) =>
  values.map((value) => [value, value] as const)

export function Check({
  label,
  checked,
  onChange
}: {
  label: string
  checked: boolean | undefined
  onChange(checked: boolean): void
}) {
  return (
    <label>
      <input type="checkbox" checked={checked ?? false} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  )
}

/** Text that takes effect on Enter or on leaving the box. */
export function TextBox({
  label,
  value = '',
  size = 14,
  onChange
}: {
  label: string
  value?: string
  size?: number
  onChange(value: string | undefined): void
}) {
  const commit = ({ value: typed }: HTMLInputElement) => typed.trim() !== value && onChange(typed.trim() || undefined)
  return (
    <input
      key={value}
      aria-label={label}
      placeholder={label}
      size={size}
      dir="auto"
      defaultValue={value}
      onBlur={({ target }) => commit(target)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
    />
  )
}

/** A form in the page, whose fields are read when it is submitted. */
export function Form({
  onSubmit,
  children
}: {
  onSubmit(text: (name: string) => string): unknown
  children: ReactNode
}) {
  return (
    <form
      className="row low"
      onSubmit={(event) => {
        event.preventDefault()
        const form = new FormData(event.currentTarget, event.nativeEvent.submitter)
        onSubmit((name) => String(form.get(name) ?? '').trim())
      }}
    >
      {children}
    </form>
  )
}
