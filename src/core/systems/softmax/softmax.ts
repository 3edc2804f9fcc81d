// A softmax over senses with no glosses: each has a row of weights that only its tagged uses train.
import { range } from 'd3'
import { inBatches } from '../../collections.ts'
import { type Entry, entryKey, type Sense } from '../../lexicon/lexicon.ts'
import { Dropout } from '../../nn/dropout.ts'
import { Graph, type Value } from '../../nn/graph.ts'
import type { WeightMaker } from '../../nn/lstm.ts'
import { add, crossEntropy, gather, matmul, multiply, sumInto, total } from '../../nn/ops.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import { type Feeds, Session } from '../../nn/session.ts'
import { addTo, indices, reusedMatrices, row, rowsOf, stack, toUnitLength, zeros } from '../../nn/tensor.ts'
import { oneCycle, Trainer } from '../../nn/trainer.ts'
import { type Random, seeded } from '../../random.ts'
import { batchesOf, candidateTables, isAmbiguous, logFrequency } from '../batches.ts'
import { countSenses } from '../mfs.ts'
import { products } from '../space.ts'
import type { Fitting, Model, Use } from '../system.ts'
import type { Workshop } from '../workshop.ts'

const TABLE = 'senses'

export interface Network {
  /** Makes the uses' vectors [uses, width]. */
  define(graph: Graph, weight: WeightMaker, drop: (x: Value) => Value, random: Random): Value
  feedsOf(uses: Use[]): Promise<Feeds>
  /** What names a sense's own row: its synset, which synonyms then share, or its id. */
  keyOf(sense: Sense): string
  /** Other rows that count towards a sense's score, each with its weight. */
  neighbours?(key: string): [key: string, weight: number][]
  epochs: number
  rate: number
}

const mixOf = (network: Network, sense: Sense): [string, number][] => [
  [network.keyOf(sense), 1],
  ...(network.neighbours?.(network.keyOf(sense)) ?? [])
]

/** `shared` are further rows for `neighbours` to name. */
export async function fitSoftmax(
  network: Network,
  { uses, seed, stage }: Fitting,
  workshop: Workshop,
  shared: string[] = []
) {
  const { lexicon, job } = workshop
  const [lessons, counts, random, matrix] = [
    uses.filter(isAmbiguous(lexicon)),
    countSenses(uses),
    seeded('softmax', seed),
    reusedMatrices()
  ]
  const keys = [...new Set([...lessons.flatMap((use) => lexicon.candidates(use).map(network.keyOf)), ...shared])]
  const places = new Map(keys.map((key, place) => [key, place]))

  const [graph, dropout] = [new Graph(), new Dropout(0.3, random)]
  const vectors = network.define(
    graph,
    (name, start) => graph.parameter(name, start()),
    (x) => dropout.apply(x),
    random
  )
  const width = vectors.shape[1] as number
  const [prior, right] = ['prior', 'right'].map((name) => graph.input(name, ['uses', 'senses']))
  const terms = gather(
    graph.parameter(TABLE, zeros(Math.max(1, keys.length), width)),
    graph.input('places', ['terms'], 'int32')
  )
  const senses = network.neighbours
    ? sumInto(multiply(terms, graph.input('weights', ['terms', 1])), graph.input('owners', ['terms'], 'int32'), [
        'senses',
        width
      ])
    : terms
  const scores = { ...matmul(vectors, senses, { flipB: true }), shape: prior!.shape }
  const loss = multiply(total(crossEntropy(add(scores, prior!), right!)), graph.input('share', []))

  const trainer = await Trainer.create(loss, (await workshop.device()).provider, { weightDecay: 0.05 })
  try {
    const batches = batchesOf(lessons, counts, { epochs: network.epochs, size: 512 }, random)
    for (const [step, batch] of batches.entries()) {
      const { senses: columns, tables } = candidateTables(lexicon, batch, counts, matrix, {
        weight: 1,
        keyOf: network.keyOf
      })
      const mixed = columns.flatMap((sense, owner) =>
        mixOf(network, sense).flatMap(([key, weight]) =>
          places.has(key) ? { place: places.get(key)!, weight, owner } : []
        )
      )
      const feeds = {
        ...(await network.feedsOf(batch)),
        ...tables,
        ...dropout.feeds({ uses: batch.length }, random),
        places: indices(mixed.map(({ place }) => place)),
        ...(network.neighbours && {
          owners: indices(mixed.map(({ owner }) => owner)),
          weights: stack(mixed.map(({ weight }) => [weight]))
        })
      }
      await job.progress(
        stage,
        step + 1,
        batches.length,
        await trainer.step(feeds, oneCycle(network.rate, step / batches.length))
      )
    }
    const tensors = [...(await trainer.weights())].map(
      ([name, { data, shape }]) => [name, { data: new Float16Array(data), shape }] as const
    )
    return { tensors, metadata: { keys: JSON.stringify(keys), counts: JSON.stringify([...counts]) } }
  } finally {
    await trainer.close()
  }
}

export const saveSoftmax = (
  { tensors, metadata }: Awaited<ReturnType<typeof fitSoftmax>>,
  more: Record<string, string> = {}
) => toSafetensors(tensors, { ...metadata, ...more })

export async function loadSoftmax(network: Network, bytes: Uint8Array, workshop: Workshop): Promise<Model> {
  const file = Safetensors.from(bytes, 'The model')
  const places = new Map((JSON.parse(file.metadata.keys!) as string[]).map((key, place) => [key, place]))
  const [table, counts] = [file.tensor(TABLE), new Map<string, number>(JSON.parse(file.metadata.counts!))]
  const session = await workshop.own(
    Session.build('cpu', (graph) => ({
      vectors: network.define(
        graph,
        (name) => graph.constant(file.tensor(name)),
        (x) => x,
        seeded(0)
      )
    }))
  )
  async function vectorsOf(uses: Use[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = []
    for (const batch of inBatches(uses, 2048))
      vectors.push(...rowsOf((await session.run(await network.feedsOf(batch))).vectors))
    return vectors
  }
  const senseVectors = (entry: Entry) =>
    workshop.lexicon
      .candidates(entry)
      .map((sense) =>
        mixOf(network, sense).reduce<Float32Array>(
          (sum, [key, weight]) => (places.has(key) ? addTo(sum, row(table, places.get(key)!), weight) : sum),
          new Float32Array(table.shape[1]!)
        )
      )
  return {
    space: {
      uses: async (uses) => (await vectorsOf(uses)).map(toUnitLength),
      senses: async (entry) => senseVectors(entry).map(toUnitLength)
    },
    async score(uses) {
      const [vectors, scores] = [await vectorsOf(uses), [] as Float32Array[]]
      for (const same of Map.groupBy(range(uses.length), (index) => entryKey(uses[index]!)).values()) {
        const entry = uses[same[0]!]!
        const prior = workshop.lexicon.candidates(entry).map((sense) => logFrequency(counts.get(sense.id) ?? 0, sense))
        const own = await products(
          workshop,
          same.map((index) => vectors[index]!),
          stack(senseVectors(entry))
        )
        same.forEach((index, at) => (scores[index] = addTo(own[at]!, prior)))
      }
      return scores
    },
    save: () => bytes
  }
}
