import { between } from '../../core/wording.ts'
import { attempt, store, useStore } from '../app/calls.ts'
import { go } from '../app/route.ts'
import { Field, Form } from '../components/Field.tsx'
import { type Column, Table } from '../components/Table.tsx'

const KINDS = { untagged: "the model's accuracy on untagged text", gold: 'the share of wrong gold' }
const judge = () => go('review', { queue: 'audit' })

export function Audits() {
  const { data: audits = [] } = useStore('auditResults')
  const columns: Column<(typeof audits)[number]>[] = [
    { header: 'audit of', fills: 100, value: ({ kind }) => KINDS[kind] },
    { header: 'judged', value: ({ judged, rows }) => `${judged} of ${rows.length}`, open: judge },
    { header: '%', digits: 1, value: ({ result }) => result?.share ?? null },
    { header: '95% interval', value: ({ result }) => between(result?.interval ?? null) }
  ]
  const draw = async (text: (name: string) => string) => {
    await store.drawAudit({}, text('kind') as keyof typeof KINDS, Number(text('size')), audits.length + 1)
    judge()
  }
  return (
    <Table
      title="Audits"
      columns={columns}
      rows={audits}
      empty="A queue of errors is a biased sample. An audit is a random one that you judge blind, and that never trains."
    >
      <Form onSubmit={(text) => attempt(() => draw(text))}>
        <Field label="To measure">
          <select name="kind">
            {Object.entries(KINDS).map(([kind, text]) => (
              <option key={kind} value={kind}>
                {text}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Items">
          <input name="size" type="number" min={1} required defaultValue={100} />
        </Field>
        <button>Draw an audit</button>
      </Form>
    </Table>
  )
}
