import { descending } from 'd3'
import { tallyOf } from '../analysis/scores.ts'
import type { Project } from '../project/project.ts'
import { confusionsOf, kinshipShares, labelled } from './confusions.ts'
import { byLemma, calibration, evaluate } from './evaluate.ts'
import { isTagged, outcomesOf, type Selection } from './outcomes.ts'

const SHOWN = 200

export function overview(project: Project, selection: Selection) {
  const { lexicon } = project
  const outcomes = outcomesOf(project, selection)
  const confusions = confusionsOf(lexicon, outcomes)
  const lemmas = byLemma(outcomes.filter(isTagged)).map((run) => ({
    lemma: run[0]!.lemma,
    pos: run[0]!.pos,
    senses: run[0]!.candidates,
    ...tallyOf(run)
  }))
  return {
    score: evaluate(project, selection, outcomes),
    lemmas: lemmas.toSorted((a, b) => descending(a.errors, b.errors) || descending(a.items, b.items)).slice(0, SHOWN),
    confusions: confusions.slice(0, SHOWN).map((confusion) => labelled(lexicon, confusion)),
    kinships: kinshipShares(lexicon, confusions),
    calibration: calibration(outcomes)
  }
}
export type Overview = ReturnType<typeof overview>
