// One linear map for uses and glosses, trained to put a use nearer to its own gloss than to a negative's.
import { least, range } from 'd3'
import { z } from 'zod'
import { type Entry, entryKey, type Lexicon, type Sense } from '../lexicon/lexicon.ts'
import { kinship, pathBetween } from '../lexicon/relations.ts'
import { Graph } from '../nn/graph.ts'
import { add, matmul, multiply, normalise, relu, subtract, sum, total } from '../nn/ops.ts'
import { Safetensors, toSafetensors } from '../nn/safetensors.ts'
import { normal, scalar, stack } from '../nn/tensor.ts'
import { Trainer } from '../nn/trainer.ts'
import { pick, seeded, shuffled } from '../random.ts'
import { lengthOf, spaced } from '../text.ts'
import { EncoderOptions, MINILM, pinEncoder, vectorsFor } from './encoder-options.ts'
import { candidateSynsets, project, scoreByCosine } from './space.ts'
import type { System, TaggedUse, Use } from './system.ts'
import type { Workshop } from './workshop.ts'

const [BATCH, EPOCHS, RATE] = [256, 4, 1e-3]

const Options = EncoderOptions.extend({
  negatives: z
    .enum(['any', 'lemma', 'siblings', 'nearest'])
    .default('lemma')
    .describe('where the wrong sense of a triplet comes from'),
  fallback: z.enum(['lemma', 'skip']).default('lemma').describe('for an item with no sibling among its candidates'),
  threshold: z.coerce
    .number()
    .min(0)
    .max(1)
    .default(0.7)
    .describe('the path similarity above which a candidate counts as a sibling'),
  margin: z.coerce.number().min(0).max(2).default(0.4).describe('of the triplet loss, in cosine distance'),
  width: z.coerce
    .number()
    .int()
    .min(8)
    .max(2048)
    .default(256)
    .describe('the dimensions in which uses and senses are compared')
})
type Options = z.infer<typeof Options>

/** The synsets from which a use's negative is drawn. A sense that is right is never among them. */
export function negativesFor(
  lexicon: Lexicon,
  use: TaggedUse,
  options: Pick<Options, 'negatives' | 'fallback' | 'threshold'>,
  all: string[]
): string[] {
  const { right = [], wrong = [] } = Object.groupBy(lexicon.candidates(use), ({ id }) =>
    use.senses.includes(id) ? 'right' : 'wrong'
  )
  const synsets = (senses: Sense[]) => senses.map(({ synset }) => synset)
  const distance = ({ synset }: Sense) =>
    Math.min(...right.map((own) => (pathBetween(lexicon, own.synset, synset)?.path.length ?? Infinity) - 1))
  if (options.negatives === 'any') return all.filter((synset) => !right.some((own) => own.synset === synset))
  if (options.negatives === 'lemma') return synsets(wrong)
  if (options.negatives === 'nearest') {
    const shortest = least(wrong.map(distance))
    return synsets(wrong.filter((sense) => distance(sense) === shortest))
  }
  const hard = wrong.filter(
    (sense) =>
      right.some((own) => kinship(lexicon, own, sense) === 'sibling') || 1 / (distance(sense) + 1) > options.threshold
  )
  return synsets(hard.length > 0 || options.fallback === 'skip' ? hard : wrong)
}

const vectorsOf = (options: Options, workshop: Workshop) => vectorsFor(options, workshop, (count) => [count])

function glossTargets({ lexicon }: Workshop, synsets: string[]) {
  return synsets.map((id) => {
    const { definition, lemmas } = lexicon.synset(id)!
    const text = definition || lemmas.map(spaced).join(', ')
    return { text, spans: [[0, lengthOf(text)] as const] }
  })
}

function lossOf(inputs: number, { width, margin }: Options, seed: number) {
  const graph = new Graph()
  const map = graph.parameter('map', normal([width, inputs], (3 * inputs) ** -0.5, seeded('triplet map', seed)))
  const [use, positive, negative] = ['use', 'positive', 'negative'].map((name) =>
    normalise(matmul(graph.input(name, ['uses', inputs]), map, { flipB: true }))
  )
  // The difference of two cosine distances is the opposite difference of the cosines.
  const losses = relu(add(sum(multiply(use!, subtract(negative!, positive!))), margin))
  return multiply(total(losses), graph.input('share', []))
}

export const triplet: System<Options> = {
  description: 'The nearest gloss, after a linear map trained with a triplet loss',
  options: Options,
  pin: pinEncoder(MINILM),

  async prepare(uses, options, workshop) {
    const vectors = await vectorsOf(options, workshop)
    await vectors.prepare(uses, workshop.job)
    await vectors.prepare(glossTargets(workshop, candidateSynsets(workshop, uses)), workshop.job, 'Encoding glosses')
  },

  async fit({ uses, entries, seed, stage }, options, workshop) {
    const { lexicon, job } = workshop
    const [vectors, random, synsets] = [
      await vectorsOf(options, workshop),
      seeded('triplet', seed),
      candidateSynsets(workshop, entries)
    ]
    const glosses = new Map(
      (await vectors.get(glossTargets(workshop, synsets), job)).map((vector, index) => [synsets[index]!, vector])
    )
    const useVectors = await vectors.get(uses, job)
    const triplets = [
      ...Map.groupBy(range(uses.length), (index) => `${entryKey(uses[index]!)} ${uses[index]!.senses}`).values()
    ].flatMap((same) => {
      const use = uses[same[0]!]!
      const [positives, negatives] = [
        use.senses.map((id) => lexicon.sense(id)!.synset),
        negativesFor(lexicon, use, options, synsets)
      ]
      return negatives.length > 0 ? same.map((index) => ({ vector: useVectors[index]!, positives, negatives })) : []
    })

    const trainer = await Trainer.create(
      lossOf(vectors.encoder.width, options, seed),
      (await workshop.device()).provider
    )
    try {
      for (let epoch = 0; epoch < EPOCHS; epoch++) {
        const order = shuffled(triplets, random)
        for (const start of range(0, order.length, BATCH)) {
          const batch = order.slice(start, start + BATCH)
          const drawn = (side: 'positives' | 'negatives') =>
            stack(batch.map((one) => glosses.get(pick(one[side], random))!))
          const feeds = {
            use: stack(batch.map(({ vector }) => vector)),
            positive: drawn('positives'),
            negative: drawn('negatives')
          }
          const loss = await trainer.step({ ...feeds, share: scalar(1 / batch.length) }, RATE)
          await job.progress(stage, epoch * order.length + start, EPOCHS * order.length, loss)
        }
      }
      return toSafetensors(await trainer.weights())
    } finally {
      await trainer.close()
    }
  },

  async load(bytes, options, workshop) {
    const [vectors, map] = [await vectorsOf(options, workshop), Safetensors.from(bytes, 'The model').tensor('map')]
    const space = {
      uses: async (uses: Use[]) => project(workshop, await vectors.get(uses, workshop.job), map),
      async senses(entry: Entry) {
        const glosses = glossTargets(workshop, candidateSynsets(workshop, [entry]))
        await vectors.prepare(glosses, workshop.job, 'Encoding glosses')
        return project(workshop, await vectors.get(glosses, workshop.job), map)
      }
    }
    return { space, score: (uses) => scoreByCosine(workshop, space, uses, 10), save: () => bytes }
  }
}
