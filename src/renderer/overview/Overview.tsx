import type { Tally } from '../../core/analysis/scores.ts'
import { spaced } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { attempt, jobs, runningJobs, shell, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { useSelection, useSummary } from '../app/project.ts'
import { adjust, go, narrowed, showSentences, usePlace } from '../app/route.ts'
import { Calibration } from '../charts/Calibration.tsx'
import { Kinships } from '../charts/Kinships.tsx'
import { Confusions } from '../components/Confusions.tsx'
import { Empty, Waiting } from '../components/Empty.tsx'
import { Choice } from '../components/Field.tsx'
import { useFacets } from '../components/facets.ts'
import { ScopeBar } from '../components/ScopeBar.tsx'
import { SCORED, Scores } from '../components/Scores.tsx'
import { Meter } from '../components/Sense.tsx'
import { type Column, Table } from '../components/Table.tsx'
import { retrain } from '../rounds/retrain.tsx'

declare module '../app/route.ts' {
  interface Places {
    overview: { facet?: string }
  }
}

function tallyColumns<Row extends Tally>(selectionOf: (row: Row) => Selection): Column<Row>[] {
  const opening = (where: Selection['where']) => (row: Row) => showSentences(narrowed(selectionOf(row), where))
  return [
    { header: 'items', value: ({ items }) => items, open: opening(SCORED) },
    { header: 'errors', value: ({ errors }) => errors, open: opening({ result: 'wrong' }) },
    { header: 'F1 as a bar', show: ({ f1 }) => <Meter share={f1 / 100} /> },
    { header: 'F1', value: ({ f1 }) => f1, digits: 1 },
    { header: 'baseline', value: ({ baseline }) => baseline, digits: 1 }
  ]
}

function Slices({ selection }: { selection: Selection }) {
  const { facet = 'frequency' } = usePlace('overview')
  const facets = useFacets()
  const { data: rows = [] } = useStore('slices', selection, facet)
  const name: Column<(typeof rows)[number]> = {
    header: facets.find(([known]) => known === facet)?.[1] ?? facet,
    fills: 100,
    value: ({ value }) => value || '(none)'
  }
  return (
    <Table
      title="Scores by"
      rows={rows}
      limit={7}
      columns={[name, ...tallyColumns<(typeof rows)[number]>(({ value }) => narrowed(selection, { [facet]: value }))]}
      controls={
        <Choice
          label="Facet"
          value={facet}
          options={facets}
          onChange={(value) => adjust('overview', { facet: value })}
        />
      }
    />
  )
}

function Findings() {
  const selection = useSelection()
  const { round } = useSummary()
  const query = useStore('overview', selection)
  if (!query.data) return <Waiting query={query} />
  const { score, lemmas, confusions, kinships, calibration } = query.data
  const remark = score.round === round?.id && round.remark
  if (score.items === score.unanswered) {
    return (
      <Empty title={score.items === 0 ? 'Nothing to score here yet' : 'This round predicts none of these items'}>
        <p>
          {score.items === 0
            ? 'A score needs tags. Judge the items that the model is least sure of, or draw an audit under Rounds.'
            : `${remark || ''} Choose another split above, or retrain.`}
        </p>
        <button className="primary" onClick={() => go('review')}>
          Go to Review
        </button>
      </Empty>
    )
  }
  type Row = (typeof lemmas)[number]
  const lemmaColumns: Column<Row>[] = [
    {
      header: 'lemma',
      fills: 100,
      value: ({ lemma, pos }) => spaced(lemma) + (pos === 'verb' ? '' : ` (${pos})`),
      open: ({ lemma, pos }) => go('senses', { entry: { lemma, pos } })
    },
    { header: 'senses', value: ({ senses }) => senses },
    ...tallyColumns<Row>(({ lemma, pos }) => ({ ...selection, lemma, pos }))
  ]
  return (
    <div className="scroll page overview" aria-busy={query.isFetching}>
      <Scores score={score} selection={selection} />
      {remark && <p className="wide muted">{remark}</p>}
      <div className="stack">
        <Table title="Lemmas with most errors" columns={lemmaColumns} rows={lemmas} />
        <Slices selection={selection} />
      </div>
      <div className="stack">
        <Confusions rows={confusions} selection={selection} />
        <Kinships shares={kinships} selection={selection} />
        <Calibration {...calibration} selection={selection} />
      </div>
    </div>
  )
}

export function Overview() {
  const { items, round, name, task } = useSummary()
  const selection = useSelection()
  const isBusy = runningJobs.use().length > 0
  if (items === 0) {
    return (
      <Empty title={isBusy ? 'The corpus is on its way' : 'This project has no items yet'}>
        {!isBusy && (
          <button className="primary" onClick={() => go('data')}>
            Import a corpus
          </button>
        )}
      </Empty>
    )
  }
  if (!round && !selection.round) {
    return (
      <Empty
        title={task ? `A task from ${task.from}` : isBusy ? 'The first model is on its way' : 'There is no model yet'}
      >
        <p>
          {task
            ? `Judge its ${items} items in Review. Then close Troponym, and send this file back.`
            : 'Its score and its errors will stand here. You need not wait: browse the senses, or start tagging.'}
        </p>
        <div className="row">
          {!isBusy && !task && (
            <button className="primary" onClick={() => retrain()}>
              Train a model
            </button>
          )}
          <button className={task ? 'primary' : undefined} onClick={() => go('review')}>
            Go to Review
          </button>
          <button onClick={() => go('senses')}>Browse the senses</button>
        </div>
      </Empty>
    )
  }
  const report = async () => {
    const file = await shell.chooseSave(`${name} report.html`)
    await jobs.report({ ...selection, split: undefined, against: undefined }, file)
    notify(`Saved ${file}.`)
  }
  return (
    <>
      <ScopeBar has={['round', 'lemmas']}>
        <button className="push" onClick={() => attempt(report)}>
          Save a report…
        </button>
      </ScopeBar>
      <Findings />
    </>
  )
}
