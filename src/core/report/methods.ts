import type { Project } from '../project/project.ts'
import type { Round } from '../project/rounds.ts'
import { trainingOf } from '../project/trainings.ts'
import type { Rule } from '../project/types.ts'
import { SYSTEMS } from '../systems/index.ts'
import { counted } from '../text.ts'
import { RULE_NAMES } from '../wording.ts'

function modelMethod(project: Project, round: Round): string {
  if (round.training === null) return `The predictions are the answers of ${round.system}, imported from a key file.`
  const { foldsBy, hasFolds, isReadyMade } = trainingOf(project, round.training)
  const options = Object.entries(round.options)
    .filter(([name]) => name !== 'revision')
    .map(([name, value]) => `${name} ${value}`)
  const system = SYSTEMS.get(round.system)
  return [
    `The predictions are those of Troponym's system ${round.system} (${[...options, `seed ${round.seed}`].join('; ')}).`,
    system && `${system.description}.`,
    isReadyMade && 'It starts from the ready-made model, whose training data its model card lists.',
    `It learned from ${counted(round.counts.learned, 'train item')} of this project, ${round.counts.judged.toLocaleString('en')} of them judged.`,
    round.options.examples === 'yes' &&
      "It also learned from the lexicon's own examples, which systems trained on SemCor alone do not.",
    !hasFolds
      ? 'The items that it learned from are not predicted.'
      : `Each train item is predicted by a model that left out its fold, one of three drawn by ${foldsBy}.`,
    'Dev and test items never train.'
  ]
    .filter(Boolean)
    .join(' ')
}

/** Paragraphs for a paper's methods section. */
export function methods(project: Project, round: Round, rule: Rule, datasets: string[]): string[] {
  const { name, version } = project.lexicon
  return [
    `The items come from ${datasets.join(', ')}, and their senses from ${name} ${version}. An item's tag is its gold unless it is settled by ${RULE_NAMES[rule]}. Flagged and disputed items neither train nor score.`,
    modelMethod(project, round),
    'F1 is micro-averaged. A prediction is right if it is any of the senses in the tag. Test items count by their gold and by blind judgements only, since correcting only the errors of a model can only raise its score. Intervals hold 95% and come from resampling documents; they are never narrower than the Wilson interval for independent items.',
    "The baseline takes each lemma's most frequent sense in the train tags, leaving out the item's own document, or its own sentence in a project of fewer than ten documents.",
    "A confusion is named by the first relation that holds of the predicted sense: sibling, direct hypernym, direct troponym, verb group, same lexicographer file. Chance is the share that errors would have if each fell at random on one of its lemma's other senses."
  ]
}
