// A key file: per line, an item's id and one or more senses.
import { normalKey } from '../lexicon/sense-labels.ts'
import type { ItemRecord } from '../project/types.ts'
import type { Format } from './format.ts'
import { type Input, linesOf } from '../input.ts'

/** An id on several lines has the senses of them all, so the order of lines changes nothing. */
export async function readKeys(input: Input): Promise<Map<string, string[]>> {
  const keys = new Map<string, string[]>()
  for await (const { text, place } of linesOf(input)) {
    // Senseval's files end a line with a comment after "!!".
    const [id, ...labels] = text
      .replace(/\s!!.*/, '')
      .trim()
      .split(/\s+/)
    if (!id || id.startsWith('#')) continue
    if (labels.length === 0 && /[%,;]/.test(id)) throw new Error(`${place}: expected an id, a space and a sense.`)
    const senses = labels.map((label) => normalKey(label) ?? label)
    if (senses.length > 0) keys.set(id, [...new Set([...(keys.get(id) ?? []), ...senses])])
  }
  return keys
}

/** White space separates a line's fields, so it cannot stand in one. */
export const keyField = (text: string): string => text.replace(/\s/g, '_')

export function* writeKeys(records: Iterable<ItemRecord>): Generator<string> {
  for (const { id, tag } of records) if (tag.length > 0) yield `${[id, ...tag].map(keyField).join(' ')}\n`
}

export const key: Format = {
  description: 'Key file',
  extensions: ['.key.txt', '.key'],
  read(input) {
    throw new Error(
      `${input.name} is a key file, which holds no sentences. Import the XML beside it, or add it as a system's answers.`
    )
  },
  *write(records, { note }) {
    for (const record of records) {
      if (record.tag.length === 0) note('items with no tag, left out')
      else if (/\s/.test(record.id)) note('ids with white space, written with underscores')
      yield* writeKeys([record])
    }
  }
}
