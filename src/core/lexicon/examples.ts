import { isUnspaced, joinedSpans, type Span, type Word, wordsOf } from '../text.ts'
import type { Entry, Lexicon, Sense, Synset } from './lexicon.ts'

/** How many words may stand between the parts of a split phrase. */
const GAP = 5
const PLACEHOLDERS: Record<string, RegExp> = {
  "one's": /^(my|your|his|her|its|our|their|one)$/,
  oneself: /sel(f|ves)$/
}

/** The spans of the words that complete a phrase, looking from `from` on. Undefined unless all are there. */
export function completePhrase(words: Word[], from: number, parts: string[], gap = GAP): Span[] | undefined {
  const spans: Span[] = []
  for (const part of parts) {
    const matches = (form: string) => form === part || Boolean(PLACEHOLDERS[part]?.test(form))
    const offset = words.slice(from, from + gap + 1).findIndex(({ form }) => matches(form.toLowerCase()))
    if (offset < 0) return undefined
    spans.push(words[from + offset]!.span)
    from += offset + 1
  }
  return spans
}

/** Every place where a lemma stands in a text, inflected or split. */
export function findLemma(lexicon: Lexicon, text: string, { lemma, pos }: Entry): Span[][] {
  if (isUnspaced(lemma)) return wordsOf(text, new RegExp(RegExp.escape(lemma), 'gi')).map(({ span }) => [span])
  const words = wordsOf(text)
  const parts = lemma.match(/one's|[\p{L}\p{N}\p{M}]+/gu) ?? []
  const isForm = (word: Word | undefined, part?: string) =>
    word && lexicon.baseForms(word.form.toLowerCase(), pos).includes(part!)
  return words.flatMap((word, at) => {
    if (!isForm(word, parts[0])) return []
    const rest = parts.slice(1)
    const following = words.slice(at + 1, at + parts.length)
    const isWhole = rest.every((part, index) => isForm(following[index], part))
    const spans = isWhole ? following.map(({ span }) => span) : pos === 'verb' && completePhrase(words, at + 1, rest)
    return spans ? [joinedSpans([word.span, ...spans])] : []
  })
}

export interface Example {
  text: string
  spans: Span[]
  sense: Sense
  /** Its place among the synset's examples, from 1. */
  number: number
}

/** The examples in which one of the synset's lemmas stands. The longest lemma wins: "call off" before "call". */
export function examplesOf(lexicon: Lexicon, { id, pos, lemmas, examples }: Synset): Example[] {
  const longestFirst = lemmas.toSorted((a, b) => b.length - a.length)
  return examples.flatMap((text, index) => {
    for (const lemma of longestFirst) {
      const [spans] = findLemma(lexicon, text, { lemma, pos })
      const sense = lexicon.candidates({ lemma, pos }).find((candidate) => candidate.synset === id)
      if (spans && sense) return [{ text, spans, sense, number: index + 1 }]
    }
    return []
  })
}
