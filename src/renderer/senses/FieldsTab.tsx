import { useState } from 'react'
import { useStore } from '../app/calls.ts'
import { useSummary } from '../app/project.ts'
import { narrowed, showSentences } from '../app/route.ts'
import { Waiting } from '../components/Empty.tsx'
import { useFacets } from '../components/facets.ts'
import { Choice } from '../components/Field.tsx'
import { Sense, senseText } from '../components/Sense.tsx'
import { type Column, Table } from '../components/Table.tsx'
import type { TabProps } from './Senses.tsx'

export function FieldsTab({ selection: scope }: TabProps) {
  const { fields } = useSummary()
  const facets = useFacets()
  const [facet, setFacet] = useState(fields.length > 0 ? `field:${fields.at(-1)}` : 'dataset')
  const selection = { ...scope, against: 'all' as const }
  const query = useStore('crossTable', selection, facet)
  if (!query.data) return <Waiting query={query} />
  const { values, rows, hidden } = query.data
  type Row = (typeof rows)[number]
  const columns = (count: 'tagged' | 'predicted'): Column<Row>[] => [
    {
      header: 'sense',
      fills: 100,
      value: ({ sense }) => senseText(sense),
      show: ({ sense }) => <Sense sense={sense} />
    },
    ...values.map((value, index): Column<Row> => ({
      header: value || '(none)',
      value: ({ cells }) => cells[index]![count],
      open: ({ sense }) =>
        showSentences(narrowed(selection, { [facet]: value, [count === 'tagged' ? 'sense' : 'predicted']: sense.id }))
    }))
  ]
  return (
    <>
      <div className="bar">
        <label>
          Senses against <Choice label="Field" value={facet} options={facets} onChange={(value) => setFacet(value!)} />
        </label>
        <span className="muted">
          {hidden > 0 && `${hidden} rarer values are left out. `}Add your own categories with C in Review, or from the
          concordance.
        </span>
      </div>
      <div className="scroll page cross" aria-busy={query.isFetching}>
        <Table
          title="Tags"
          isWide
          columns={columns('tagged')}
          rows={rows.filter(({ cells }) => cells.some(({ tagged }) => tagged > 0))}
          limit={8}
          empty="No item here has a tag."
        />
        <Table
          title="Predictions"
          isWide
          columns={columns('predicted')}
          rows={rows.filter(({ cells }) => cells.some(({ predicted }) => predicted > 0))}
          limit={8}
          empty="No item here has a prediction."
        />
      </div>
    </>
  )
}
