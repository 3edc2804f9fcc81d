import { greatest } from 'd3'
import { isEnglish, lemmasOf, type Lexicon, type Pos } from '../lexicon/lexicon.ts'
import { LIMITS } from '../limits.ts'
import type { Target } from '../project/types.ts'
import { lengthOf, sliceOf, type Span } from '../text.ts'
import { englishSentences } from './english-targets.ts'
import type { Format } from './format.ts'
import { type Input, type Line, linesOf } from '../input.ts'

/** A line that an editor wrapped is at least about this long. Shorter ones are headings, or sentences by themselves. */
const WRAPPED_LENGTH = 55
const LONGEST_PHRASE = 4

/** Segmenting takes time that grows faster than the text, so a long paragraph goes in parts. */
const PART = /[^]{1,2000}$|[^]{0,2000}[.!?。！？؟]\s*|[^]{1,2000}\s|[^]{1,2000}/gu

/** With no tagger for the language, each longest run of words that the lexicon knows is a target, in its part of speech with most senses. */
function sentencesByLexicon(
  paragraph: string,
  lexicon: Lexicon,
  wanted: readonly Pos[]
): { text: string; targets: Target[] }[] {
  const [sentences, words] = (['sentence', 'word'] as const).map(
    (granularity) => new Intl.Segmenter(undefined, { granularity })
  )
  const texts = paragraph
    .match(PART)!
    .flatMap((part) => Array.from(sentences!.segment(part), ({ segment }) => segment.trim()))
  return texts.filter(Boolean).map((text) => {
    let point = 0
    const spans = Array.from(words!.segment(text)).flatMap(({ segment, isWordLike }): Span[] => {
      const [start, end] = [point, (point += lengthOf(segment))]
      if (!isWordLike) return []
      // The segmenter leaves Mandarin's aspect markers on some verbs.
      return /.[了過过著着]$/u.test(segment)
        ? [
            [start, end - 1],
            [end - 1, end]
          ]
        : [[start, end]]
    })
    const targets: Target[] = []
    for (let at = 0; at < spans.length; at++) {
      for (let last = Math.min(at + LONGEST_PHRASE, spans.length) - 1; last >= at; last--) {
        const span: Span = [spans[at]![0], spans[last]![1]]
        const entries = wanted.flatMap((pos) =>
          lemmasOf(lexicon, sliceOf(text, ...span), pos).map((lemma) => ({ lemma, pos }))
        )
        const entry = greatest(entries, (one) => lexicon.candidates(one).length)
        if (!entry) continue
        targets.push({ ...entry, spans: [span] })
        at = last
        break
      }
    }
    return { text, targets }
  })
}

export function analyse(
  paragraph: string,
  lexicon: Lexicon,
  wanted: readonly Pos[]
): { text: string; targets: Target[] }[] {
  if (!paragraph.trim()) return []
  return (isEnglish(lexicon) ? englishSentences : sentencesByLexicon)(paragraph, lexicon, wanted)
}

/** Joins the lines of a sentence that was wrapped. */
async function* paragraphsOf(input: Input): AsyncGenerator<Line> {
  let open: Line | undefined
  let previous = ''
  for await (const line of linesOf(input)) {
    const text = line.text.trim()
    const isWrapped = !/[.!?。！？؟]["'’”)]*$/.test(previous) && previous.length >= WRAPPED_LENGTH
    const continues = text && (isWrapped || (/^\p{Ll}/u.test(text) && !/[.!?]$/.test(previous)))
    if (open && continues && open.text.length < LIMITS.sentenceCharacters / 10) open.text += ` ${text}`
    else {
      if (open) yield open
      open = text ? { text, place: line.place } : undefined
    }
    previous = text
  }
  if (open) yield open
}

export const plainText: Format = {
  description: 'Plain text',
  extensions: ['.txt', '.text', '.md'],
  async *read(input, { lexicon, pos }) {
    for await (const { text: paragraph, place } of paragraphsOf(input)) {
      if (paragraph.includes('\0')) throw new Error(`${input.name} is not UTF-8 text. Save it as UTF-8 and try again.`)
      for (const { text, targets } of analyse(paragraph, lexicon, pos)) {
        yield {
          text,
          document: input.name,
          isWhole: true,
          items: targets.map((target) => ({ ...target, place, gold: [], isGuessed: !isEnglish(lexicon) }))
        }
      }
    }
  }
}
