import type { OptionInfo } from '../../core/systems/options.ts'
import { attempt, shell } from '../app/calls.ts'
import { Field } from './Field.tsx'

const chooseFolder = (input: HTMLInputElement) =>
  attempt(async () => (input.value = (await shell.choose('folder', "The model's folder"))[0]!))

export function OptionFields({ options, values = {} }: { options: OptionInfo[]; values?: Record<string, unknown> }) {
  return options.map(({ name, description, choices, default: usual }) => {
    const value = String(values[name] ?? usual ?? '')
    return (
      <Field key={name} label={`${name}: ${description}`}>
        {choices ? (
          <select name={name} defaultValue={value}>
            {usual === undefined && <option value="">automatic</option>}
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <span className="row option">
            <input name={name} defaultValue={value} placeholder="automatic" />
            {name === 'encoder' && (
              <button
                type="button"
                onClick={({ currentTarget }) => chooseFolder(currentTarget.previousElementSibling as HTMLInputElement)}
              >
                Folder…
              </button>
            )}
          </span>
        )}
      </Field>
    )
  })
}

/** An empty field is undefined, which takes back an earlier round's value. */
export const optionsIn = (form: FormData, options: OptionInfo[]) =>
  Object.fromEntries(options.map(({ name }) => [name, String(form.get(name)).trim() || undefined]))
