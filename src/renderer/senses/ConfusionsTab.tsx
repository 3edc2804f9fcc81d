import type { SuggestedMerge } from '../../core/views/confusions.ts'
import { store } from '../app/calls.ts'
import { narrowed, showSentences } from '../app/route.ts'
import { save } from '../app/saving.ts'
import { Kinships } from '../charts/Kinships.tsx'
import { Confusions } from '../components/Confusions.tsx'
import { Empty } from '../components/Empty.tsx'
import { Scores } from '../components/Scores.tsx'
import { Chip } from '../components/Sense.tsx'
import { type Column, Table } from '../components/Table.tsx'
import { Matrix } from './Matrix.tsx'
import type { TabProps } from './Senses.tsx'

export function ConfusionsTab({ view, selection }: TabProps) {
  const { score, senses, confusions, kinships, merges } = view
  if (score.items === score.unanswered)
    return (
      <Empty title="There is nothing to compare yet">
        Confusions need tagged items of this lemma, and a round that predicts them. Try another split above, or train.
      </Empty>
    )
  const labelOf = (id: string) =>
    senses.find((sense) => sense.id === id) ?? {
      id,
      lemma: id,
      pos: selection.pos,
      number: 0,
      definition: 'not in the lexicon',
      group: [] as number[]
    }
  const mergeColumns: Column<SuggestedMerge>[] = [
    {
      header: 'senses',
      value: (row) => row.senses.map((id) => labelOf(id).number).join(' + '),
      show: (row) => (
        <>
          <Chip sense={labelOf(row.senses[0])} /> + <Chip sense={labelOf(row.senses[1])} />
        </>
      )
    },
    {
      header: 'errors both ways',
      value: ({ errors }) => errors,
      open: (row) => showSentences(narrowed(selection, { tag: row.senses, predicted: row.senses, result: 'wrong' }))
    },
    { header: '% of their uses', value: ({ share }) => share, digits: 1 },
    {
      header: 'action',
      show: ({ senses: pair }) =>
        labelOf(pair[0]).group.includes(labelOf(pair[1]).number) ? (
          <button onClick={() => save(() => store.separateSenses([pair[1]]))}>Separate</button>
        ) : (
          <button onClick={() => save(() => store.mergeSenses([pair]))}>Merge</button>
        )
    }
  ]
  return (
    <div className="scroll page">
      <Scores score={score} selection={selection} />
      <div className="wide">
        <Confusions
          limit={5}
          selection={selection}
          rows={confusions.map((one) => ({ ...one, tag: labelOf(one.tag), predicted: labelOf(one.predicted) }))}
        />
      </div>
      <Matrix view={view} selection={selection} />
      <Kinships shares={kinships} selection={selection} />
      <Table
        title="Merges that the confusions suggest"
        columns={mergeColumns}
        rows={merges}
        limit={5}
        empty="No two senses are often taken for each other both ways."
      />
    </div>
  )
}
