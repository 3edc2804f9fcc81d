// Trains one arm of the hard-negative experiment, and measures it in the model's own space.
import { max, maxIndex, mean, range, sum } from 'd3'
import type { Lexicon } from '../lexicon/lexicon.ts'
import { addTo, dot } from '../nn/tensor.ts'
import { distinctEntries } from '../systems/space.ts'
import type { TaggedUse } from '../systems/system.ts'
import { triplet, type TripletOptions } from '../systems/triplet/index.ts'
import { negativesFor } from '../systems/triplet/negatives.ts'
import type { Workshop } from '../systems/workshop.ts'
import { kinshipOf } from '../views/facets.ts'

export const ARMS = {
  'no training': { epochs: 0 },
  'any verb': { negatives: 'any' },
  'same lemma': { negatives: 'lemma' },
  'siblings only': { negatives: 'siblings', fallback: 'skip' },
  'siblings, else same lemma': { negatives: 'siblings', fallback: 'lemma' },
  'nearest in the graph': { negatives: 'nearest' },
  'current confusions': { negatives: 'confusions' },
  'cross-entropy': { loss: 'cross-entropy' }
} satisfies Record<string, Partial<TripletOptions>>

export const siblingPlaces = (lexicon: Lexicon, use: TaggedUse): number[] =>
  lexicon
    .candidates(use)
    .flatMap(({ id }, at) =>
      !use.senses.includes(id) && use.senses.some((own) => kinshipOf(lexicon, own, id) === 'sibling') ? at : []
    )

/** How many training uses get a negative by the arm's own rule, before any fallback. */
export function countHardNegatives(lexicon: Lexicon, uses: TaggedUse[], options: TripletOptions): number | null {
  if (options.epochs === 0 || options.negatives === 'any') return null
  const kinds = Map.groupBy(uses, ({ senses }) => `${senses}`).values()
  return sum(kinds, (same) =>
    negativesFor(lexicon, same[0]!, { ...options, fallback: 'skip' }, []).length > 0 ? same.length : 0
  )
}

/** What one model makes of one held-out use. */
export interface Trial {
  use: TaggedUse
  vector: Float32Array
  isRight: boolean
  isSiblingError: boolean
  /** The cosine to its own gloss, less that to the nearest sibling's. Undefined with no sibling among the candidates. */
  margin?: number
}

export async function tryArm(
  uses: TaggedUse[],
  held: TaggedUse[],
  options: TripletOptions,
  seed: number,
  stage: string,
  workshop: Workshop
): Promise<Trial[]> {
  const { lexicon } = workshop
  const bytes = await triplet.fit(
    { uses, validation: [], entries: distinctEntries(uses), seed, stage },
    options,
    workshop
  )
  const space = (await triplet.load(bytes, options, workshop)).space!
  const [vectors, trials] = [await space.uses(held), [] as Trial[]]
  for (const same of Map.groupBy(range(held.length), (index) => lexicon.candidates(held[index]!)[0]!.id).values()) {
    const [senses, glosses] = [lexicon.candidates(held[same[0]!]!), await space.senses(held[same[0]!]!)]
    for (const index of same) {
      const [use, vector] = [held[index]!, vectors[index]!]
      const [cosines, siblings] = [glosses.map((gloss) => dot(gloss, vector)), siblingPlaces(lexicon, use)]
      const own = max(cosines.filter((_, at) => use.senses.includes(senses[at]!.id)))!
      trials[index] = {
        use,
        vector,
        isRight: use.senses.includes(senses[maxIndex(cosines)]!.id),
        isSiblingError: siblings.includes(maxIndex(cosines)),
        margin: siblings.length > 0 ? own - max(siblings, (at) => cosines[at])! : undefined
      }
    }
  }
  return trials
}

/** The mean cosine between two uses of one sense, averaged over the senses that have two. */
export function tightness(trials: Trial[]): number | undefined {
  return mean(Map.groupBy(trials, ({ use }) => use.senses[0]).values(), (same) => {
    const whole = same.reduce<Float32Array>(
      (total, { vector }) => addTo(total, vector),
      new Float32Array(same[0]!.vector.length)
    )
    return same.length > 1 ? (dot(whole, whole) - same.length) / (same.length * (same.length - 1)) : undefined
  })
}
