import type { Batch } from '../../core/project/log.ts'
import { RULES, type Split } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import { RULE_NAMES } from '../../core/wording.ts'
import { attempt, jobs, shell, store, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { useSummary } from '../app/project.ts'
import { go } from '../app/route.ts'
import { save } from '../app/saving.ts'
import { Choice, Field, Form } from '../components/Field.tsx'
import { Panel } from '../components/Panel.tsx'
import { SplitField } from '../components/Split.tsx'
import { type Column, Table } from '../components/Table.tsx'
import { Agreement } from './Agreement.tsx'

function Assign() {
  async function assign(text: (name: string) => string) {
    const selection = {
      lemma: text('lemma') || undefined,
      split: (text('split') || undefined) as Split | undefined,
      polysemous: true
    }
    const assignment = {
      annotators: text('names')
        .split(/\s*,\s*/)
        .filter(Boolean),
      size: Number(text('size')),
      overlap: Number(text('overlap')),
      seed: Number(text('seed'))
    }
    const tasks = await jobs.assign(
      selection,
      assignment,
      (await shell.choose('folder', 'Where to put the task files'))[0]!
    )
    notify(
      tasks.map(({ file, items, annotator }) => `${file} has ${counted(items, 'item')} for ${annotator}.`).join(' ')
    )
  }
  return (
    <Panel title="Give out tasks">
      <p className="muted">
        A task file holds sentences with ambiguous words, your guidelines and your added senses. It has no gold and no
        predictions, and needs no download.
      </p>
      <Form onSubmit={(text) => attempt(() => assign(text))}>
        <Field label="Colleagues, with commas">
          <input name="names" required />
        </Field>
        <Field label="Only this lemma">
          <input name="lemma" size={10} />
        </Field>
        <SplitField />
        <Field label="Items each">
          <input name="size" type="number" min={1} required defaultValue={200} />
        </Field>
        <Field label="Of those, shared">
          <input name="overlap" type="number" min={0} required defaultValue={50} />
        </Field>
        <Field label="Seed">
          <input name="seed" type="number" min={0} required defaultValue={1} />
        </Field>
        <button>Write the task files…</button>
      </Form>
    </Panel>
  )
}

function Batches() {
  const { data: batches = [] } = useStore('batches')
  const { rule, statuses } = useSummary()
  const merge = async () =>
    notify(`Added ${counted(await jobs.merge(await shell.choose('files', 'Task files', ['troponym'])), 'change')}.`)
  const columns: Column<Batch>[] = [
    { header: 'annotator', value: ({ annotator }) => annotator },
    { header: 'from', fills: 100, value: ({ source }) => source },
    { header: 'merged', value: ({ time }) => time.slice(0, 10) },
    { header: 'changes', value: ({ entries }) => entries },
    {
      header: 'action',
      show: ({ id, isTakenBack }) => (
        <button className="link" onClick={() => save(() => store.toggleBatch(id))}>
          {isTakenBack ? 'restore' : 'take back'}
        </button>
      )
    }
  ]
  return (
    <Table
      title="Work that came back"
      columns={columns}
      rows={batches}
      limit={5}
      empty="Merge task files in any order. Merging one twice does no harm."
    >
      <div className="row">
        <button onClick={() => attempt(merge)}>Merge task files…</button>
        <button
          className={statuses.disputed > 0 ? 'primary' : undefined}
          onClick={() => go('review', { queue: 'disputed' })}
        >
          Adjudicate {counted(statuses.disputed, 'disputed item')}
        </button>
      </div>
      <div className="row">
        <label>
          An item is settled by{' '}
          <Choice
            label="Rule"
            value={rule}
            options={RULES.map((known) => [known, RULE_NAMES[known]])}
            onChange={(next) => save(() => store.setRule(next!))}
          />
        </label>
      </div>
    </Table>
  )
}

export function Team() {
  return (
    <div className="scroll page team">
      <Assign />
      <Batches />
      <Agreement />
    </div>
  )
}
