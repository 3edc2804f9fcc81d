import { descending, mean } from 'd3'
import { calibrationOf, creditOf, type Marked, type Score, scoreOf, type Tally, tallyOf } from '../analysis/scores.ts'
import { entryKey } from '../lexicon/lexicon.ts'
import type { Project } from '../project/project.ts'
import { type Groups, senseGroups } from '../project/sense-groups.ts'
import { knownFor } from './baseline.ts'
import { facetOf, groupedBy, SENSE_COUNTS } from './facets.ts'
import { contextOf, countsByDocument, isTagged, listsOf, type Outcome, outcomesOf, type Selection } from './outcomes.ts'

export interface Evaluation extends Score {
  round: number | null
  /** The mean of the lemmas' own scores, so that a frequent verb counts no more than a rare one. */
  overLemmas: { lemmas: number; f1: number; baseline: number }
  /** Only if the project has sense groups. */
  coarse: Score | null
  /** Only if judgements that were not blind have changed test tags. Whoever corrects only errors can only raise it. */
  againstAllTags: Score | null
}

/** Outcomes come lemma by lemma, so their runs are the groups. */
export function byLemma(outcomes: readonly Outcome[]): Outcome[][] {
  const runs: Outcome[][] = []
  let last: Outcome | undefined
  for (const outcome of outcomes) {
    if (last?.list === outcome.list) runs.at(-1)!.push(outcome)
    else runs.push([outcome])
    last = outcome
  }
  return runs
}

const coarseBaselines = new WeakMap<object, { key: string; byRow: Map<number, readonly string[]> }>()

function coarseMarks(project: Project, selection: Selection, runs: Outcome[][], groups: Groups): Marked[] {
  const { lexicon } = project
  const [lists, byDocument] = [
    new Map(listsOf(project, selection).map((list) => [entryKey(list[0]!), list])),
    countsByDocument(project)
  ]
  const headOf = (sense: string) => groups.get(sense) ?? sense
  return runs.flatMap((run): Marked[] => {
    const list = lists.get(entryKey(run[0]!.item))!
    const heads = lexicon.candidates(list[0]!).map(({ id }) => groups.get(id) ?? '')
    if (!heads.some(Boolean)) return run
    const key = `${byDocument} ${heads}`
    if (coarseBaselines.get(list)?.key !== key) {
      const byRow = new Map(
        knownFor(lexicon, list, byDocument, groups).map(({ mostFrequent }, index) => [list[index]!.row, mostFrequent])
      )
      coarseBaselines.set(list, { key, byRow })
    }
    const { byRow } = coarseBaselines.get(list)!
    return run.map(({ item, document, isAnswered, tag, answer }) => {
      const coarse = tag.map(headOf)
      return {
        document,
        isAnswered,
        credit: creditOf(coarse, answer.map(headOf)),
        baseline: creditOf(coarse, byRow.get(item.row)!)
      }
    })
  })
}

export function evaluate(project: Project, selection: Selection, all = outcomesOf(project, selection)): Evaluation {
  const outcomes = all.filter(isTagged)
  const [runs, groups] = [byLemma(outcomes), senseGroups(project)]
  const tallies = runs.map(tallyOf)
  const wasMoved =
    selection.split !== 'train' && all.some(({ item, tag }) => tag !== item.tag && `${tag}` !== `${item.tag}`)
  return {
    round: contextOf(project, selection).predictions?.round.id ?? null,
    ...scoreOf(outcomes),
    overLemmas: {
      lemmas: runs.length,
      f1: mean(tallies, ({ f1 }) => f1) ?? 0,
      baseline: mean(tallies, ({ baseline }) => baseline) ?? 0
    },
    coarse: groups.size > 0 ? scoreOf(coarseMarks(project, selection, runs, groups)) : null,
    againstAllTags: wasMoved ? scoreOf(outcomesOf(project, { ...selection, against: 'all' }).filter(isTagged)) : null
  }
}

export interface Slice extends Tally {
  value: string
}

const ORDERS: Record<string, string[]> = {
  frequency: ['most frequent', 'rare', 'unseen'],
  senses: SENSE_COUNTS.map(([, name]) => name)
}

/** The slices add up to the whole. Those with most errors come first, unless the facet has an order of its own. */
export function slices(
  project: Project,
  selection: Selection,
  facet: string,
  all = outcomesOf(project, selection)
): Slice[] {
  const groups = groupedBy(all.filter(isTagged), facetOf(facet, contextOf(project, selection)))
  const order = Object.hasOwn(ORDERS, facet) ? ORDERS[facet]! : []
  return [...groups]
    .map(([value, own]) => ({ value, ...tallyOf(own) }))
    .toSorted(
      (a, b) =>
        order.indexOf(a.value) - order.indexOf(b.value) ||
        descending(a.errors, b.errors) ||
        descending(a.items, b.items)
    )
}

/** An item with one candidate is always sure and right, and would flatter the plot. */
export const calibration = (outcomes: readonly Outcome[]) =>
  calibrationOf(outcomes.filter((outcome) => isTagged(outcome) && outcome.isAnswered && outcome.candidates > 1))
