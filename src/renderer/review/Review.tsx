import { useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { counted } from '../../core/text.ts'
import type { Selection } from '../../core/views/outcomes.ts'
import type { QueueName } from '../../core/views/queues.ts'
import { QUEUE_DESCRIPTIONS } from '../../core/wording.ts'
import { queryClient, queryOf } from '../app/calls.ts'
import { useKeys } from '../app/keys.ts'
import { useSummary } from '../app/project.ts'
import { adjust, usePlace } from '../app/route.ts'
import { signal } from '../app/signal.ts'
import { Empty, Waiting } from '../components/Empty.tsx'
import { Check, Choice, TextBox } from '../components/Field.tsx'
import { Sentence } from '../components/Sentence.tsx'
import { SplitChoice } from '../components/Split.tsx'
import { VirtualList } from '../components/VirtualList.tsx'
import { retrain } from '../rounds/retrain.tsx'
import { Item } from './Item.tsx'
import './review.css'
import { useJudging } from './useJudging.ts'
import { type Queue, useQueue } from './useQueue.ts'

declare module '../app/route.ts' {
  interface Places {
    review: { queue?: QueueName; selection?: Selection; row?: number }
  }
}

const blindMode = signal(false)
const EVERYTHING: Selection = {}
const FETCHED_AHEAD = 3

function Filters({ name, selection }: { name: QueueName; selection: Selection }) {
  const { task } = useSummary()
  const set = (queue: QueueName | undefined, changes: Selection) =>
    adjust('review', { queue, selection: { lemma: selection.lemma, split: selection.split, ...changes } })
  const isChosen = selection.rows ?? selection.where ?? selection.text
  return (
    <>
      <Choice
        label="Queue"
        value={isChosen ? undefined : name}
        none={isChosen ? 'the sentences that you chose' : undefined}
        options={(Object.keys(QUEUE_DESCRIPTIONS) as QueueName[]).map((queue) => [queue, queue])}
        onChange={(queue) => set(queue, {})}
      />
      {!isChosen && <p className="muted">{QUEUE_DESCRIPTIONS[name]}</p>}
      <div className="row">
        <TextBox label="Lemma" size={7} value={selection.lemma} onChange={(lemma) => set(name, { lemma })} />
        <SplitChoice
          value={selection.split}

          onChange={(split) => set(name, { split })}
        />
      </div>
      {!task && <Check label="blind" checked={blindMode.use()} onChange={blindMode.set} />}
    </>
  )
}

function End({ queue, name }: { queue: Queue; name: QueueName }) {
  const { round, newJudgements, task } = useSummary()
  const needsModel = !round && (name === 'errors' || name === 'suspects')
  const advice = task
    ? 'When you have finished, close Troponym and send this file back.'
    : name === 'audit'
      ? 'Audits are drawn, and their results stand, under Rounds.'
      : needsModel
        ? 'This queue needs a model. Until there is one, choose the queue “random”.'
        : 'Choose another queue, lemma or split.'
  return (
    <Empty title={queue.isEmpty ? 'This queue is empty' : 'That was the last item'}>
      <p>
        {queue.rows.length > 0
          ? `${counted(queue.rows.length, 'item')} in it ${name === 'all' ? 'can be seen again' : 'still wait'}. ↓ goes back to the first.`
          : advice}
      </p>
      {newJudgements > 0 && !task && (
        <button className="primary" onClick={() => retrain()}>
          Retrain on {counted(newJudgements, 'new judgement')}
        </button>
      )}
    </Empty>
  )
}

function Session({ name, selection, startAt }: { name: QueueName; selection: Selection; startAt?: number }) {
  const queue = useQueue(name, selection, startAt)
  const judging = useJudging(queue, name)
  const { task } = useSummary()
  const isBlind = blindMode.use() || name === 'audit' || task !== null
  const { rows, index, row } = queue
  const query = useQuery({ ...queryOf('store', 'item', row ?? 0, isBlind), enabled: row !== undefined })
  useEffect(() => {
    for (const next of rows.subarray(index + 1, index + 1 + FETCHED_AHEAD))
      void queryClient.prefetchQuery(queryOf('store', 'item', next, isBlind))
  }, [rows, index, isBlind])
  useKeys(
    (key) =>
      ({
        ArrowDown: () => queue.move(1),
        j: () => queue.move(1),
        ArrowUp: () => queue.move(-1),
        k: () => queue.move(-1),
        b: () => blindMode.set(!blindMode.get())
      })[key],
    'frame'
  )

  return (
    <div className="split">
      <aside className="side" aria-label="Queue">
        <header>
          <Filters name={name} selection={selection} />
        </header>
        <VirtualList
          label="Items in the queue"
          rows={rows}
          height={27}
          cursor={index}
          queryFor={(some) => ({ ...queryOf('store', 'quotes', some), meta: { isSteady: true } })}
        >
          {(quote) => (
            <button
              className="entry"
              tabIndex={-1}
              aria-current={quote.row === row}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => queue.choose(quote.row)}
            >
              <span className="clipped" dir="auto">
                <Sentence {...quote} reach={40} leftReach={10} />
              </span>
            </button>
          )}
        </VirtualList>
        <p className="queue-place muted">
          {index >= 0 && `${(index + 1).toLocaleString('en')} of `}
          {rows.length.toLocaleString('en')}
          {queue.judged > 0 && ` · ${queue.judged} judged`}
          {queue.isTest && rows.length > 0 && ' · test items, as there is nothing else'}
        </p>
      </aside>
      {query.data ? (
        <Item
          key={`${row} ${isBlind}`}
          item={query.data}
          queue={queue}
          judging={judging}
          isAdjudicating={name === 'disputed'}
        />
      ) : row === undefined && queue.query.data ? (
        <End queue={queue} name={name} />
      ) : (
        <Waiting query={row === undefined ? queue.query : query} />
      )}
    </div>
  )
}

export function Review() {
  const { round, statuses, task } = useSummary()
  const usual = task ? 'random' : !round ? 'random' : statuses.untagged > statuses.gold ? 'unsure' : 'suspects'
  const { queue, selection = EVERYTHING, row } = usePlace('review')
  // The first choice is written down, so that the queue does not change under the user when a model arrives.
  useEffect(() => void (queue ?? adjust('review', { queue: usual })), [queue, usual])
  return (
    queue && <Session key={JSON.stringify([queue, selection, row])} name={queue} selection={selection} startAt={row} />
  )
}
