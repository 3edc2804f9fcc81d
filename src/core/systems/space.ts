// For the systems that choose the sense whose vector lies nearest to the use's.
import { range } from 'd3'
import { type Entry, entryKey } from '../lexicon/lexicon.ts'
import { matmul } from '../nn/ops.ts'
import { rowsOf, scaleBy, stack, type Tensor, toUnitLength } from '../nn/tensor.ts'
import type { Model, Use } from './system.ts'
import type { Workshop } from './workshop.ts'

const ROWS_AT_ONCE = 4096

/** Each of `rows` against each row of `matrix`. */
export async function products(workshop: Workshop, rows: Float32Array[], matrix: Tensor): Promise<Float32Array[]> {
  const session = await workshop.graph('products', (graph) => ({
    products: matmul(graph.input('left', ['rows', 'width']), graph.input('right', ['columns', 'width']), {
      flipB: true
    })
  }))
  const results: Float32Array[] = []
  for (const start of range(0, rows.length, ROWS_AT_ONCE)) {
    const left = stack(rows.slice(start, start + ROWS_AT_ONCE))
    results.push(...rowsOf((await session.run({ left, right: matrix })).products))
  }
  return results
}

export async function project(workshop: Workshop, rows: Float32Array[], map: Tensor): Promise<Float32Array[]> {
  return (await products(workshop, rows, map)).map(toUnitLength)
}

/** `scale` times the cosine. A use with one candidate needs no vector. */
export async function scoreByCosine(
  workshop: Workshop,
  space: NonNullable<Model['space']>,
  uses: Use[],
  scale: number
) {
  const scores: Float32Array[] = uses.map((use) => new Float32Array(workshop.lexicon.candidates(use).length))
  const ambiguous = range(uses.length).filter((index) => scores[index]!.length > 1)
  const vectors = await space.uses(ambiguous.map((index) => uses[index]!))
  for (const places of Map.groupBy(range(ambiguous.length), (place) => entryKey(uses[ambiguous[place]!]!)).values()) {
    const senses = stack(await space.senses(uses[ambiguous[places[0]!]!]!))
    const cosines = await products(
      workshop,
      places.map((place) => vectors[place]!),
      senses
    )
    places.forEach((place, at) => (scores[ambiguous[place]!] = scaleBy(cosines[at]!, scale)))
  }
  return scores
}

export function distinctEntries(uses: readonly Entry[]): Entry[] {
  return [...new Map(uses.map(({ lemma, pos }) => [entryKey({ lemma, pos }), { lemma, pos }])).values()]
}

export function candidateSynsets(workshop: Workshop, uses: readonly Entry[]): string[] {
  return [
    ...new Set(distinctEntries(uses).flatMap((entry) => workshop.lexicon.candidates(entry).map(({ synset }) => synset)))
  ]
}
