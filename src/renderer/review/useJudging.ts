import { useRef, useState } from 'react'
import type { Verdict } from '../../core/project/types.ts'
import type { QueueName } from '../../core/views/queues.ts'
import type { ReviewItem } from '../../core/views/review.ts'
import { lookup, queryClient, queryOf, type Result, store } from '../app/calls.ts'
import { useSummary } from '../app/project.ts'
import { save } from '../app/saving.ts'
import type { Queue } from './useQueue.ts'

export type Decision = Pick<Verdict, 'senses' | 'flag' | 'note'>

/** Items whose gold or prediction has been on screen. Turning blind mode on afterwards does not make their judgement blind. */
export const seen = new Set<string>()

export function useJudging(queue: Queue, name: QueueName) {
  const { round, file } = useSummary()
  /** Decisions on their way to the disk. The next key must build on them, even before the screen shows them. */
  const unsaved = useRef(new Map<number, Decision>())
  const [shown, setShown] = useState<ReadonlyMap<number, Decision>>(new Map())
  const [preview, setPreview] = useState<Result<'lookup', 'preview'> & { row: number; round: number }>()
  /** The same for notes that wait for their judgement. */
  const drafts = useRef(new Map<number, string>())
  const cached = (item: ReviewItem) =>
    queryClient.getQueryData<ReviewItem>(queryOf('store', 'item', item.row, item.isBlind).queryKey) ?? item
  const current = (item: ReviewItem): Decision | null => unsaved.current.get(item.row) ?? cached(item).own

  async function decide(item: ReviewItem, change: Partial<Decision>): Promise<void> {
    const note = drafts.current.get(item.row) ?? current(item)?.note ?? cached(item).draft ?? ''
    const decision = { senses: [], flag: null, note, ...change }
    setShown(new Map(unsaved.current.set(item.row, decision)))
    queue.mark(item.row, true)
    const blind = item.isBlind && !seen.has(`${file} ${item.row}`)
    const done = await save(() =>
      store.judge([item.row], { ...decision, blind, round: item.round, queue: name, adjudicates: name === 'disputed' })
    )
    if (done) drafts.current.delete(item.row)
    else queue.mark(item.row, false)
    await queryClient.refetchQueries({ queryKey: ['store', 'item', item.row] })
    if (unsaved.current.get(item.row) === decision) unsaved.current.delete(item.row)
    setShown(new Map(unsaved.current))
    if (!done || !round?.training || item.isBlind) return
    const fresh = await lookup.preview(item.row).catch(() => undefined)
    if (fresh)
      setPreview((last) => ({
        ...fresh,
        row: item.row,
        round: round.id,
        predictions: new Map([...(last?.round === round.id ? last.predictions : []), ...fresh.predictions])
      }))
  }

  return {
    decide,
    current,
    preview: preview?.round === round?.id ? preview : undefined,
    decisionOf: (item: ReviewItem): Decision | null => shown.get(item.row) ?? item.own,

    pick(item: ReviewItem, sense: string, adds: boolean) {
      const earlier = adds ? (current(item)?.senses ?? item.tag) : []
      const senses = earlier.includes(sense) ? earlier.filter((other) => other !== sense) : [...earlier, sense]
      if (senses.length > 0) void decide(item, { senses })
    },

    setNote(item: ReviewItem, note: string) {
      const decision = current(item)
      if (decision) return void decide(item, { senses: decision.senses, flag: decision.flag, note })
      drafts.current.set(item.row, note)
      void save(() => store.setDraft(item.row, note))
    }
  }
}
export type Judging = ReturnType<typeof useJudging>
