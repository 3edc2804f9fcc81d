import type { Project } from '../project/project.ts'
import { seeded } from '../random.ts'
import { MIN_DOCUMENTS, trainingRule } from '../training/folds.ts'
import { taggedUses } from '../training/predict.ts'
import { isTagged, type Outcome, outcomesOf } from '../views/outcomes.ts'

const HELD_OUT = 0.2

/** What an experiment learns from and is scored on: the test items, else dev, else a fifth of the train documents. */
export function splitForExperiment(project: Project, takes = ({ candidates }: Outcome) => candidates > 0) {
  const all = outcomesOf(project, {}).filter((outcome) => isTagged(outcome) && takes(outcome))
  const trains = trainingRule(project.items().all)
  const own = (['test', 'dev'] as const).find((split) => all.some(({ item }) => item.document.split === split))
  const byDocument = project.items().documents.size >= MIN_DOCUMENTS
  const held = all.filter(({ item }) =>
    own
      ? item.document.split === own
      : seeded('experiment', byDocument ? item.document.name : item.sentenceKey)() < HELD_OUT
  )
  const heldSentences = new Set(held.map(({ item }) => item.sentenceKey))
  const learned = all.map(({ item }) => item).filter((item) => trains(item) && !heldSentences.has(item.sentenceKey))
  if (held.length === 0 || learned.length === 0)
    throw new Error('The experiment needs tagged items to learn from, and others to be scored on.')
  return { uses: taggedUses(project, learned), held, name: own ?? 'held-out train' }
}
