import { useState } from 'react'
import { counted, spaced } from '../../core/text.ts'
import type { Agreement as Result, Estimate } from '../../core/views/agreement.ts'
import { between } from '../../core/wording.ts'
import { useStore } from '../app/calls.ts'
import { showSentences } from '../app/route.ts'
import { Waiting } from '../components/Empty.tsx'
import { Check } from '../components/Field.tsx'
import { type Column, Table } from '../components/Table.tsx'

function estimates({ raw, fleiss, alpha, pairs }: Result['fine']): [name: string, Estimate][] {
  const cohen = pairs.map(({ annotators, cohen: kappa, items }): [string, Estimate] => [
    `Cohen's kappa, ${annotators.join(' and ')} (${items})`,
    kappa
  ])
  return [['Raw agreement', raw], ["Fleiss's kappa", fleiss], ["Krippendorff's alpha", alpha], ...cohen]
}

export function Agreement() {
  const [all, setAll] = useState(false)
  const [isCoarse, setIsCoarse] = useState(false)
  const query = useStore('agreement', {}, { all })
  if (!query.data) return <Waiting query={query} />
  const { items, notBlind, fine, coarse } = query.data
  const grouped = coarse && estimates(coarse)
  const rows =
    items > 0
      ? estimates(fine).map(([name, estimate], index) => ({ name, fine: estimate, coarse: grouped?.[index]![1] }))
      : []
  type Row = (typeof rows)[number]
  const pair = (side: 'fine' | 'coarse'): Column<Row>[] => [
    { header: side, digits: 3, value: (row) => row[side]!.value },
    { header: `${side} interval`, value: (row) => between(row[side]!.interval, 2) }
  ]
  const lemmaColumns: Column<Result['fine']['lemmas'][number]>[] = [
    { header: 'lemma', fills: 100, value: ({ lemma }) => spaced(lemma) },
    { header: 'items', value: (row) => row.items },
    {
      header: 'disagreements',
      value: ({ disputed }) => disputed.length,
      open: ({ disputed }) => showSentences({ against: 'all', rows: disputed })
    },
    { header: 'raw', digits: 2, value: ({ raw }) => raw },
    { header: 'interval', value: ({ rawInterval }) => between(rawInterval, 2) },
    { header: 'kappa', digits: 2, value: ({ fleiss }) => fleiss },
    { header: 'alpha', digits: 2, value: ({ alpha }) => alpha }
  ]
  return (
    <>
      <Table
        title="Agreement"
        rows={rows}
        columns={[
          { header: 'measure', fills: 100, value: ({ name }) => name },
          ...pair('fine'),
          ...(coarse ? pair('coarse') : [])
        ]}
        empty="No item has two independent judgements yet."
      >
        <p className="muted">
          {items > 0 && `On ${counted(items, 'item')}. `}Two verdicts agree if they name exactly the same senses. All
          flags count as one category.{' '}
          {notBlind > 0 && `${counted(notBlind, 'item')} had judgements that were not blind.`}
        </p>
        <div className="row">
          <Check label="also count judgements that were not blind" checked={all} onChange={setAll} />
        </div>
      </Table>
      {items > 0 && (
        <Table
          title="Agreement by lemma"
          rows={((isCoarse && coarse) || fine).lemmas}
          columns={lemmaColumns}
          limit={8}
          controls={
            coarse && (
              <span className="row">
                <Check label="by sense groups" checked={isCoarse} onChange={setIsCoarse} />
              </span>
            )
          }
        />
      )}
    </>
  )
}
