import type { Lexicon, Sense } from '../../lexicon/lexicon.ts'
import type { System, Use } from '../system.ts'
import { crossEncoder, type CrossOptions } from './matching.ts'
import type { Question } from './pairs.ts'

export const plainQuestion = (
  lexicon: Lexicon,
  use: Use,
  senses: readonly Sense[] = lexicon.candidates(use)
): Question => ({
  use,
  synsets: senses.map(({ synset }) => synset)
})

export const glossbert: System<CrossOptions> = {
  description: 'A cross-encoder that scores each pair of sentence and gloss',
  paper: { authors: 'Huang et al. 2019', all: 77, verbs: 66.5 },
  ...crossEncoder('glossbert', {
    lessons:
      (_, { lexicon }) =>
      (use, senses) =>
        plainQuestion(lexicon, use, senses),
    score: (uses, judge, { lexicon }) => judge.ask(uses.map((use) => plainQuestion(lexicon, use)))
  })
}
