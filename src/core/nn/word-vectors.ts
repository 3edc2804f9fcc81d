// One vector per word type: from a file of word2vec's or GloVe's, or from a transformer's own word table.
import { fileInput, type Input, linesOf } from '../input.ts'
import { aligned, meanOf, rowsOf, scaleBy, toUnitLength } from './tensor.ts'
import type { Transformer } from './transformer.ts'

/** Files list the commonest words first, and this many cover all but a trace of any text. */
const MOST_WORDS = 200_000
const MOST_DIMENSIONS = 4096

export interface WordVectors {
  width: number
  /** For a word in lower case. Its values have a variance of about 1. */
  get(word: string): Float32Array | undefined
}

const evened = (vector: Float32Array) => scaleBy(toUnitLength(vector), Math.sqrt(vector.length))

/** A word that the table splits gets the mean of its pieces. */
export function tableVectors(transformer: Transformer): WordVectors {
  const known = new Map<string, Float32Array | undefined>()
  return {
    width: transformer.architecture.width,
    get(word) {
      if (known.size > MOST_WORDS) known.clear()
      if (!known.has(word)) {
        const ids = transformer.tokenizer.tokenize(word).map(({ id }) => id)
        known.set(word, ids.length > 0 ? evened(meanOf(rowsOf(transformer.wordVectors(ids)))) : undefined)
      }
      return known.get(word)
    }
  }
}

type Entries = AsyncGenerator<[word: string, vector: Float32Array]>

/** A word and its numbers on each line. word2vec puts the two counts on a line above, and GloVe has words with spaces. */
async function* textEntries(input: Input): Entries {
  let width = 0
  for await (const { text } of linesOf(input)) {
    const fields = text.trim().split(/[ \t]+/)
    if (fields.length <= 2) continue
    width ||= fields.length - 1
    yield [fields.slice(0, -width).join(' '), Float32Array.from(fields.slice(-width), Number)]
  }
}

/** The two counts on a line, and then each word, a space and its float32 values. */
async function* binaryEntries(input: Input): Entries {
  let [rest, size]: [Buffer, number?] = [Buffer.alloc(0)]
  for await (const chunk of input.bytes()) {
    rest = Buffer.concat([rest, chunk])
    if (size === undefined) {
      const [header, width] = /^\d+ (\d+)\s*?\n/.exec(rest.toString('latin1', 0, 40)) ?? []
      if (!header || Number(width) > MOST_DIMENSIONS) return
      ;[rest, size] = [rest.subarray(header.length), 4 * Number(width)]
    }
    for (let gap; (gap = rest.indexOf(' ')) >= 0 && gap + size < rest.length; rest = rest.subarray(gap + 1 + size))
      yield [rest.toString('utf8', 0, gap).trim(), new Float32Array(aligned(rest.subarray(gap + 1, gap + 1 + size)))]
    if (rest.length > 2 * 4 * MOST_DIMENSIONS) return
  }
}

/** Text, or word2vec's binary form if the name ends in .bin; either may be gzipped. */
export async function readWordVectors(file: string): Promise<WordVectors> {
  const input = fileInput(file)
  const known = new Map<string, Float32Array>()
  let [width, count] = [0, 0]
  for await (const [word, vector] of (/\.bin$/i.test(input.name) ? binaryEntries : textEntries)(input)) {
    width ||= vector.length
    count++
    if (!word || vector.length !== width || width > MOST_DIMENSIONS || !vector.every(Number.isFinite))
      throw new Error(`${file} is not a file of word vectors: entry ${count} is not a word and ${width} numbers.`)
    if (!known.has(word.toLowerCase())) known.set(word.toLowerCase(), evened(vector))
    if (known.size >= MOST_WORDS) break
  }

  if (known.size === 0) throw new Error(`${file} holds no word vectors in word2vec's or GloVe's format.`)
  return { width, get: (word) => known.get(word) }
}
