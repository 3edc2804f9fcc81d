// With the target marked in the first sentence, finds the span in the second that means the same, or none.
import { greatest, range } from 'd3'
import { inBatches } from '../collections.ts'
import type { WicPair } from '../formats/mcl-wic.ts'
import { Graph, type Value } from '../nn/graph.ts'
import { add, concat, crossEntropy, expand, matmul, multiply, normalise, reshape, RULED_OUT, total } from '../nn/ops.ts'
import { Session } from '../nn/session.ts'
import { row, scalar, stack, type Tensor, zeros } from '../nn/tensor.ts'
import { oneCycle, Trainer } from '../nn/trainer.ts'
import type { VectorCache } from '../nn/vector-cache.ts'
import { seeded, shuffled } from '../random.ts'
import { standardise, standardOf } from '../nn/standard.ts'
import type { Workshop } from '../systems/workshop.ts'
import type { Span } from '../text.ts'
import { subwordsOf } from './pooling.ts'

/** Every subword of each pair is held in memory, at about 100 kB a pair. */
const MOST_PAIRS = 3000
const [BATCH, EPOCHS, MIN_STEPS, RATE, LONGEST_SPAN] = [32, 3, 60, 3e-3, 8]
const ENDS = ['start', 'end'] as const

interface Reading {
  target: Float32Array
  subwords: { span: Span; vector: Float32Array }[]
}

export const overlaps = (span: Span, spans: Span[]): boolean =>
  spans.some(([start, end]) => start < span[1] && span[0] < end)

async function read(pairs: WicPair[], vectors: VectorCache, { job }: Workshop): Promise<Reading[]> {
  const targets = await vectors.get(
    pairs.map(({ uses }) => uses[0]),
    job
  )
  const readings: Reading[] = []
  for (const some of inBatches(pairs, 500)) {
    await job.progress('Reading the second sentences', readings.length, pairs.length)
    const subwords = some.map(({ uses }) => subwordsOf(vectors, uses[1], true))
    const found = (await vectors.encoder.encode(subwords.flat())).values()
    for (const own of subwords)
      readings.push({
        target: targets[readings.length]!,
        subwords: own.map(({ spans }) => ({ span: spans[0] as Span, vector: found.next().value! }))
      })
  }
  return readings
}

const vectorsIn = (readings: Reading[]) =>
  readings.flatMap(({ target, subwords }) => [target, ...subwords.map(({ vector }) => vector)])

/** Per end, scores [pairs, places], where place 0 stands for no span. They start as a subword's cosine to the target. */
function scoresOf(graph: Graph, width: number, weight: (name: string, start: Tensor) => Value): Value[] {
  const subwords = graph.input('subwords', ['pairs', 'places', width])
  const likeness = multiply(
    normalise(subwords),
    expand(normalise(graph.input('targets', ['pairs', 1, width])), subwords.shape)
  )
  const features = reshape(concat(multiply(likeness, 16), multiply(subwords, 0.05)), ['all', 2 * width])
  const [isNone, padding] = ['isNone', 'padding'].map((name) => graph.input(name, ['pairs', 'places']))
  return ENDS.map((end) => {
    const own = matmul(
      features,
      weight(end, { data: new Float32Array(2 * width).fill(1, 0, width), shape: [1, 2 * width] }),
      { flipB: true }
    )
    return add(
      add(reshape(own, ['pairs', 'places']), multiply(multiply(isNone!, 16), weight(`${end} of none`, scalar(0.5)))),
      padding!
    )
  })
}

function feedsOf(batch: Reading[]) {
  const [places, width] = [1 + Math.max(...batch.map(({ subwords }) => subwords.length)), batch[0]!.target.length]
  const [subwords, isNone, padding] = [
    zeros(batch.length, places, width),
    zeros(batch.length, places),
    zeros(batch.length, places)
  ]
  batch.forEach((reading, at) => {
    reading.subwords.forEach(({ vector }, place) => subwords.data.set(vector, (at * places + place + 1) * width))
    row(isNone, at)[0] = 1
    row(padding, at).fill(RULED_OUT, reading.subwords.length + 1)
  })
  return {
    subwords,
    isNone,
    padding,
    targets: { ...stack(batch.map(({ target }) => target)), shape: [batch.length, 1, width] }
  }
}

