// One linear map for uses and glosses, trained to put a use nearer to its own gloss than to a negative's.
import { greatest, range } from 'd3'
import { z } from 'zod'
import { inBatches } from '../../collections.ts'
import { type Entry, entryKey } from '../../lexicon/lexicon.ts'
import { Graph } from '../../nn/graph.ts'
import { add, crossEntropy, matmul, multiply, normalise, relu, subtract, sum, total } from '../../nn/ops.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import type { Feeds } from '../../nn/session.ts'
import { dot, normal, reusedMatrices, scalar, stack, type Tensor, toUnitLength } from '../../nn/tensor.ts'
import { Trainer } from '../../nn/trainer.ts'
import { pick, seeded, shuffled } from '../../random.ts'
import { lengthOf, spaced } from '../../text.ts'
import { candidateTables } from '../batches.ts'
import { EncoderOptions, MINILM, pinEncoder, vectorsFor } from '../encoder-options.ts'
import { candidateSynsets, project, scoreByCosine } from '../space.ts'
import type { System, TaggedUse, Use } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import { NegativeOptions, negativesFor } from './negatives.ts'

const [BATCH, RATE, SCALE] = [256, 1e-3, 10]

export const TripletOptions = EncoderOptions.extend({
  ...NegativeOptions.shape,
  loss: z
    .enum(['triplet', 'cross-entropy'])
    .default('triplet')
    .describe("cross-entropy is over all of the lemma's senses, and needs no negatives"),
  margin: z.coerce.number().min(0).max(2).default(0.4).describe('of the triplet loss, in cosine distance'),
  width: z.coerce
    .number()
    .int()
    .min(8)
    .max(2048)
    .default(256)
    .describe('the dimensions in which uses and senses are compared'),
  epochs: z.coerce.number().int().min(0).max(100).default(4).describe('passes over the training uses')
})
export type TripletOptions = z.infer<typeof TripletOptions>

interface Lesson {
  use: TaggedUse
  vector: Float32Array
  positives: string[]
  negatives: string[]
}

const vectorsOf = (options: TripletOptions, workshop: Workshop) => vectorsFor(options, workshop, (count) => [count])

function glossTargets({ lexicon }: Workshop, synsets: string[]) {
  return synsets.map((id) => {
    const { definition, lemmas } = lexicon.synset(id)!
    const text = definition || lemmas.map(spaced).join(', ')
    return { text, spans: [[0, lengthOf(text)] as const] }
  })
}

function lossOf(inputs: number, { width, margin, loss }: TripletOptions, seed: number) {
  const graph = new Graph()
  const map = graph.parameter('map', normal([width, inputs], (3 * inputs) ** -0.5, seeded('triplet map', seed)))
  const mapped = (name: string, rows = 'uses') =>
    normalise(matmul(graph.input(name, [rows, inputs]), map, { flipB: true }))
  const table = (name: string) => graph.input(name, ['uses', 'senses'])
  const losses =
    loss === 'triplet'
      ? // The difference of two cosine distances is the opposite difference of the cosines.
        relu(add(sum(multiply(mapped('use'), subtract(mapped('negative'), mapped('positive')))), margin))
      : crossEntropy(
          add(matmul(multiply(mapped('use'), SCALE), mapped('gloss', 'senses'), { flipB: true }), table('prior')),
          table('right')
        )
  return multiply(total(losses), graph.input('share', []))
}

/** Each lesson with one negative: the wrong sense that the model now takes to be nearest. */
async function withConfusions(lessons: Lesson[], glosses: Map<string, Float32Array>, map: Tensor, workshop: Workshop) {
  const mapped = await project(workshop, [...glosses.values()], map)
  const senses = new Map([...glosses.keys()].map((id, index) => [id, mapped[index]!]))
  const uses = await project(
    workshop,
    lessons.map(({ vector }) => vector),
    map
  )
  return lessons.map((lesson, at) => ({
    ...lesson,
    negatives: [greatest(lesson.negatives, (id) => dot(uses[at]!, senses.get(id)!))!]
  }))
}

export const triplet: System<TripletOptions> = {
  description: 'The nearest gloss, after a linear map trained with a triplet loss',
  options: TripletOptions,
  pace: { fit: 0.2, encode: 1.5 },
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
    const lessons = [
      ...Map.groupBy(range(uses.length), (index) => `${entryKey(uses[index]!)} ${uses[index]!.senses}`).values()
    ].flatMap((same) => {
      const use = uses[same[0]!]!
      const [positives, negatives] = [
        use.senses.map((id) => lexicon.sense(id)!.synset),
        negativesFor(lexicon, use, options, synsets)
      ]
      const hasNegative = negatives.some((id) => !positives.includes(id))
      return hasNegative ? same.map((index): Lesson => ({ use, vector: useVectors[index]!, positives, negatives })) : []
    })
    const matrix = reusedMatrices()
    function feedsOf(batch: Lesson[]): Feeds {
      const use = stack(batch.map(({ vector }) => vector))
      if (options.loss === 'cross-entropy') {
        const { senses, tables } = candidateTables(
          lexicon,
          batch.map((one) => one.use),
          new Map(),
          matrix,
          { weight: 0, isCounted: false }
        )
        return { use, gloss: stack(senses.map(({ synset }) => glosses.get(synset)!)), ...tables }
      }
      const negativeOf = (one: Lesson): string => {
        const drawn = pick(one.negatives, random)
        return one.positives.includes(drawn) ? negativeOf(one) : drawn
      }
      return {
        use,
        positive: stack(batch.map(({ positives }) => glosses.get(pick(positives, random))!)),
        negative: stack(batch.map((one) => glosses.get(negativeOf(one))!)),
        share: scalar(1 / batch.length)
      }
    }
    if (options.epochs === 0) return toSafetensors([])

    const trainer = await Trainer.create(
      lossOf(vectors.encoder.width, options, seed),
      (await workshop.device()).provider
    )
    try {
      for (const epoch of range(options.epochs)) {
        const current =
          options.negatives === 'confusions'
            ? await withConfusions(lessons, glosses, (await trainer.weights()).get('map')!, workshop)
            : lessons
        const batches = inBatches(shuffled(current, random), BATCH)
        for (const [step, batch] of batches.entries())
          await job.progress(
            stage,
            epoch + step / batches.length,
            options.epochs,
            await trainer.step(feedsOf(batch), RATE)
          )
      }
      return toSafetensors(await trainer.weights())
    } finally {
      await trainer.close()
    }
  },

  async load(bytes, options, workshop) {
    const [vectors, file] = [await vectorsOf(options, workshop), Safetensors.from(bytes, 'The model')]
    // With no training, the encoder's own vectors are compared.
    const map = file.has('map') && file.tensor('map')
    const mapped = async (rows: Float32Array[]) => (map ? project(workshop, rows, map) : rows.map(toUnitLength))
    const space = {
      uses: async (uses: Use[]) => mapped(await vectors.get(uses, workshop.job)),
      async senses(entry: Entry) {
        const glosses = glossTargets(workshop, candidateSynsets(workshop, [entry]))
        await vectors.prepare(glosses, workshop.job, 'Encoding glosses')
        return mapped(await vectors.get(glosses, workshop.job))
      }
    }
    return { space, score: (uses) => scoreByCosine(workshop, space, uses, SCALE), save: () => bytes }
  }
}
