// Trains the three linear maps. docs/systems.md gives the recipe.
import { range } from 'd3'
import type { Lexicon } from '../../lexicon/lexicon.ts'
import { Dropout } from '../../nn/dropout.ts'
import { Graph, type Value } from '../../nn/graph.ts'
import { add, crossEntropy, matmul, multiply, normalise, RULED_OUT, total } from '../../nn/ops.ts'
import { addTo, normal, reusedMatrices, row, scalar, scaleBy, stack, type Tensor } from '../../nn/tensor.ts'
import { oneCycle, Trainer } from '../../nn/trainer.ts'
import { type Random, seeded, shuffled } from '../../random.ts'
import { countSenses } from '../mfs.ts'
import type { TaggedUse } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import type { Prototypes } from './prototypes.ts'

export const SCALE = 20
const USES_PER_SENSE = 200
const [BATCH, MIN_STEPS, PEAK_RATE] = [512, 48, 7e-4]

/** A use with its standardised vector, and the synsets of its senses. */
export interface Lesson extends TaggedUse {
  vector: Float32Array
  synsets: string[]
}

type Matrices = ReturnType<typeof reusedMatrices>

export interface Material {
  lessons: Lesson[]
  glosses: Map<string, Float32Array>
  prototypes: Prototypes
}

/** A softmax over the candidates, plus some of one over all senses in the batch. Both arguments have rows of length 1. */
export function candidateLoss(uses: Value, senses: Value): Value {
  const { graph } = uses
  const scores = matmul(multiply(uses, SCALE), senses, { flipB: true })
  const [prior, right] = ['prior', 'right'].map((name) => graph.input(name, ['uses', 'senses']))
  const losses = add(crossEntropy(add(scores, prior!), right!), multiply(crossEntropy(scores, right!), 0.3))
  return multiply(total(losses), graph.input('share', []))
}

function lossOf(inputs: number, width: number, dropout: Dropout, random: Random) {
  const graph = new Graph()
  // All maps start alike, so that the untrained head already picks the nearest prototype and gloss.
  const start = normal([width, inputs], (3 * inputs) ** -0.5, random)
  const doubled = stack(
    range(width).map((index) => scaleBy(Float32Array.of(...row(start, index), ...row(start, index)), 0.25))
  )
  const mapped = (name: string, rows: string, map: Tensor) =>
    matmul(dropout.apply(graph.input(name, [rows, map.shape[1]!])), graph.parameter(`${name}Map`, map), { flipB: true })

  const uses = normalise(mapped('use', 'uses', start))
  const senses = normalise(add(mapped('gloss', 'senses', doubled), mapped('prototype', 'senses', start)))
  return candidateLoss(uses, senses)
}

/** Each epoch takes about USES_PER_SENSE uses of a sense at most. A small corpus gets small batches and more epochs. */
function batchesOf(lessons: Lesson[], counts: Map<string, number>, epochs: number, random: Random): Lesson[][] {
  const size = Math.min(BATCH, Math.ceil(lessons.length / 16))
  const batches: Lesson[][] = []
  for (let epoch = 0; epoch < epochs || batches.length < MIN_STEPS; epoch++) {
    const drawn = shuffled(
      lessons.filter(({ senses }) => random() * counts.get(senses[0]!)! < USES_PER_SENSE),
      random
    )
    for (const start of range(0, drawn.length, size)) batches.push(drawn.slice(start, start + size))
  }
  return batches
}

/** The batch's candidate synsets, and the two tables [uses, synsets] that `candidateLoss` reads. */
export function candidateTables(lexicon: Lexicon, batch: TaggedUse[], counts: Map<string, number>, matrix: Matrices) {
  const synsets = [...new Set(batch.flatMap((lesson) => lexicon.candidates(lesson).map(({ synset }) => synset)))]
  const columns = new Map(synsets.map((synset, column) => [synset, column]))
  const [prior, right] = [matrix('prior', batch.length, synsets.length), matrix('right', batch.length, synsets.length)]
  prior.data.fill(RULED_OUT)
  right.data.fill(RULED_OUT)
  batch.forEach((lesson, index) => {
    for (const { id, number, synset } of lexicon.candidates(lesson)) {
      const [cell, isRight] = [index * synsets.length + columns.get(synset)!, lesson.senses.includes(id)]
      // Frequency is given away in training, so that the head has no need to learn it.
      prior.data[cell] = 0.5 * Math.log(Math.min((counts.get(id) ?? 0) - Number(isRight), USES_PER_SENSE) + 1 / number)
      if (isRight) right.data[cell] = 0
    }
  })
  return { synsets, tables: { prior, right, share: scalar(1 / batch.length) } }
}

function feedsOf(
  batch: Lesson[],
  { glosses, prototypes }: Material,
  counts: Map<string, number>,
  { lexicon }: Workshop,
  matrix: Matrices
) {
  const { synsets, tables } = candidateTables(lexicon, batch, counts, matrix)
  // With the batch in its own prototypes, the head would learn to recognise the item itself.
  const prototype = matrix('prototype', synsets.length, batch[0]!.vector.length)
  for (const lesson of batch) prototypes.add(lesson.synsets, lesson.vector, -1)
  synsets.forEach((synset, column) => prototypes.of(synset, row(prototype, column)))
  for (const lesson of batch) prototypes.add(lesson.synsets, lesson.vector)

  const gloss = matrix('gloss', synsets.length, 2 * batch[0]!.vector.length)
  synsets.forEach((synset, column) => row(gloss, column).set(glosses.get(synset)!))
  return { use: stack(batch.map(({ vector }) => vector)), gloss, prototype, ...tables }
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
      lossOf(inputs, width, dropout, seeded(startSeed)),
      (await workshop.device()).provider,
      { weightDecay: 0.05 }
    )
    try {
      const batches = material.lessons.length > 1 ? batchesOf(material.lessons, counts, epochs, random) : []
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
