import { bisector, range } from 'd3'
import { cached } from '../collections.ts'
import type { Graph } from './graph.ts'
import { indices } from './tensor.ts'
import type { Token } from './tokenizer.ts'
import type { Transformer } from './transformer.ts'

/** Words in a text whose vector is wanted. Spans count code points. */
export interface Target {
  text: string
  spans: readonly (readonly [start: number, end: number])[]
}

/** What the model reads at once, with the rows of each target that it serves. */
export interface Sequence {
  ids: number[]
  targets: { index: number; rows: number[] }[]
}

const byEnd = bisector((token: Token) => token.end)

export function tokensUnder(tokens: Token[], spans: Target['spans']): number[] {
  const found = new Set<number>()
  for (const [start, end] of spans) {
    for (let at = byEnd.right(tokens, start); at < tokens.length && tokens[at]!.start < end; at++) found.add(at)
  }
  // The tokenizer may drop a target altogether, such as a lone control character. Its neighbour stands in.
  return found.size > 0 ? [...found] : [Math.min(byEnd.right(tokens, spans[0]![0]), tokens.length - 1)]
}

/** One sequence per text. A text that is too long gives windows around its targets, shared by targets that lie close. */
export function toSequences(transformer: Transformer, targets: readonly Target[], longest = Infinity): Sequence[] {
  const { tokenizer } = transformer
  const room = Math.min(longest, transformer.architecture.maxTokens) - tokenizer.frame.length
  const stride = Math.ceil(room / 4)
  return [...Map.groupBy(range(targets.length), (index) => targets[index]!.text)].flatMap(([text, members]) => {
    const tokens = tokenizer.tokenize(text)
    const windows = new Map<number, Sequence>()
    for (const index of members) {
      const under = tokensUnder(tokens, targets[index]!.spans)
      const start = Math.max(0, Math.min(Math.round((under[0]! - room / 2) / stride) * stride, tokens.length - room))
      if (!windows.has(start)) {
        const ids = tokens.slice(start, start + room).map((token) => token.id)
        windows.set(start, { ids: [tokenizer.frame[0], ...ids, tokenizer.frame[1]], targets: [] })
      }
      const rows = under.filter((at) => at < start + room).map((at) => at - start + 1)
      windows.get(start)!.targets.push({ index, rows })
    }
    return [...windows.values()]
  })
}

/** The inputs that `batchOf` feeds. `tower` goes before their names and those of their lengths. */
export function batchInputs(graph: Graph, width: number, tower = '') {
  // Only its shape is read.
  graph.input(`${tower}layout`, [`${tower}sequences`, `${tower}length`], 'uint8')
  return {
    words: graph.input(`${tower}words`, [`${tower}tokens`, width]),
    positions: graph.input(`${tower}positions`, [`${tower}tokens`], 'int32'),
    rows: graph.input(`${tower}rows`, [`${tower}rows`], 'int32')
  }
}

/** Sequences of one length as feeds. Only the targets' tokens come out, and each target's `rows` are its places among them. */
export function batchOf(transformer: Transformer, sequences: readonly Sequence[]) {
  const [ids, length] = [sequences.flatMap((sequence) => sequence.ids), sequences[0]!.ids.length]
  const places = new Map<number, number>()
  const placeOf = (token: number) => cached(places, token, () => places.size)
  const targets = sequences.flatMap((sequence, at) =>
    sequence.targets.map(({ index, rows }) => ({ index, rows: rows.map((row) => placeOf(at * length + row)) }))
  )
  const feeds = {
    layout: { data: new Uint8Array(ids.length), shape: [sequences.length, length] },
    words: transformer.wordVectors(ids),
    positions: indices(ids.map((_, token) => token % length)),
    rows: indices([...places.keys()])
  }
  return { feeds, targets }
}

/** Sequences of one length go together, so that nothing is padded. */
export function batchesByLength(sequences: readonly Sequence[], tokens: number): Sequence[][] {
  return [...Map.groupBy(sequences, ({ ids }) => ids.length)].flatMap(([length, same]) => {
    const size = Math.ceil(same.length / Math.ceil((same.length * length) / tokens))
    return range(0, same.length, size).map((start) => same.slice(start, start + size))
  })
}
