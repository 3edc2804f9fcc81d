// What a cross-encoder reads: a sentence with its target marked, and then a gloss.
import type { Lexicon } from '../../lexicon/lexicon.ts'
import { type Sequence, type Target, tokensUnder } from '../../nn/sequences.ts'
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

/** The marked sentence around its target and then the notes, in half of what the model can read. `target` are places in `ids`. */
function contextOf({ tokenizer, architecture }: Transformer, use: Use, notes: string[], reach: Reach) {
  const { text, spans } = marked(use)
  const tokens = tokenizer.tokenize(text)
  const [under, room] = [tokensUnder(tokens, spans), Math.floor((architecture.maxTokens - 3) / 2)]
  const start = Math.max(0, under[0]! - Math.min(reach.context, room >> 1))
  const all = [
    ...tokens.slice(start, under.at(-1)! + 1 + reach.context),
    ...notes.flatMap((note) => tokenizer.tokenize(`(${note}`).slice(0, reach.note))
  ]
  return {
    ids: all.slice(0, room).map(({ id }) => id),
    target: under.map((at) => at - start).filter((at) => at < room),
    room
  }
}

/**
 * An encoder reads `[CLS] sentence [SEP] gloss [SEP]`. A decoder reads `[BOS] sentence [BOS] gloss [CLS]`, since only its
 * last position has seen the rest. Gives, per gloss, the ids and where each part stands among them.
 */
export function pairsFor(transformer: Transformer, use: Use, glosses: string[], reach: Reach, notes: string[] = []) {
  const { tokenizer, architecture } = transformer
  const [[open, close], isDecoder] = [tokenizer.frame, architecture.bos !== undefined]
  const context = contextOf(transformer, use, notes, reach)
  return glosses.map((text) => {
    const gloss = tokenizer.tokenize(text).slice(0, Math.min(reach.gloss, context.room))
    const ids = [open, ...context.ids, isDecoder ? open : close, ...gloss.map(({ id }) => id), close]
    const inGloss = (spans: Target['spans']) => tokensUnder(gloss, spans).map((at) => context.ids.length + 2 + at)
    return { ids, summary: isDecoder ? ids.length - 1 : 0, target: context.target.map((at) => at + 1), inGloss }
  })
}

/** A sequence has this many targets: the position that sums it up, the target, the gloss's lemma and the whole gloss. */
export const VECTORS_PER_PAIR = 4

/** One per synset of each question. */
export function pairsOf(transformer: Transformer, lexicon: Lexicon, questions: Question[], reach: Reach): Sequence[] {
  let index = 0
  return questions.flatMap(({ use, synsets, notes }) => {
    const glosses = synsets.map((id) => glossTargets(lexicon, lexicon.synset(id)!))
    return pairsFor(
      transformer,
      use,
      glosses.map(([lemma]) => lemma!.text),
      reach,
      notes
    ).map(({ ids, summary, target, inGloss }, at) => {
      const rows = [[summary], target, ...glosses[at]!.map(({ spans }) => inGloss(spans))]
      return { ids, targets: rows.map((own) => ({ index: index++, rows: own })) }
    })
  })
}
