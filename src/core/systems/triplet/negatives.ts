import { least } from 'd3'
import { z } from 'zod'
import type { Lexicon, Sense } from '../../lexicon/lexicon.ts'
import { kinship, pathBetween } from '../../lexicon/relations.ts'
import type { TaggedUse } from '../system.ts'

export const NegativeOptions = z.object({
  negatives: z
    .enum(['any', 'lemma', 'siblings', 'nearest', 'confusions'])
    .default('lemma')
    .describe('where the wrong sense of a triplet comes from'),
  fallback: z
    .enum(['lemma', 'skip'])
    .default('lemma')
    .describe('for an item with no sibling, or no near sense, among its candidates'),
  threshold: z.coerce
    .number()
    .min(0)
    .max(1)
    .default(0.7)
    .describe('the path similarity above which a candidate counts as a sibling')
})

/** The synsets from which a use's negative is drawn. `all` is given as it is, so whoever draws must pass over the right ones. */
export function negativesFor(
  lexicon: Lexicon,
  use: TaggedUse,
  options: z.infer<typeof NegativeOptions>,
  all: string[]
): string[] {
  const { right = [], wrong = [] } = Object.groupBy(lexicon.candidates(use), ({ id }) =>
    use.senses.includes(id) ? 'right' : 'wrong'
  )
  const synsets = (senses: Sense[]) => senses.map(({ synset }) => synset)
  const distance = ({ synset }: Sense) =>
    Math.min(...right.map((own) => (pathBetween(lexicon, own.synset, synset)?.path.length ?? Infinity) - 1))
  if (options.negatives === 'any') return all
  if (options.negatives === 'lemma' || options.negatives === 'confusions') return synsets(wrong)
  const shortest = least(wrong.map(distance))
  const hard = wrong.filter((sense) =>
    options.negatives === 'nearest'
      ? distance(sense) === shortest && shortest < Infinity
      : right.some((own) => kinship(lexicon, own, sense) === 'sibling') || 1 / (distance(sense) + 1) > options.threshold
  )
  return synsets(hard.length > 0 || options.fallback === 'skip' ? hard : wrong)
}
