import { useEffect, useMemo, useState } from 'react'
import type { Selection } from '../../core/views/outcomes.ts'
import type { QueueName } from '../../core/views/queues.ts'
import { store, useSteadyStore } from '../app/calls.ts'
import { useSummary } from '../app/project.ts'
import { stepped } from '../app/saving.ts'

const NO_ROWS = new Int32Array()

/**
 * A queue and the user's place in it. The order is fetched once per round. An item that is judged leaves when the user
 * moves on, and comes back if that is undone.
 */
export function useQueue(name: QueueName, selection: Selection, startAt?: number) {
  const { round, items, rule } = useSummary()
  const key = `${name} ${JSON.stringify({ ...selection, rows: selection.rows?.length })}`
  const query = useSteadyStore([round?.id, items, rule], 'queue', name, selection, key)
  const [chosen, setChosen] = useState(startAt)
  const [judged, setJudged] = useState<ReadonlySet<number>>(new Set())
  const keepsJudged = name === 'all'
  const fetched = query.data?.rows ?? NO_ROWS
  const wanted = chosen ?? query.data?.place ?? fetched[0]
  if (chosen === undefined && wanted !== undefined) setChosen(wanted)

  // The item on screen stays, also if a retraining or an undo leaves it outside the queue. 0 is past the end.
  const isOutside = useMemo(() => Boolean(wanted) && !fetched.includes(wanted!), [fetched, wanted])
  const leaving = wanted !== undefined && judged.has(wanted) ? wanted : 0
  const outside = isOutside ? wanted : undefined
  const rows = useMemo(() => {
    const open =
      keepsJudged || judged.size === 0 ? fetched : fetched.filter((row) => !judged.has(row) || row === leaving)
    if (!outside) return open
    const joined = new Int32Array(open.length + 1).fill(outside, 0, 1)
    joined.set(open, 1)
    return joined
  }, [fetched, judged, keepsJudged, leaving, outside])
  const index = rows.indexOf(wanted ?? 0)

  const place = [...rows.subarray(Math.max(index, 0), index + 6)].join()
  useEffect(() => {
    if (!place || selection.rows) return undefined
    const timer = setTimeout(() => store.setPlace(key, place.split(',').map(Number)).catch(() => {}), 300)
    return () => clearTimeout(timer)
  }, [key, place, selection.rows])

  const last = stepped.use()
  const [handled, setHandled] = useState(last)
  if (last && last !== handled) {
    setHandled(last)
    setJudged(judged[last.direction === 'undo' ? 'difference' : 'union'](new Set(last.rows)))
    setChosen(last.rows[0])
  }

  const isEmpty = query.data?.rows.length === 0 && chosen === undefined
  return {
    query,
    rows,
    index,
    row: wanted || undefined,
    isTest: query.data?.isTest ?? false,
    judged: judged.size,
    isEmpty,
    choose: setChosen,
    move(by: 1 | -1) {
      const next = index < 0 ? rows.at(by > 0 ? 0 : -1) : rows[index + by]
      if (next !== undefined || by > 0) setChosen(next ?? 0)
    },
    mark: (row: number, isJudged: boolean) =>
      setJudged((earlier) => earlier[isJudged ? 'union' : 'difference'](new Set([row])))
  }
}
export type Queue = ReturnType<typeof useQueue>
