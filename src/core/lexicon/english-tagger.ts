import { createRequire } from 'node:module'
import type { ItemSentence, ItemToken, WinkMethods } from 'wink-nlp'
import { lengthOf, type Span } from '../text.ts'

export interface Token {
  /** In lower case. */
  form: string
  /** A Universal tag. */
  tag: string
  span: Span
}

interface Sentence {
  text: string
  offset: number
  tokens: Token[]
}

let tagger: WinkMethods | undefined

/** Spans count from each sentence's start, which `offset` gives. */
export function taggedSentences(paragraph: string): Sentence[] {
  const load = createRequire(import.meta.url)
  const { its } = (tagger ??= load('wink-nlp')(load('wink-eng-lite-web-model'), ['sbd', 'pos']) as WinkMethods)
  const sentences: Sentence[] = []
  // The tagger's time grows with the square of a word's length, and no word is this long.
  const masked = paragraph.replace(/\S+/g, (run) => (run.length > 200 ? ' '.repeat(run.length) : run))
  let [cursor, offset, counted] = [0, 0, 0]
  tagger
    .readDoc(masked)
    .sentences()
    .each((sentence: ItemSentence) => {
      const tokens: Token[] = []
      let [start, point] = [-1, 0]
      sentence.tokens().each((token: ItemToken) => {
        const form = token.out()
        const index = masked.indexOf(form, cursor)
        if (index < 0 || !form.trim()) return
        if (start < 0) start = cursor = index
        point += lengthOf(paragraph.slice(cursor, index))
        tokens.push({ form: form.toLowerCase(), tag: token.out(its.pos), span: [point, (point += lengthOf(form))] })
        cursor = index + form.length
      })
      if (start < 0) return
      offset += lengthOf(paragraph.slice(counted, start))
      counted = start
      sentences.push({ text: paragraph.slice(start, cursor), offset, tokens })
    })
  return sentences
}

/** Spans count from the text's start. */
export function taggedTokens(text: string): Token[] {
  return taggedSentences(text).flatMap(({ offset, tokens }) =>
    tokens.map((token): Token => ({ ...token, span: [offset + token.span[0], offset + token.span[1]] }))
  )
}
