// Trains the three linear maps. docs/systems.md gives the recipe.
import { range } from 'd3'
import { Dropout } from '../../nn/dropout.ts'
import { Graph, type Value } from '../../nn/graph.ts'
import { add, crossEntropy, matmul, multiply, normalise, total } from '../../nn/ops.ts'
import { addTo, normal, reusedMatrices, row, scaleBy, stack, type Tensor } from '../../nn/tensor.ts'
import { oneCycle, Trainer } from '../../nn/trainer.ts'
import { type Random, seeded } from '../../random.ts'
import { batchesOf, candidateTables, type Matrices } from '../batches.ts'
import { countSenses } from '../mfs.ts'
import type { TaggedUse } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import type { Prototypes } from './prototypes.ts'

export const SCALE = 20
const [BATCH, PEAK_RATE] = [512, 7e-4]

/** A use with its standardised vector, and the synsets of its senses. */
export interface Lesson extends TaggedUse {
  vector: Float32Array
  synsets: string[]
}

export interface Material {
  lessons: Lesson[]
  glosses: Map<string, Float32Array>
  /** Without them, a sense is its gloss alone. */
  prototypes?: Prototypes
}

/** A softmax over the candidates, plus some of one over all senses in the batch. Both arguments have rows of length 1. */
export function candidateLoss(uses: Value, senses: Value): Value {
  const { graph } = uses
  const scores = matmul(multiply(uses, SCALE), senses, { flipB: true })
  const [prior, right] = ['prior', 'right'].map((name) => graph.input(name, ['uses', 'senses']))
  const losses = add(crossEntropy(add(scores, prior!), right!), multiply(crossEntropy(scores, right!), 0.3))
  return multiply(total(losses), graph.input('share', []))
}

function lossOf(inputs: number, width: number, hasPrototypes: boolean, dropout: Dropout, random: Random) {
  const graph = new Graph()
  // All maps start alike, so that the untrained head already picks the nearest prototype and gloss.
  const start = normal([width, inputs], (3 * inputs) ** -0.5, random)
  const doubled = stack(
    range(width).map((index) => scaleBy(Float32Array.of(...row(start, index), ...row(start, index)), 0.25))
  )
  const mapped = (name: string, rows: string, map: Tensor) =>
    matmul(dropout.apply(graph.input(name, [rows, map.shape[1]!])), graph.parameter(`${name}Map`, map), { flipB: true })

  const uses = normalise(mapped('use', 'uses', start))
  const glosses = mapped('gloss', 'senses', doubled)
  return candidateLoss(uses, normalise(hasPrototypes ? add(glosses, mapped('prototype', 'senses', start)) : glosses))
}

function feedsOf(
  batch: Lesson[],
  { glosses, prototypes }: Material,
  counts: Map<string, number>,
  { lexicon }: Workshop,
  matrix: Matrices
) {
  const { senses, tables } = candidateTables(lexicon, batch, counts, matrix)
  const gloss = matrix('gloss', senses.length, 2 * batch[0]!.vector.length)
  senses.forEach(({ synset }, column) => row(gloss, column).set(glosses.get(synset)!))
  const feeds = { use: stack(batch.map(({ vector }) => vector)), gloss, ...tables }
  if (!prototypes) return feeds

  // With the batch in its own prototypes, the head would learn to recognise the item itself.
  const prototype = matrix('prototype', senses.length, batch[0]!.vector.length)
  for (const lesson of batch) prototypes.add(lesson.synsets, lesson.vector, -1)
  senses.forEach(({ synset }, column) => prototypes.of(synset, row(prototype, column)))
  for (const lesson of batch) prototypes.add(lesson.synsets, lesson.vector)
  return { ...feeds, prototype }
}

/**
 * Gives useMap and prototypeMap [width, inputs], and glossMap [width, 2 · inputs]. Several `heads` are trained from one
 * start and averaged, which is an ensemble that costs nothing once it is trained.
 */
export async function trainHead(
  material: Material,
  sizes: Record<'inputs' | 'width' | 'epochs' | 'heads', number>,
  workshop: Workshop,
  random: Random,
  stage: string
) {
  const { inputs, width, epochs, heads } = sizes
  const [counts, matrix, startSeed] = [countSenses(material.lessons), reusedMatrices(), random()]
  const mean = new Map<string, Tensor>()
  for (let head = 0; head < heads; head++) {
    const dropout = new Dropout(0.3, random)
    const trainer = await Trainer.create(
      lossOf(inputs, width, Boolean(material.prototypes), dropout, seeded(startSeed)),
      (await workshop.device()).provider,
      { weightDecay: 0.05 }
    )
    try {
      const batches = batchesOf(material.lessons, counts, { epochs, size: BATCH }, random)
      for (const [step, batch] of batches.entries()) {
        const feeds = feedsOf(batch, material, counts, workshop, matrix)
        const masks = dropout.feeds({ uses: batch.length, senses: feeds.gloss.shape[0]! }, random)
        const loss = await trainer.step({ ...feeds, ...masks }, oneCycle(PEAK_RATE, step / batches.length))
        await workshop.job.progress(stage, head + (step + 1) / batches.length, heads, loss)
      }
      for (const [name, { data, shape }] of await trainer.weights())
        mean.set(name, { shape, data: addTo(mean.get(name)?.data ?? new Float32Array(data.length), data, 1 / heads) })
    } finally {
      await trainer.close()
    }
  }
  return mean
}
