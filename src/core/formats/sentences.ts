// For the formats that write each sentence once, token by token.
import type { Pos } from '../lexicon/lexicon.ts'
import type { ItemRecord } from '../project/types.ts'
import { sliceOf, type Word, wordsOf } from '../text.ts'

export const UNIVERSAL_TAGS: Record<Pos, string> = {
  verb: 'VERB',
  noun: 'NOUN',
  adjective: 'ADJ',
  adverb: 'ADV',
  other: 'X'
}

/** A clitic, a word with any hyphens and points inside it, or a mark. */
const TOKEN = /n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|(?:(?!n['’]t\b)[\p{L}\p{N}\p{M}]|(?<=\w)[-.,](?=\w))+|\S/gu

export type Token = Word & { record?: ItemRecord; isFirst?: boolean }

/** The tokens of one sentence's records. Each span of a target is one token. */
export function tokensOf(records: ItemRecord[], note: (remark: string) => void): Token[] {
  const { text } = records[0]!
  const marked: Token[] = []
  for (const record of records) {
    const overlaps = record.spans.some(([start, end]) => marked.some(({ span }) => start < span[1] && span[0] < end))
    if (overlaps) note('targets that overlap another, left out')
    else
      marked.push(
        ...record.spans.map((span, index) => ({ form: sliceOf(text, ...span), span, record, isFirst: index === 0 }))
      )
  }
  marked.sort((a, b) => a.span[0] - b.span[0])
  const plain = (start: number, end?: number) =>
    wordsOf(sliceOf(text, start, end), TOKEN).map(({ form, span }): Token => ({
      form,
      span: [start + span[0], start + span[1]]
    }))
  return [
    ...plain(0, marked[0]!.span[0]),
    ...marked.flatMap((token, index) => [token, ...plain(token.span[1], marked[index + 1]?.span[0])])
  ]
}

/** Records by document and sentence, for the formats that hold text and tags alone. It notes what else they had. */
export function bySentence(records: Iterable<ItemRecord>, note: (remark: string) => void): Map<string, ItemRecord[][]> {
  const documents = new Map<string, ItemRecord[][]>()
  for (const [document, members] of Map.groupBy(records, (record) => record.document)) {
    const sentences: ItemRecord[][] = []
    for (const same of Map.groupBy(members, (record) => record.text).values()) {
      // A target that comes twice shows that the sentence does.
      const seen = new Map<string, number>()
      const repeat = ({ spans }: ItemRecord) => seen.set(`${spans}`, (seen.get(`${spans}`) ?? 0) + 1).get(`${spans}`)
      sentences.push(...Map.groupBy(same, repeat).values())
    }
    for (const { judgements, meta } of members) {
      if (judgements.length > 0) note('items whose judgements are left out, but for the tag that they settle')
      if (Object.keys(meta).length > 0) note('items whose meta fields are left out')
    }
    documents.set(document, sentences)
  }
  return documents
}
