// What a cross-encoder reads: a sentence with its target marked, and then a gloss.
import { range } from 'd3'
import type { Lexicon } from '../../lexicon/lexicon.ts'
import { type Sequence, tokensUnder } from '../../nn/sequences.ts'
import type { Transformer } from '../../nn/transformer.ts'
import { lengthOf, piecesOf, type Span } from '../../text.ts'
import { glossTargets } from '../blend/evidence.ts'
import type { Use } from '../system.ts'

/** One use against several glosses. */
export interface Question {
  use: Use
  /** Whose glosses. */
  synsets: string[]
  /** Read after the sentence, such as the glosses of its other words. */
  notes?: string[]
}

/** In tokens: on each side of the target, of a gloss, and of a note. */
export interface Reach {
  context: number
  gloss: number
  note: number
}

function marked({ text, spans }: Use): { text: string; spans: Span[] } {
  const result = { text: '', spans: [] as Span[] }
  for (const piece of piecesOf(text, spans)) {
    const start = lengthOf(result.text) + 1
    if (piece.isTarget) result.spans.push([start, start + lengthOf(piece.text)])
    result.text += piece.isTarget ? `<${piece.text}>` : piece.text
  }
  return result
}

/** A sequence has this many targets: the position that sums it up, the target, the gloss's lemma and the whole gloss. */
export const VECTORS_PER_PAIR = 4

/** `[CLS] sentence notes [SEP] gloss [SEP]`, one per gloss of each question. */
export function pairsOf(
  { tokenizer, architecture }: Transformer,
  lexicon: Lexicon,
  questions: Question[],
  reach: Reach
): Sequence[] {
  const [open, close] = tokenizer.frame
  const idsOf = (text: string, most: number) =>
    tokenizer
      .tokenize(text)
      .slice(0, most)
      .map(({ id }) => id)
  let index = 0
  return questions.flatMap(({ use, synsets, notes = [] }) => {
    const { text, spans } = marked(use)
    const tokens = tokenizer.tokenize(text)
    const under = tokensUnder(tokens, spans)
    const room = Math.floor((architecture.maxTokens - 3) / 2)
    const start = Math.max(0, under[0]! - Math.min(reach.context, room >> 1))
    const context = [
      ...tokens.slice(start, under.at(-1)! + 1 + reach.context).map(({ id }) => id),
      ...notes.flatMap((note) => idsOf(`(${note}`, reach.note))
    ].slice(0, room)
    const target = under.map((at) => at - start + 1).filter((at) => at <= room)
    return synsets.map((id) => {
      const [lemma] = glossTargets(lexicon, lexicon.synset(id)!)
      const gloss = tokenizer.tokenize(lemma!.text).slice(0, Math.min(reach.gloss, room))
      const ids = [open, ...context, close, ...gloss.map((token) => token.id), close]
      const inGloss = (at: number) => context.length + 2 + at
      const rows = [[0], target, tokensUnder(gloss, lemma!.spans).map(inGloss), range(gloss.length).map(inGloss)]
      return { ids, targets: rows.map((own) => ({ index: index++, rows: own })) }
    })
  })
}
