import { ascending } from 'd3'
import type { Entry, Lexicon } from '../lexicon/lexicon.ts'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import type { Status } from '../project/settle.ts'
import { textOf } from '../project/texts.ts'
import type { Meta, Split } from '../project/types.ts'
import { aroundTarget, formOf, type Span } from '../text.ts'
import { countedSense, facetOf, groupedBy, isError, predictedSense } from './facets.ts'
import { contextOf, inCorpusOrder, type Outcome, outcomesOf, type Selection } from './outcomes.ts'
import { labelOf, type SenseLabel } from './sense-info.ts'

/** An item's words, for any list of sentences. */
export interface Quote extends Entry {
  row: number
  id: string
  text: string
  spans: Span[]
}

export function quoteOf(project: Project, item: Item): Quote {
  const { id, text, spans, lemma, pos } = textOf(project, item)
  return { row: item.row, id, text, spans, lemma, pos }
}

export interface Line extends Quote {
  tag: SenseLabel[]
  predicted: SenseLabel | null
  probability: number
  isError: boolean
  status: Status
  split: Split
  meta: Meta
}

/** The model's answer for an audit's item stays hidden until it is judged, and so does its gold. */
export function lineOf(project: Project, lexicon: Lexicon, outcome: Outcome): Line {
  const { item, tag, isAnswered, probability } = outcome
  const isHidden = item.isAudited && item.judgements.length === 0
  return {
    ...quoteOf(project, item),
    tag: isHidden ? [] : tag.map((id) => labelOf(lexicon, id)),
    predicted: isAnswered && !isHidden ? labelOf(lexicon, predictedSense(outcome)) : null,
    probability,
    isError: !isHidden && isError(outcome),
    status: item.status,
    split: item.document.split,
    meta: item.meta
  }
}

const WORD = /[\p{L}\p{N}\p{M}]+/gu
/** Sorting looks this many characters to either side, which is five words or so. */
const REACH = 40

const wordsNear =
  (side: 'left' | 'right') =>
  (project: Project, { item }: Outcome) => {
    const { text, spans } = textOf(project, item)
    const { left, right } = aroundTarget(text, spans)
    const words: string[] =
      (side === 'left' ? left.slice(-REACH) : right.slice(0, REACH)).toLowerCase().match(WORD) ?? []
    return (side === 'left' ? words.toReversed() : words).join(' ')
  }
const bySense = (senseOf: (outcome: Outcome) => string) => (project: Project, outcome: Outcome, lexicon: Lexicon) =>
  `${outcome.item.lemma} ${String(lexicon.sense(senseOf(outcome))?.number ?? 0).padStart(3, '0')}`

const SORT_KEYS = {
  corpus: (_: Project, { item }: Outcome) => item.row,
  left: wordsNear('left'),
  right: wordsNear('right'),
  form(project: Project, { item }: Outcome) {
    const { text, spans } = textOf(project, item)
    return formOf(text, spans).toLowerCase()
  },
  tag: bySense(countedSense),
  predicted: bySense(predictedSense),
  probability: (_: Project, { probability }: Outcome) => probability
}
export type SortKey = keyof typeof SORT_KEYS

/** The rows in order. `lines` fetches those that are on screen. */
export function concordance(
  project: Project,
  selection: Selection,
  sort: SortKey = 'corpus',
  isReversed = false
): Int32Array {
  const outcomes = outcomesOf(project, selection)
  if (sort === 'corpus' && !isReversed) return new Int32Array(outcomes.map(({ row }) => row)).toSorted()
  const { lexicon } = project
  const keyed = inCorpusOrder(outcomes).map((outcome) => ({
    row: outcome.item.row,
    key: SORT_KEYS[sort](project, outcome, lexicon)
  }))
  return Int32Array.from(
    keyed.toSorted((a, b) => (isReversed ? -1 : 1) * ascending(a.key, b.key)),
    ({ row }) => row
  )
}

/** In the order of `rows`, whether or not they still pass the selection's filters. */
export function lines(project: Project, { round, snapshot, against }: Selection, rows: number[]): Line[] {
  const byRow = new Map(
    outcomesOf(project, { round, snapshot, against, rows }).map((outcome) => [outcome.item.row, outcome])
  )
  const { lexicon } = project
  return rows.flatMap((row) => (byRow.has(row) ? [lineOf(project, lexicon, byRow.get(row)!)] : []))
}

const MOST_VALUES = 40

/** One lemma's senses against the values of a facet. Tags and predictions are counted apart, as they are not the same evidence. */
export function crossTable(project: Project, selection: Selection & Entry, facet: string) {
  const context = contextOf(project, selection)
  const groups = [...groupedBy(outcomesOf(project, selection), facetOf(facet, context))].toSorted(
    (a, b) => b[1].length - a[1].length
  )
  const shown = groups.slice(0, MOST_VALUES).toSorted(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
  const rows = context.lexicon.candidates(selection).map(({ id }) => ({
    sense: labelOf(context.lexicon, id),
    cells: shown.map(([, own]) => ({
      tagged: own.filter(({ tag }) => tag.includes(id)).length,
      predicted: own.filter((outcome) => predictedSense(outcome) === id).length
    }))
  }))
  return {
    values: shown.map(([value]) => value),
    hidden: groups.length - shown.length,
    rows: rows.filter(({ cells }) => cells.some(({ tagged, predicted }) => tagged + predicted > 0))
  }
}
