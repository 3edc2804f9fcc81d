import { useState } from 'react'
import type { ScoredRound } from '../../core/views/compare.ts'
import { between, DEVICE_NAMES, duration, energyLine, energyUsed, localTime, roundName } from '../../core/wording.ts'
import { attempt, jobs, shell, store, useStore } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { useSelection, useSummary } from '../app/project.ts'
import { go, narrowed, setScope, showSentences, usePlace } from '../app/route.ts'
import { Dialog } from '../components/Dialog.tsx'
import { Empty, Waiting } from '../components/Empty.tsx'
import { type Column, Table } from '../components/Table.tsx'
import { Audits } from './Audits.tsx'
import { Compare } from './Compare.tsx'
import { LearningCurve } from './LearningCurve.tsx'
import { retrain } from './retrain.tsx'
import { Snapshots } from './Snapshots.tsx'

function optionsOf({ options, seed, device }: ScoredRound): string {
  const shown = Object.entries(options)
    .filter(([name]) => name !== 'revision')
    .map(([name, value]) => (name === 'encoder' ? String(value).replace(/^.*\/|@.*$/g, '') : `${name} ${value}`))
  return [...shown, seed !== null && `seed ${seed}`, device && DEVICE_NAMES[device.provider]].filter(Boolean).join(', ')
}

export function History() {
  const { round: active, name } = useSummary()
  const selection = { ...useSelection(), round: undefined }
  const query = useStore('scoredRounds', selection)
  const { pair } = usePlace('rounds')
  const [doomed, setDoomed] = useState<ScoredRound>()
  if (!query.data) return <Waiting query={query} />
  const rounds = query.data
  if (rounds.length === 0)
    return (
      <Empty title="There is no round yet">
        <button className="primary" onClick={() => retrain()}>
          Train a model
        </button>
      </Empty>
    )

  const share = async ({ id }: ScoredRound) => {
    const file = await shell.chooseSave(`${name} round ${id}.troponym`)
    await jobs.exportRound(id, file)
    notify(`Saved ${file}. It holds the model and the lexicon, and none of your sentences.`)
  }
  const actions = (round: ScoredRound) => (
    <span className="round-actions">
      {round.id === active?.id ? (
        <span className="badge">active</span>
      ) : (
        <button className="link" onClick={() => attempt(() => store.activateRound(round.id))}>
          make active
        </button>
      )}
      {round.training && (
        <button className="link" onClick={() => attempt(() => share(round))}>
          export
        </button>
      )}
      <button className="link" onClick={() => setDoomed(round)}>
        delete
      </button>
    </span>
  )
  const columns: Column<ScoredRound>[] = [
    {
      header: 'round',
      value: ({ id }) => id,
      open: ({ id }) => {
        setScope({ round: id === active?.id ? undefined : id })
        go('overview')
      }
    },
    { header: 'system', value: ({ system }) => system },
    { header: 'kind', value: ({ kind }) => (kind === 'answers' ? 'imported answers' : kind) },
    { header: 'options', fills: 100, value: optionsOf },
    { header: 'made', value: ({ time }) => localTime(time) },
    { header: 'took', value: ({ seconds, training }) => (training ? duration(seconds) : '–') },
    {
      header: 'energy',
      value: ({ energy }) => (energy ? energyUsed(energy) : '–'),
      show: ({ energy }) => energy && <span title={energyLine(energy)}>{energyUsed(energy)}</span>
    },
    { header: 'judgements', value: ({ counts }) => counts.judged },
    {
      header: 'F1',
      digits: 1,
      value: ({ score }) => score?.f1 ?? null,
      open: ({ id }) => showSentences(narrowed({ ...selection, round: id }, { result: 'wrong' }))
    },
    { header: '95% interval', value: ({ score }) => between(score?.interval ?? null) },
    { header: 'baseline', digits: 1, value: ({ score }) => score?.baseline ?? null },
    { header: 'actions', show: actions }
  ]
  const scored = rounds.filter(({ score }) => score)
  const latest = active ?? rounds.at(-1)!
  const earlier = scored.find(({ id }) => id === latest.previous) ?? scored.findLast(({ id }) => id !== latest.id)
  const exists = pair?.every((id) => rounds.some((round) => round.id === id))
  const shownPair = exists ? pair : earlier && ([earlier.id, latest.id] as [number, number])
  return (
    <>
      <div className="scroll page" aria-busy={query.isFetching}>
        <Table
          title="Rounds, all scored on the same tags"
          isWide
          columns={columns}
          rows={rounds.toSorted((a, b) => Number(!a.score) - Number(!b.score) || b.id - a.id)}
          limit={5}
        >
          {scored.length < rounds.length && selection.split !== 'test' && (
            <p className="muted">
              A round with no score predicts none of these items.{' '}
              <button className="link" onClick={() => setScope({ split: 'test' })}>
                Score them on the test items
              </button>
            </p>
          )}
        </Table>
        {shownPair && <Compare rounds={rounds} pair={shownPair} selection={selection} />}
        <LearningCurve
          rounds={scored.filter(({ system, training }) => training && system === latest.system)}
          selection={selection}
        />
        <div className="stack">
          <Snapshots />
          <Audits />
        </div>
      </div>
      {doomed && (
        <Dialog
          title={`Delete ${roundName(doomed)}?`}
          action="Delete"
          onSubmit={() => {
            setScope({ round: undefined })
            void attempt(() => store.deleteRound(doomed.id))
          }}
          onClose={() => setDoomed(undefined)}
        >
          <p>
            Its predictions go for good, and so does its model unless another round shares it. Your judgements stay.
          </p>
        </Dialog>
      )}
    </>
  )
}
