import { range } from 'd3'
import { entryKey } from '../../lexicon/lexicon.ts'
import { addTo } from '../../nn/tensor.ts'
import { toProbabilities } from '../probabilities.ts'
import type { Use } from '../system.ts'

const WEIGHT = 2

/** A word tends to keep its sense within a document, so each use leans towards what is predicted for the others. It reads no tag. */
export function withDiscourse(uses: Use[], scores: Float32Array[]): Float32Array[] {
  const placed = range(uses.length).filter((index) => uses[index]!.document !== undefined)
  for (const same of Map.groupBy(placed, (index) => `${uses[index]!.document} ${entryKey(uses[index]!)}`).values()) {
    const probabilities = same.map((index) => toProbabilities(scores[index]!, 1))
    const all = probabilities.reduce((sum, own) => addTo(sum, own), new Float32Array(probabilities[0]!.length))
    same.forEach((index, at) =>
      addTo(addTo(scores[index]!, all, WEIGHT / same.length), probabilities[at]!, -WEIGHT / same.length)
    )
  }
  return scores
}
