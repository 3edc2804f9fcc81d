import { spaced } from '../../core/text.ts'
import type { LabelledConfusion } from '../../core/views/confusions.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { KINSHIP_NAMES } from '../../core/wording.ts'
import { go, narrowed, showSentences } from '../app/route.ts'
import { Sense, senseText } from './Sense.tsx'
import { type Column, Table } from './Table.tsx'

export function showConfusion(
  selection: Selection,
  { lemma, pos }: Pick<LabelledConfusion, 'lemma' | 'pos'>,
  tag: string,
  predicted: string
): void {
  showSentences(narrowed({ ...selection, lemma, pos }, { tag, predicted }), 'probability')
}

export function Confusions({
  rows,
  selection,
  limit
}: {
  rows: LabelledConfusion[]
  selection: Selection
  limit?: number
}) {
  const contrast = ({ lemma, pos, tag, predicted }: LabelledConfusion) =>
    go('senses', { entry: { lemma, pos }, tab: 'Side by side', pair: [tag.id, predicted.id] })
  const columns: Column<LabelledConfusion>[] = [
    {
      header: 'lemma',
      value: ({ lemma }) => spaced(lemma),
      open: ({ lemma, pos }) => go('senses', { entry: { lemma, pos }, tab: 'Confusions' })
    },
    { header: 'tag', fills: 50, value: ({ tag }) => senseText(tag), show: ({ tag }) => <Sense sense={tag} /> },
    {
      header: 'prediction',
      fills: 50,
      value: ({ predicted }) => senseText(predicted),
      show: ({ predicted }) => <Sense sense={predicted} />
    },
    { header: 'relation', value: ({ relation }) => KINSHIP_NAMES[relation], open: contrast },
    {
      header: 'errors',
      value: ({ count }) => count,
      open: (row) => showConfusion(selection, row, row.tag.id, row.predicted.id)
    }
  ]
  return (
    <Table
      title="Most frequent confusions"
      columns={columns.slice(selection.lemma ? 1 : 0)}
      rows={rows}
      limit={limit}
      empty="The model gets every tagged item right."
    />
  )
}
