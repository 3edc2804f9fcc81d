// Sets each item's tag beside a round's answer. Every score, chart and list of sentences starts here.
import { creditOf, type Marked } from '../analysis/scores.ts'
import { type Entry, entryKey, type Lexicon, normalLemma, type Pos } from '../lexicon/lexicon.ts'
import type { Item, Moment } from '../project/items.ts'
import { type Predictions, predictionsOf } from '../project/predictions.ts'
import type { Project } from '../project/project.ts'
import { activeRound, roundOf } from '../project/rounds.ts'
import { snapshotOf } from '../project/snapshots.ts'
import { sentencesWith } from '../project/texts.ts'
import type { Split } from '../project/types.ts'
import { MIN_DOCUMENTS } from '../training/folds.ts'
import { type Frequency, frequencyOf, knownFor } from './baseline.ts'
import { facetOf } from './facets.ts'

export interface Selection {
  /** The active one by default. */
  round?: number
  snapshot?: string
  /** The tags of an earlier time. */
  moment?: Moment
  /** By default a test item counts by its gold and blind judgements. */
  against?: 'all'
  split?: Split
  pos?: Pos
  lemma?: string
  without?: string[]
  polysemous?: boolean
  text?: string
  rows?: number[]
  /** Per facet, the value or values that it may have. */
  where?: Record<string, string | string[]>
  /** Another round, for the facet `change`. */
  versus?: number
}

/** It repeats the item's row and entry, since a pass over many outcomes is several times quicker if it leaves the items alone. */
export interface Outcome extends Marked, Entry {
  item: Item
  row: number
  /** The lemma's items, with this one's index among them. */
  list: readonly Item[]
  index: number
  tag: readonly string[]
  answer: readonly string[]
  probability: number
  candidates: number
  frequency: Frequency
}

export interface Context {
  lexicon: Lexicon
  predictions: Predictions | undefined
  versus: Predictions | undefined
}

export function contextOf(project: Project, { round, snapshot, versus }: Selection): Context {
  const id = round ?? (snapshot ? snapshotOf(project, snapshot).round : activeRound(project)?.id)
  const load = (wanted?: number | null) => (wanted ? predictionsOf(project, roundOf(project, wanted)) : undefined)
  return { lexicon: project.lexicon, predictions: load(id), versus: load(versus) }
}

/** The selection's lemmas, each with all of its items. */
export function listsOf(
  project: Project,
  { snapshot, moment, pos, lemma, without, rows }: Selection
): (readonly Item[])[] {
  const items = project.items()
  const then = snapshot ? snapshotOf(project, snapshot).moment : moment
  const [only, leftOut] = [lemma && normalLemma(lemma), new Set(without?.map(normalLemma))]
  const lists = then ? items.asOf(then) : items.byEntry
  const keys =
    rows && !then
      ? new Set(rows.map((row) => entryKey(items.at(row))))
      : only && pos
        ? [entryKey({ lemma: only, pos })]
        : undefined
  const chosen = keys
    ? [...keys].map((key) => lists.get(key)).filter((list) => list !== undefined)
    : [...lists.values()]
  if (!pos && !only && leftOut.size === 0) return chosen
  return chosen.filter(
    ([item]) => (!pos || item!.pos === pos) && (!only || item!.lemma === only) && !leftOut.has(item!.lemma)
  )
}

export const countsByDocument = (project: Project): boolean => project.items().documents.size >= MIN_DOCUMENTS

/** What does not depend on the round: per item the baseline's credit and the frequency, by `tag` and then by `blindTag`. */
interface Standing {
  byDocument: boolean
  candidates: number
  baselines: Uint8Array
  frequencies: Frequency[]
  /** The outcomes of the round last asked about, by split and kind of tag. */
  made: { predictions?: Predictions; byKey: Map<string, Outcome[]> }
}
const standings = new WeakMap<readonly Item[], Standing>()

function standingOf(lexicon: Lexicon, list: readonly Item[], byDocument: boolean): Standing {
  if (standings.get(list)?.byDocument !== byDocument) {
    const standing: Standing = {
      byDocument,
      candidates: lexicon.candidates(list[0]!).length,
      baselines: new Uint8Array(2 * list.length),
      frequencies: [],
      made: { byKey: new Map() }
    }
    knownFor(lexicon, list, byDocument).forEach((known, index) => {
      for (const tag of [list[index]!.tag, list[index]!.blindTag]) {
        standing.baselines[standing.frequencies.push(frequencyOf(tag, known)) - 1] = creditOf(tag, known.mostFrequent)
      }
    })
    standings.set(list, standing)
  }
  return standings.get(list)!
}

function outcomeOf(
  list: readonly Item[],
  index: number,
  { against }: Selection,
  standing: Standing,
  predictions?: Predictions
): Outcome {
  const item = list[index]!
  const isStrict = item.document.split === 'test' && against !== 'all'
  const [tag, answer] = [isStrict ? item.blindTag : item.tag, predictions?.answer(item) ?? []]
  return {
    item,
    list,
    index,
    row: item.row,
    lemma: item.lemma,
    pos: item.pos,
    tag,
    answer,
    candidates: standing.candidates,
    document: item.document.id,
    isAnswered: answer.length > 0,
    credit: creditOf(tag, answer),
    probability: predictions?.confidence(item) ?? 0,
    baseline: standing.baselines[2 * index + Number(isStrict)]!,
    frequency: standing.frequencies[2 * index + Number(isStrict)]!
  }
}

/** Lemma by lemma, untagged items too. */
export function outcomesOf(project: Project, selection: Selection): Outcome[] {
  const context = contextOf(project, selection)
  const { lexicon, predictions } = context
  const { split, polysemous, against } = selection
  const [rows, sentences] = [
    selection.rows && new Set(selection.rows),
    selection.text && sentencesWith(project, selection.text)
  ]
  const tests = Object.entries(selection.where ?? {}).map(([name, wanted]) => {
    const [facet, values] = [facetOf(name, context), [wanted].flat()]
    return (outcome: Outcome) => {
      const own = facet(outcome)
      return typeof own === 'string' ? values.includes(own) : own.some((value) => values.includes(value))
    }
  })
  const byDocument = countsByDocument(project)
  const outcomes: Outcome[] = []
  const key = `${split} ${split !== 'train' && against}`
  for (const list of listsOf(project, selection)) {
    const standing = standingOf(lexicon, list, byDocument)
    if (polysemous && standing.candidates < 2) continue
    if (standing.made.predictions !== predictions) standing.made = { predictions, byKey: new Map() }
    let own = standing.made.byKey.get(key)
    if (!own) {
      own = []
      for (let index = 0; index < list.length; index++) {
        const { row, document } = list[index]!
        if ((!split || document.split === split) && (!rows || rows.has(row)))
          own.push(outcomeOf(list, index, selection, standing, predictions))
      }
      if (!rows) standing.made.byKey.set(key, own)
    }
    for (const outcome of own) {
      if ((rows && !rows.has(outcome.row)) || (sentences && !sentences.has(outcome.item.sentence))) continue
      if (tests.every((test) => test(outcome))) outcomes.push(outcome)
    }
  }
  return outcomes
}

export const isTagged = ({ tag }: Outcome): boolean => tag.length > 0

export const inCorpusOrder = (outcomes: Outcome[]): Outcome[] => outcomes.toSorted((a, b) => a.row - b.row)

/** In the order of the corpus, filtered by their tags as they stand. */
export function itemsOf(project: Project, selection: Selection): Item[] {
  return inCorpusOrder(outcomesOf(project, { ...selection, against: 'all' })).map(({ item }) => item)
}
