// Two rounds on the same tags, so that "the model improved" and "the tags changed" are two numbers.
import { descending, sum } from 'd3'
import { cohenKappa } from '../analysis/agreement.ts'
import { creditOf, scoreOf, tallyOf } from '../analysis/scores.ts'
import { pairedTest, type Ratio, ratioInterval } from '../analysis/statistics.ts'
import { predictionsOf } from '../project/predictions.ts'
import type { Project } from '../project/project.ts'
import { type Round, roundOf, rounds } from '../project/rounds.ts'
import { sameSenses } from '../project/settle.ts'
import { byLemma } from './evaluate.ts'
import { isTagged, type Outcome, outcomesOf, type Selection } from './outcomes.ts'

type Pair = Outcome & { gain: number }

function changeIn(pairs: Pair[]) {
  const documents = [...Map.groupBy(pairs, ({ document }) => document).values()].map((own): Ratio => [
    sum(own, ({ gain }) => gain),
    own.length
  ])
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
  const earlier = predictionsOf(project, before)
  const both = outcomesOf(project, { ...selection, round: afterId }).filter(
    ({ item, isAnswered }) => isAnswered && earlier.answer(item).length > 0
  )
  const pairs = both
    .filter(isTagged)
    .map((outcome): Pair =>
      Object.assign(outcome, { gain: outcome.credit - creditOf(outcome.tag, earlier.answer(outcome.item)) })
    )
  const beforeScore = scoreOf(
    pairs.map(({ document, baseline, credit, gain }) => ({
      document,
      baseline,
      isAnswered: true,
      credit: credit - gain
    }))
  )

  // Only an item with entries in the log can have had another tag then.
  const logged = both.filter(({ item }) => item.log.length > 0)
  const then = new Map(
    outcomesOf(project, {
      ...selection,
      round: beforeId,
      moment: before.moment,
      rows: logged.map(({ item }) => item.row)
    }).map((outcome) => [outcome.item.row, outcome])
  )
  const untouched = pairs.filter(({ item }) => item.log.length === 0)
  const asThen = [
    ...untouched.map(({ credit, gain }) => ({ isAnswered: true, baseline: 0, credit: credit - gain })),
    ...[...then.values()].filter(isTagged)
  ]
  const lemmas = byLemma(pairs.filter(({ gain }) => gain !== 0)).map((run) => {
    const fixed = (run as Pair[]).filter(({ gain }) => gain > 0).length
    return { lemma: run[0]!.item.lemma, pos: run[0]!.item.pos, fixed, broken: run.length - fixed }
  })
  return {
    before: { round: before, score: beforeScore },
    after: { round: after, score: scoreOf(pairs) },
    /** What the new model changed, with the tags held still. */
    model: changeIn(pairs),
    /** The same, among the items that nobody has judged. */
    untouched: changeIn(pairs.filter(({ item }) => item.judgements.length === 0)),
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
      differing: both.filter(({ item, answer }) => !sameSenses(answer, earlier.answer(item))).length,
      kappa: cohenKappa(both.map(({ item, answer }) => [answer[0]!, earlier.answer(item)[0]!]))
    },
    lemmas: lemmas.toSorted((a, b) => descending(a.fixed + a.broken, b.fixed + b.broken)).slice(0, 200)
  }
}
export type Comparison = ReturnType<typeof compareRounds>

/** Every round, scored on today's tags. A round that predicts none of the selection has no score. */
export function scoredRounds(project: Project, selection: Selection) {
  const outcomes = outcomesOf(project, { ...selection, round: undefined }).filter(isTagged)
  return rounds(project).map((round: Round) => {
    const predictions = predictionsOf(project, round)
    const marks = outcomes.map(({ item, tag, document, baseline }) => {
      const answer = predictions.answer(item)
      return { document, baseline, isAnswered: answer.length > 0, credit: creditOf(tag, answer) }
    })
    return { ...round, score: marks.some(({ isAnswered }) => isAnswered) ? scoreOf(marks) : null }
  })
}
export type ScoredRound = ReturnType<typeof scoredRounds>[number]
