// An item's part of speech is a hint that narrows its candidates.
import { type Entry, type Lexicon, PARTS_OF_SPEECH } from './lexicon.ts'

/** A lexicon in which an entry's candidates are its lemma's senses in every part of speech, numbered through. */
export function withoutHints(lexicon: Lexicon): Lexicon {
  return {
    ...lexicon,
    candidates: ({ lemma }) =>
      PARTS_OF_SPEECH.flatMap((pos) => lexicon.candidates({ lemma, pos })).map((sense, at) => ({
        ...sense,
        number: at + 1
      }))
  }
}

/** With the part of speech of its first candidate, which in a lexicon without hints tells nothing of the use. */
export const unhinted = <Use extends Entry>(lexicon: Lexicon, use: Use): Use => ({
  ...use,
  pos: lexicon.candidates(use)[0]?.pos ?? use.pos
})
