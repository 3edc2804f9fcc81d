import { crc32 } from 'node:zlib'
import { range } from 'd3'
import type { Lexicon } from '../../lexicon/lexicon.ts'
import { contentWords, contextOf } from '../../lexicon/words.ts'
import type { Use } from '../system.ts'

/** Each runs from one offset to another, where the target is 0. */
const COLLOCATIONS = [
  [-2, -2],
  [-1, -1],
  [0, 0],
  [1, 1],
  [2, 2],
  [-2, -1],
  [-1, 1],
  [1, 2],
  [-3, -1],
  [-2, 1],
  [-1, 2],
  [1, 3]
] as const

/** Parts of speech nearby, local collocations and surrounding words, as hashes of 24 bits, which a float32 holds exactly. */
export function featuresOf(lexicon: Lexicon, use: Use): number[] {
  const { left, own, right } = contextOf(lexicon, use)
  const at = (offset: number) => (offset < 0 ? left[-offset - 1] : offset > 0 ? right[offset - 1] : own[0])
  const names = [
    'bias',
    ...range(-3, 4).map((offset) => `tag ${offset} ${at(offset)?.tag}`),
    ...COLLOCATIONS.map(
      ([from, to]) =>
        `words ${from} ${to} ${range(from, to + 1).map((offset) => (offset === 0 && from < to ? '' : at(offset)?.form))}`
    ),
    ...contentWords(lexicon, use).map(({ entry }) => `near ${entry.lemma}`)
  ]
  return [...new Set(names.map((name) => crc32(name) >>> 8))]
}
