import { SPLITS } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { attempt, jobs, shell, store, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { useSummary } from '../app/project.ts'
import { showSentences } from '../app/route.ts'
import { shownDialog } from '../app/shown-dialog.ts'
import { Field, Form } from '../components/Field.tsx'
import { Panel } from '../components/Panel.tsx'
import './data.css'
import { Export } from './Export.tsx'
import { Import } from './Import.tsx'

function Contents() {
  const { file, lexicon, items, documents, splits, statuses } = useSummary()
  const link = (name: string, count: number, selection: Selection) =>
    count > 0 && (
      <button key={name} className="link" onClick={() => showSentences({ against: 'all', ...selection })}>
        {count.toLocaleString('en')} {name}
      </button>
    )
  const holdOut = async (text: (name: string) => string) => {
    const moved = await store.holdOut(Number(text('share')) / 100, Number(text('seed')))
    notify(
      `${counted(moved.items, 'item')} in ${counted(moved.documents, 'document')} are now test. Retrain, so that the model forgets them.`
    )
  }
  return (
    <Panel title="This project">
      <p>
        {counted(items, 'item')} in {counted(documents, 'document')}, on {lexicon.name} {lexicon.version}
      </p>
      <p className="muted clipped">
        <button className="link" onClick={() => shownDialog.set({ kind: 'backups', file })}>
          Backups
        </button>{' '}
        of {file}
      </p>
      <div className="row">{SPLITS.map((split) => link(split, splits[split].items, { split }))}</div>
      <div className="row">
        {Object.entries(statuses).map(([status, count]) =>
          link(status === 'gold' ? 'with gold' : status, count, { where: { status } })
        )}
      </div>
      {splits.train.items > 0 && (
        <Form onSubmit={(text) => attempt(() => holdOut(text))}>
          <Field label="% of each lemma">
            <input name="share" type="number" min={1} max={99} required defaultValue={20} />
          </Field>
          <Field label="Seed">
            <input name="seed" type="number" min={0} required defaultValue={1} />
          </Field>
          <button>Hold out as test, for good</button>
        </Form>
      )}
    </Panel>
  )
}

function Groups() {
  const { data: count = 0 } = useStore('groupCount')
  const fromFile = async () => jobs.group({ file: (await shell.choose('file', 'Sense groups'))[0]! }, {})
  return (
    <Panel title="Sense groups">
      <p className="muted">
        {count > 0 ? `There are ${counted(count, 'group')}.` : 'Groups give a coarse score beside the fine one.'} They
        never change a tag. Merge single senses under Senses, or start from:
      </p>
      <div className="row">
        <button onClick={() => attempt(() => jobs.group('verb-groups', {}))}>Verb groups</button>
        <button onClick={() => attempt(() => jobs.group('lexicographer-files', {}))}>Lexicographer files</button>
        <button onClick={() => attempt(fromFile)}>A file…</button>
        {count > 0 && (
          <button
            onClick={() =>
              confirm(`Take all ${counted(count, 'group')} apart, also those that you made yourself?`) &&
              attempt(() => store.separateSenses())
            }
          >
            Take all apart
          </button>
        )}
      </div>
    </Panel>
  )
}

function Answers() {
  const add = async (name: string) => {
    const { round, answered, unknown } = await jobs.importAnswers((await shell.choose('file', 'Key file'))[0]!, name)
    notify(
      `Round ${round} holds ${counted(answered, 'answer')} of ${name}.${unknown > 0 ? ` ${unknown} more are for items that this project lacks.` : ''}`
    )
  }
  return (
    <Panel title="Another system's answers">
      <Form onSubmit={(text) => attempt(() => add(text('name')))}>
        <input name="name" required aria-label="The system's name" placeholder="The system's name" />
        <button>Add its key file as a round…</button>
      </Form>
    </Panel>
  )
}

export function Data() {
  const { items } = useSummary()
  return (
    <div className="scroll page">
      <Import />
      <div className="stack">
        <Contents />
        {items > 0 && <Answers />}
      </div>
      {items > 0 && (
        <div className="stack">
          <Export />
          <Groups />
        </div>
      )}
    </div>
  )
}