export async function fitSpans(
  all: WicPair[],
  vectors: VectorCache,
  seed: number,
  workshop: Workshop
): Promise<Map<string, Tensor>> {
  const random = seeded('spans', seed)
  const pairs = shuffled(all, random).slice(0, MOST_PAIRS)
  const readings = await read(pairs, vectors, workshop)
  const standard = standardOf(vectorsIn(readings))
  standardise(vectorsIn(readings), standard)
  const lessons = readings.map((reading, at) => {
    const isTarget = ({ span }: Reading['subwords'][number]) =>
      pairs[at]!.isSame && overlaps(span, pairs[at]!.uses[1].spans.slice(0, 1))
    return {
      ...reading,
      start: reading.subwords.findIndex(isTarget) + 1,
      end: reading.subwords.findLastIndex(isTarget) + 1
    }
  })
  const graph = new Graph()
  const losses = scoresOf(graph, vectors.encoder.width, (name, start) => graph.parameter(name, start)).map(
    (scores, at) => total(crossEntropy(scores, graph.input(`right ${ENDS[at]}`, scores.shape)))
  )
  const trainer = await Trainer.create(
    multiply(add(losses[0]!, losses[1]!), graph.input('share', [])),
    (await workshop.device()).provider
  )
  try {
    const batches: (typeof lessons)[] = []
    for (let epoch = 0; epoch < EPOCHS || batches.length < MIN_STEPS; epoch++)
      batches.push(...inBatches(shuffled(lessons, random), BATCH))
    for (const [step, batch] of batches.entries()) {
      const feeds = feedsOf(batch)
      const rights = ENDS.map((end) => [
        `right ${end}`,
        stack(batch.map((one) => range(feeds.padding.shape[1]!).map((place) => (place === one[end] ? 0 : RULED_OUT))))
      ])
      const loss = await trainer.step(
        { ...feeds, ...Object.fromEntries(rights), share: scalar(1 / batch.length) },
        oneCycle(RATE, step / batches.length)
      )
      await workshop.job.progress('Training', step, batches.length, loss)
    }
    return (await trainer.weights()).set('standard', standard)
  } finally {
    await trainer.close()
  }
}

/** Per pair the best span, whether it beats having none, and how likely a subword drawn at random would be in the target. */
export async function findSpans(
  pairs: WicPair[],
  weights: Map<string, Tensor>,
  vectors: VectorCache,
  workshop: Workshop
) {
  const session = await workshop.own(
    Session.build('cpu', (graph) => {
      const [start, end] = scoresOf(graph, vectors.encoder.width, (name) => graph.constant(weights.get(name)!))
      return { start: start!, end: end! }
    })
  )
  const found: { span: Span; isFound: boolean; chance: number }[] = []
  for (const some of inBatches(pairs, 1000)) {
    const readings = await read(some, vectors, workshop)
    standardise(vectorsIn(readings), weights.get('standard')!)
    for (const batch of inBatches(readings, BATCH)) {
      const { start, end } = await session.run(feedsOf(batch))
      batch.forEach(({ subwords }, at) => {
        const score = ([from, to]: number[]) => row(start, at)[from!]! + row(end, at)[to!]!
        const best = greatest(
          range(1, subwords.length + 1).flatMap((from) =>
            range(from, Math.min(from + LONGEST_SPAN, subwords.length + 1)).map((to) => [from, to])
          ),
          score
        )!
        found.push({
          span: [subwords[best[0]! - 1]!.span[0], subwords[best[1]! - 1]!.span[1]],
          isFound: score(best) > score([0, 0]),
          chance:
            subwords.filter(({ span }) => overlaps(span, pairs[found.length]!.uses[1].spans)).length / subwords.length
        })
      })
    }
  }
  return found
}
