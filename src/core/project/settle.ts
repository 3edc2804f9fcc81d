// From an item's log to what counts now. The result does not depend on the order in which logs were merged.
import { ascending, greatest } from 'd3'
import type { Judgement, LogEntry, Rule } from './types.ts'

export type Status = 'untagged' | 'gold' | 'judged' | 'flagged' | 'disputed'

/** The entries that no undo cancels. An undo can itself be undone. */
export function standing<Entry extends LogEntry>(entries: readonly Entry[]): Entry[] {
  const undos = Map.groupBy(
    entries.filter(({ kind }) => kind === 'undo'),
    ({ supersedes }) => supersedes
  )
  // Each entry supersedes one other, so these chains are trees, and children come after their parents in this list.
  const order = entries.filter(({ kind }) => kind !== 'undo')
  for (const entry of order) order.push(...(undos.get(entry.id) ?? []))
  const cancelled = new Set<string | null>()
  for (const entry of order.toReversed())
    if (entry.kind === 'undo' && !cancelled.has(entry.id)) cancelled.add(entry.supersedes)
  return order.filter(({ kind, id }) => kind !== 'undo' && !cancelled.has(id))
}

/** The one that none of the others supersedes, even by way of other entries in `log`. Only between rivals does time decide. */
export function latest<Entry extends LogEntry>(entries: readonly Entry[], log: readonly LogEntry[]): Entry | undefined {
  if (entries.length < 2) return entries[0]
  const parents = new Map(log.map(({ id, supersedes }) => [id, supersedes]))
  const superseded = new Set<string>()
  for (const entry of entries) {
    for (let id = entry.supersedes; id && !superseded.has(id); id = parents.get(id) ?? null) superseded.add(id)
  }
  return greatest(
    entries.filter(({ id }) => !superseded.has(id)),
    (a, b) => ascending(a.time, b.time) || ascending(a.id, b.id)
  )
}

export const ofKind = <Kind extends LogEntry['kind']>(entries: readonly LogEntry[], kind: Kind) =>
  entries.filter((entry): entry is Extract<LogEntry, { kind: Kind }> => entry.kind === kind)

/** Each annotator's last word, among the judgements that `counts` admits. */
export function currentJudgements(
  log: readonly LogEntry[],
  counts: (judgement: Judgement) => boolean = () => true
): Judgement[] {
  const byAnnotator = Map.groupBy(ofKind(standing(log), 'judgement').filter(counts), ({ annotator }) => annotator)
  return [...byAnnotator.values()]
    .flatMap((own) => latest(own, log) ?? [])
    .toSorted((a, b) => ascending(a.time, b.time) || ascending(a.id, b.id))
    .map(({ id, supersedes, annotator, time, senses, flag, note, round, queue, blind, bulk, adjudicates }) => ({
      id,
      supersedes,
      annotator,
      time,
      senses,
      flag,
      note,
      round,
      queue,
      blind,
      bulk,
      adjudicates
    }))
}

/** Made without sight of gold or prediction, on an item that was not picked because the two differ. */
export const isIndependent = ({ blind, queue }: Judgement): boolean =>
  blind && queue !== 'errors' && queue !== 'suspects'

export const sameSenses = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((sense) => b.includes(sense))

const NO_SENSES: readonly string[] = []

export function settle(
  gold: readonly string[],
  judgements: Judgement[],
  rule: Rule
): { tag: readonly string[]; status: Status } {
  const ruling = judgements.findLast(({ adjudicates }) => adjudicates)
  const voices = ruling ? [ruling] : judgements
  const [first] = voices
  if (voices.some(({ senses }) => !sameSenses(senses, first!.senses))) return { tag: NO_SENSES, status: 'disputed' }
  if (first?.flag) return { tag: NO_SENSES, status: 'flagged' }
  const needed = { one: 1, several: 2, adjudicator: Infinity }[rule]
  if (first && (ruling || voices.length >= needed)) return { tag: first.senses, status: 'judged' }
  return { tag: gold, status: gold.length > 0 ? 'gold' : 'untagged' }
}
