import { counted, spaced } from '../../core/text.ts'
import type { Comparison, ScoredRound } from '../../core/views/compare.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import { between, decimal, pValue, roundName, signed } from '../../core/wording.ts'
import { useStore } from '../app/calls.ts'
import { adjust, narrowed, showSentences } from '../app/route.ts'
import { Waiting } from '../components/Empty.tsx'
import { Choice } from '../components/Field.tsx'
import { Panel } from '../components/Panel.tsx'
import { type Column, Table, tableSaves } from '../components/Table.tsx'

function verdict({ gain, p, fixed, broken }: Comparison['model']): string {
  if (fixed + broken === 0) return 'No answer changed between right and wrong.'
  return p < 0.05
    ? `The second is ${gain > 0 ? 'better' : 'worse'}, beyond chance.`
    : 'The difference is within chance.'
}

function Change({ title, change, selection }: { title: string; change: Comparison['model']; selection: Selection }) {
  const link = (what: 'fixed' | 'broken') => (
    <button className="link" onClick={() => showSentences(narrowed(selection, { change: what }))}>
      {change[what]} {what}
    </button>
  )
  return (
    <div role="group" aria-label={title}>
      <h3>{title}</h3>
      <p>
        <span className="big">{signed(change.gain)}</span> <span className="muted">{between(change.interval, 2)}</span>
      </p>
      <p>
        {link('fixed')} and {link('broken')} of {change.items.toLocaleString('en')}
      </p>
      <p className="muted">
        {verdict(change)} ({pValue(change.p)})
      </p>
    </div>
  )
}

export function Compare({
  rounds,
  pair,
  selection: scope
}: {
  rounds: ScoredRound[]
  pair: [number, number]
  selection: Selection
}) {
  const query = useStore('compareRounds', scope, ...pair)
  const selection = { ...scope, round: pair[1], versus: pair[0] }
  const chooser = (side: 0 | 1) => (
    <Choice
      label={side === 0 ? 'First round' : 'Second round'}
      value={String(pair[side])}
      options={rounds.map((round) => [String(round.id), roundName(round)])}
      onChange={(id) => adjust('rounds', { pair: pair.with(side, Number(id)) as [number, number] })}
    />
  )
  if (!query.data) return <Waiting query={query} />
  const { before, after, model, untouched, tags, agreement, lemmas } = query.data
  type Row = (typeof lemmas)[number]
  const count = (what: 'fixed' | 'broken'): Column<Row> => ({
    header: what,
    value: (row) => row[what],
    open: ({ lemma, pos }) => showSentences(narrowed({ ...selection, lemma, pos }, { change: what }))
  })
  const cells = () => [
    ['change', 'points', 'fixed', 'broken', 'items', 'p'],
    ...(
      [
        ['the model', model],
        ['the model, on items not judged', untouched]
      ] as const
    ).map(([name, one]) => [
      name,
      Number(decimal(one.gain, 2)),
      one.fixed,
      one.broken,
      one.items,
      Number(decimal(one.p, 4))
    ]),
    ['the tags', Number(decimal(tags.gain, 2)), null, null, tags.changed.length, null]
  ]
  return (
    <>
      <Panel
        title="Compare"
        isWide
        controls={
          <>
            {chooser(0)} with {chooser(1)}
          </>
        }
        saves={tableSaves('Comparison', cells)}
      >
        {model.items === 0 ? (
          <p className="muted">These two rounds predict no tagged item in common here. Choose another split above.</p>
        ) : (
          <>
            <p>
              On today's tags, F1 goes from <b>{decimal(before.score.f1, 2)}</b> to <b>{decimal(after.score.f1, 2)}</b>.
              The answers differ on {counted(agreement.differing, 'item')} (kappa {decimal(agreement.kappa, 3)}). The
              test is paired, over documents.
            </p>
            <div className="scores">
              <Change title="The model changed (same tags)" change={model} selection={selection} />
              <Change
                title="The model, on items that nobody judged"
                change={untouched}
                selection={narrowed(selection, { judged: 'no' })}
              />
              <div role="group" aria-label="The tags changed">
                <h3>The tags changed (same model)</h3>
                <p className="big">{signed(tags.gain)}</p>
                <p>
                  <button className="link" onClick={() => showSentences({ against: 'all', rows: tags.changed })}>
                    {counted(tags.changed.length, 'tag')}
                  </button>{' '}
                  changed since round {before.round.id}
                </p>
                <p className="muted">On the tags of its day, it scored {decimal(tags.scoreThen, 2)}.</p>
              </div>
            </div>
          </>
        )}
      </Panel>
      <Table
        title="Fixed and broken, by lemma"
        limit={8}
        rows={lemmas}
        empty="No answer changed."
        columns={[
          { header: 'lemma', fills: 100, value: ({ lemma }) => spaced(lemma) },
          count('fixed'),
          count('broken')
        ]}
      />
    </>
  )
}
