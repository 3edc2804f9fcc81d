import { type Split } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import { countLines } from '../../core/wording.ts'
import { attempt, jobs, shell, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { useSummary } from '../app/project.ts'
import { Field, Form } from '../components/Field.tsx'
import { Panel } from '../components/Panel.tsx'
import { SplitField } from '../components/Split.tsx'

export function Export() {
  const { name, changedTags } = useSummary()
  const [{ data: formats = [] }, { data: snapshots = [] }] = [useStore('writtenFormats'), useStore('snapshots')]
  async function write(text: (name: string) => string) {
    const changes = text('what') === 'changes'
    const format = formats.find(
      (known) => known.name === (changes && text('format') !== 'jsonl' ? 'csv' : text('format'))
    )!
    const selection = {
      split: (text('split') || undefined) as Split | undefined,
      snapshot: text('snapshot') || undefined
    }
    const file = await shell.chooseSave(`${name}${changes ? ' changes' : ''}${format.extension}`)
    const { items, files, notes } = await jobs.export(selection, { format: format.name, changes }, file)
    const losses = countLines(notes)
    notify(
      `Wrote ${counted(items, 'item')} to ${files.join(' and ')}.${losses.length > 0 ? ` The format cannot carry everything. ${losses.join(' ')}` : ''}`
    )
  }
  return (
    <Panel title="Export">
      <Form onSubmit={(text) => attempt(() => write(text))}>
        <Field label="Format">
          <select name="format">
            {formats.map((format) => (
              <option key={format.name} value={format.name}>
                {format.description}
              </option>
            ))}
          </select>
        </Field>
        <SplitField />
        <Field label="Tags">
          <select name="snapshot">
            <option value="">today's</option>
            {snapshots.map((snapshot) => (
              <option key={snapshot.name}>{snapshot.name}</option>
            ))}
          </select>
        </Field>
        <button name="what" value="items">
          Export the items…
        </button>
        <button name="what" value="changes">
          Export the {counted(changedTags, 'changed tag')}…
        </button>
      </Form>
    </Panel>
  )
}
