// Do two uses mean the same? A classifier on their two vectors, after Davletov et al. 2021.
import { range } from 'd3'
import { z } from 'zod'
import { inBatches } from '../collections.ts'
import { Dropout } from '../nn/dropout.ts'
import { Graph, type Value } from '../nn/graph.ts'
import type { WeightMaker } from '../nn/lstm.ts'
import {
  add,
  concat,
  crossEntropy,
  divide,
  linear,
  matmul,
  multiply,
  normalise,
  relu,
  RULED_OUT,
  sqrt,
  subtract,
  sum,
  total
} from '../nn/ops.ts'
import { Session } from '../nn/session.ts'
import { normal, rowsOf, scalar, stack, type Tensor, zeros } from '../nn/tensor.ts'
import { oneCycle, Trainer } from '../nn/trainer.ts'
import { type Random, seeded, shuffled } from '../random.ts'
import { standardised, standardOf } from '../nn/standard.ts'
import type { Workshop } from '../systems/workshop.ts'
import { POOLINGS } from './pooling.ts'

const [HIDDEN, BATCH, MIN_STEPS, RATE] = [64, 128, 60, 1e-3]

const yesOrNo = z.enum(['yes', 'no']).default('yes')
export const ClassifierOptions = z.object({
  pooling: z.enum(POOLINGS).default('mean').describe("of a target's subwords"),
  join: z
    .enum(['compare', 'concatenate'])
    .default('compare')
    .describe("the difference and the unit vectors' product, or the two vectors as they are"),
  normalise: yesOrNo.describe('batch normalisation of the joined vector'),
  swap: yesOrNo.describe('whether each pair is also learned the other way round'),
  ensemble: z.coerce.number().int().min(1).max(50).default(3).describe('how many classifiers vote'),
  epochs: z.coerce.number().int().min(1).max(100).default(2).describe('passes over the pairs')
})
export type ClassifierOptions = z.infer<typeof ClassifierOptions>

export type VectorPair = [Float32Array, Float32Array]

/** [pairs, 2 · width]. `standard` is that of single vectors, without which a few large dimensions would decide. */
function joined(graph: Graph, standard: Tensor, { join }: ClassifierOptions): Value {
  const width = standard.shape[1]!
  const [a, b] = ['a', 'b'].map((name) => standardised(graph.input(name, ['pairs', width]), standard)) as [Value, Value]
  return join === 'compare'
    ? concat(subtract(a, b), multiply(multiply(normalise(a), normalise(b)), width))
    : concat(a, b)
}

/** The log odds of "the same" [pairs, 1]. The direct path starts as the two uses' cosine. */
function logOdds(x: Value, { join }: ClassifierOptions, weight: WeightMaker, random: Random): Value {
  const size = x.shape[1] as number
  const direct = weight('direct', () => ({
    data: new Float32Array(size).fill(join === 'compare' ? 16 / size : 0, size / 2),
    shape: [1, size]
  }))
  const hidden = relu(
    matmul(
      x,
      weight('hidden', () => normal([HIDDEN, size], 0.5 * size ** -0.5, random)),
      { flipB: true }
    )
  )
  return add(
    matmul(x, direct, { flipB: true }),
    linear(
      hidden,
      weight('out', () => zeros(1, HIDDEN)),
      weight('bias', () => zeros(1))
    )
  )
}

const feedsOf = (pairs: VectorPair[]) => ({ a: stack(pairs.map(([a]) => a)), b: stack(pairs.map(([, b]) => b)) })

async function runOn(pairs: VectorPair[], define: (graph: Graph) => Value): Promise<Float32Array[]> {
  const [session, rows] = [await Session.build('cpu', (graph) => ({ result: define(graph) })), [] as Float32Array[]]
  for (const batch of inBatches(pairs, 2048)) rows.push(...rowsOf((await session.run(feedsOf(batch))).result))
  await session.close()
  return rows
}

export async function fitClassifier(
  pairs: VectorPair[],
  areSame: boolean[],
  options: ClassifierOptions,
  seed: number,
  workshop: Workshop
) {
  const standard = standardOf(pairs.flat())
  const lessons = pairs.flatMap((pair, at) =>
    [pair, ...(options.swap === 'yes' ? [pair.toReversed() as VectorPair] : [])].map((own) => ({
      pair: own,
      isSame: areSame[at]!
    }))
  )
  const weights = new Map([['standard', standard]])
  // After training, the statistics of all the pairs stand in for a batch's.
  if (options.normalise === 'yes')
    weights.set(
      'batch',
      standardOf(
        await runOn(
          lessons.map(({ pair }) => pair),
          (graph) => joined(graph, standard, options)
        )
      )
    )

  for (const voter of range(options.ensemble)) {
    const [graph, random] = [new Graph(), seeded('wic', seed, voter)]
    const [dropout, share] = [new Dropout(0.3, random), graph.input('share', [])]
    let x = joined(graph, standard, options)
    if (options.normalise === 'yes') {
      const centred = subtract(x, multiply(sum(x, [0]), share))
      x = divide(centred, sqrt(add(multiply(sum(multiply(centred, centred), [0]), share), 1e-5)))
    }
    const odds = logOdds(
      dropout.apply(x),
      options,
      (name, start) => graph.parameter(`${voter}.${name}`, start()),
      random
    )
    const loss = multiply(
      total(crossEntropy(concat(multiply(odds, 0), odds), graph.input('right', ['pairs', 2]))),
      share
    )
    const trainer = await Trainer.create(loss, (await workshop.device()).provider, { weightDecay: 0.1 })
    try {
      const batches: (typeof lessons)[] = []
      for (let epoch = 0; epoch < options.epochs || batches.length < MIN_STEPS; epoch++)
        batches.push(...inBatches(shuffled(lessons, random), BATCH))
      for (const [step, batch] of batches.entries()) {
        const right = stack(batch.map(({ isSame }) => (isSame ? [RULED_OUT, 0] : [0, RULED_OUT])))
        const feeds = {
          ...feedsOf(batch.map(({ pair }) => pair)),
          ...dropout.feeds({ pairs: batch.length }, random),
          right,
          share: scalar(1 / batch.length)
        }
        await workshop.job.progress(
          'Training',
          voter + step / batches.length,
          options.ensemble,
          await trainer.step(feeds, oneCycle(RATE, step / batches.length))
        )
      }
      for (const [name, tensor] of await trainer.weights()) weights.set(name, tensor)
    } finally {
      await trainer.close()
    }
  }
  return weights
}

/** Per pair, the vote, and the voters' mean probability of "the same", which breaks a tie. */
export async function classify(pairs: VectorPair[], weights: Map<string, Tensor>, options: ClassifierOptions) {
  const all = await runOn(pairs, (graph) => {
    const [x, batch] = [joined(graph, weights.get('standard')!, options), weights.get('batch')]
    const even = batch ? standardised(x, batch) : x
    return range(options.ensemble)
      .map((voter) => logOdds(even, options, (name) => graph.constant(weights.get(`${voter}.${name}`)!), seeded(0)))
      .reduce((a, b) => concat(a, b))
  })
  return all.map((odds) => {
    const probability = odds.reduce((whole, own) => whole + 1 / (1 + Math.exp(-own)), 0) / odds.length
    return { probability, isSame: odds.reduce((votes, own) => votes + Math.sign(own), probability - 0.5) > 0 }
  })
}
