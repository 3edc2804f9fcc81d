// A text as words with their lemmas, for the systems that read words and not subwords.
import { cached } from '../collections.ts'
import { lengthOf, type Span } from '../text.ts'
import { taggedTokens, type Token } from './english-tagger.ts'
import { type Entry, isEnglish, lemmasOf, type Lexicon, PARTS_OF_SPEECH, parsePos } from './lexicon.ts'

export interface ContextWord extends Token {
  /** Set for a content word that the lexicon has. */
  entry?: Entry
}

/** Enough for all of SemCor, so that a training tags each sentence once. */
const REMEMBERED = 40_000
const remembered = new WeakMap<Lexicon, Map<string, ContextWord[]>>()
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })

function untaggedTokens(text: string): Token[] {
  let point = 0
  return Array.from(segmenter.segment(text), ({ segment, isWordLike }): Token => ({
    form: segment.toLowerCase(),
    tag: isWordLike ? 'X' : 'PUNCT',
    span: [point, (point += lengthOf(segment))]
  })).filter(({ form }) => form.trim())
}

/** Only English has a tagger. Elsewhere a word takes the first part of speech in which the lexicon has it. */
export function wordsIn(lexicon: Lexicon, text: string): ContextWord[] {
  const hasTags = isEnglish(lexicon)
  return (hasTags ? taggedTokens(text) : untaggedTokens(text)).map((token) => {
    for (const pos of hasTags ? [parsePos(token.tag)] : PARTS_OF_SPEECH) {
      const [lemma] = pos ? lemmasOf(lexicon, token.form, pos) : []
      if (pos && lemma) return { ...token, entry: { lemma, pos } }
    }
    return token
  })
}

/** Both sides run outward from the target's first word, so a split phrase's object and particle lie to the right. */
export function contextOf(lexicon: Lexicon, { text, spans }: { text: string; spans: Span[] }) {
  const known = cached(remembered, lexicon, () => new Map())
  if (known.size >= REMEMBERED) known.clear()
  const words = cached(known, text, () => wordsIn(lexicon, text))
  const [start, end] = spans[0]!
  return {
    left: words.filter(({ span }) => span[1] <= start).toReversed(),
    own: words.filter(({ span }) => span[1] > start && span[0] < end),
    right: words.filter(({ span }) => span[0] >= end)
  }
}

/** The content words around a target, nearest first. */
export function contentWords(lexicon: Lexicon, use: { text: string; spans: Span[] }, most = 40) {
  const { left, right } = contextOf(lexicon, use)
  return [left, right]
    .flatMap((side) => side.flatMap(({ entry, span }, distance) => (entry ? { entry, span, distance } : [])))
    .toSorted((a, b) => a.distance - b.distance)
    .slice(0, most)
}
