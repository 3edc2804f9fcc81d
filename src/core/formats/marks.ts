// A target that is marked in its sentence.
import { normalLemma } from '../lexicon/lexicon.ts'
import { formOf, lengthOf, type Span } from '../text.ts'

/** Angle brackets come first, since square ones are also used for an editor's remarks. */
const MARKS = [/[<＜]([^<>＜＞]+)[>＞]/g, /\[([^[\]]+)\]/g]

export function unmarked(written: string): { text: string; spans: Span[] } | undefined {
  const source = written
    .replace(/<(b|i|u|em|strong|head|target)>([^<>]*)<\/\1>/gi, '<$2>')
    // What HTML is left now stands around other marks, or alone.
    .replace(/<\/?(b|i|u|em|strong|span|p|s|br|div)(\s[^<>]*)?\/?>/g, (tag) =>
      written.includes('</') || tag.startsWith('<br') ? '' : tag
    )
  const pattern = MARKS.find((mark) => source.search(mark) >= 0)
  if (!pattern) return undefined
  let text = ''
  const spans: Span[] = []
  // Splitting on a pattern with a group puts the marked words at the odd places.
  source.split(pattern).forEach((piece, index) => {
    if (index % 2 === 1) spans.push([lengthOf(text), lengthOf(text + piece.trim())])
    text += index % 2 === 1 ? piece.trim() : piece
  })
  return { text, spans }
}

/** Where a word that does not inflect is marked: in parts that make it up, or whole, of which the first counts. */
export function markedWord(written: string, lemma: string): { text: string; spans: Span[] } | undefined {
  const { text, spans = [] } = unmarked(written.trim()) ?? {}
  const isWord = (some: Span[]) => normalLemma(some.map((span) => formOf(text!, [span])).join('')) === lemma
  const own = [spans, ...spans.map((span) => [span])].find((some) => some.length > 0 && isWord(some))
  return own && { text: text!, spans: own }
}
