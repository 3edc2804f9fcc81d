// Two rounds on the same tags, so that "the model improved" and "the tags changed" are two numbers.
import { descending, sum } from 'd3'
import { cohenKappa } from '../analysis/agreement.ts'
import { creditOf, type Marked, scoreOf, tallyOf } from '../analysis/scores.ts'
import { pairedTest, type Ratio, ratioInterval } from '../analysis/statistics.ts'
import { cached } from '../collections.ts'
import { predictionsOf } from '../project/predictions.ts'
import type { Project } from '../project/project.ts'
import { type Round, roundOf, rounds } from '../project/rounds.ts'
import { sameSenses } from '../project/settle.ts'
import { contextOf, isTagged, type Outcome, outcomesOf, type Selection } from './outcomes.ts'

type Pair = { outcome: Outcome; gain: number }

function changeIn(pairs: Pair[]) {
  const ratios = new Map<number, Ratio>()
  for (const { outcome, gain } of pairs) {
    const ratio = cached(ratios, outcome.document, (): Ratio => [0, 0])
    ratio[0] += gain
    ratio[1]++
  }
  const documents = [...ratios.values()]
  const interval = ratioInterval(documents)
  return {
    items: pairs.length,
    fixed: pairs.filter(({ gain }) => gain > 0).length,
    broken: pairs.filter(({ gain }) => gain < 0).length,
    /** In points. */
    gain: (100 * sum(documents, ([gain]) => gain)) / (pairs.length || 1),
    interval: interval && ([100 * interval[0], 100 * interval[1]] as const),
    p: pairedTest(documents.map(([gain]) => gain))
  }
}

/** On the items that both rounds predict. */
export function compareRounds(project: Project, selection: Selection, beforeId: number, afterId: number) {
  const [before, after] = [roundOf(project, beforeId), roundOf(project, afterId)]
  const [earlier, later] = [predictionsOf(project, before), predictionsOf(project, after)]
  const answerBefore = (outcome: Outcome) =>
    earlier.shares(later, outcome.row) ? outcome.answer : earlier.answer(outcome)
  const both = outcomesOf(project, { ...selection, round: afterId }).filter(
    (outcome) => outcome.isAnswered && answerBefore(outcome).length > 0
  )
  const pairs = both.filter(isTagged).map((outcome): Pair => ({
    outcome,
    gain: earlier.shares(later, outcome.row) ? 0 : outcome.credit - creditOf(outcome.tag, earlier.answer(outcome))
  }))
  const markBefore = ({ outcome, gain }: Pair): Marked =>
    gain === 0 ? outcome : { ...outcome, credit: outcome.credit - gain }
  const beforeScore = scoreOf(pairs.map(markBefore))

  // Only an item with entries in the log can have had another tag then.
  const loggedRows = new Set(project.sql<number>('SELECT DISTINCT item FROM log').pluck().all())
  const logged = both.filter(({ row }) => loggedRows.has(row))
  const then = new Map(
    outcomesOf(project, {
      ...selection,
      round: beforeId,
      moment: before.moment,
      rows: logged.map(({ item }) => item.row)
    }).map((outcome) => [outcome.item.row, outcome])
  )
  const asThen = [
    ...pairs.filter(({ outcome }) => !loggedRows.has(outcome.row)).map(markBefore),
    ...[...then.values()].filter(isTagged)
  ]
  const lemmas = Array.from(
    Map.groupBy(
      pairs.filter(({ gain }) => gain !== 0),
      ({ outcome }) => outcome.list
    ).values(),
    (run) => {
      const [{ lemma, pos }, fixed] = [run[0]!.outcome, run.filter(({ gain }) => gain > 0).length]
      return { lemma, pos, fixed, broken: run.length - fixed }
    }
  )
  return {
    before: { round: before, score: beforeScore },
    after: { round: after, score: scoreOf(pairs.map(({ outcome }) => outcome)) },
    /** What the new model changed, with the tags held still. */
    model: changeIn(pairs),
    /** The same, among the items that nobody has judged. */
    untouched: changeIn(
      pairs.filter(({ outcome: { row, item } }) => !loggedRows.has(row) || item.judgements.length === 0)
    ),
    /** What the new tags changed, with the earlier model held still. */
    tags: {
      changed: logged
        .filter(({ item, tag }) => !sameSenses(tag, then.get(item.row)?.tag ?? []))
        .map(({ item }) => item.row),
      scoreThen: tallyOf(asThen).f1,
      gain: asThen.length > 0 ? beforeScore.f1 - tallyOf(asThen).f1 : 0
    },
    /** Between the two rounds' answers, on tagged and untagged items. */
    agreement: {
      items: both.length,
      differing: both.filter(
        (outcome) => outcome.answer !== answerBefore(outcome) && !sameSenses(outcome.answer, answerBefore(outcome))
      ).length,
      kappa: cohenKappa(both.map((outcome) => [outcome.answer[0]!, answerBefore(outcome)[0]!]))
    },
    lemmas: lemmas.toSorted((a, b) => descending(a.fixed + a.broken, b.fixed + b.broken)).slice(0, 200)
  }
}
export type Comparison = ReturnType<typeof compareRounds>

/** Every round, scored on today's tags. A round that predicts none of the selection has no score. */
export function scoredRounds(project: Project, selection: Selection) {
  const shown = { ...selection, round: undefined }
  const [outcomes, { predictions: own }] = [outcomesOf(project, shown).filter(isTagged), contextOf(project, shown)]
  return rounds(project).map((round: Round) => {
    const predictions = predictionsOf(project, round)
    if (!outcomes.some(({ row }) => predictions.covers(row))) return { ...round, score: null }
    const marks = outcomes.map((outcome): Marked => {
      if (own?.shares(predictions, outcome.row)) return outcome
      const [{ document, baseline, tag }, answer] = [outcome, predictions.answer(outcome)]
      return { document, baseline, isAnswered: answer.length > 0, credit: creditOf(tag, answer) }
    })
    return { ...round, score: scoreOf(marks) }
  })
}
export type ScoredRound = ReturnType<typeof scoredRounds>[number]
