// One record a line. It is the only format that carries all that an item has.
import { z } from 'zod'
import { parsePos } from '../lexicon/lexicon.ts'
import { LIMITS } from '../limits.ts'
import { Judgement, parseSplit } from '../project/types.ts'
import { at, type Format, readRow, type SourceSentence } from './format.ts'
import { linesOf } from '../input.ts'
import { isTooDeep } from './json.ts'

const label = z.union([z.string(), z.number().transform(String)])
/** Tools that write tables as JSON give null or "" for an empty cell. */
const optionalLabel = label.nullish().transform((value) => (value?.trim() ? value : undefined))
const span = z.tuple([z.int(), z.int()])

const Fields = z.object({
  id: optionalLabel,
  document: optionalLabel,
  dataset: optionalLabel,
  split: optionalLabel,
  text: z.string(),
  spans: z.union([z.array(span), span.transform((single) => [single])], 'expected [[start, end], …] in whole numbers'),
  lemma: z.string().trim().min(1),
  pos: optionalLabel,
  meta: z.record(z.string(), z.unknown()).nullish(),
  gold: z.union([z.array(label), label.transform((single) => [single])], 'expected a list of senses').nullish(),
  judgements: z.array(Judgement).nullish(),
  tag: z.unknown().optional(),
  prediction: z.unknown().optional()
})

function readRecord(line: string, place: string): SourceSentence {
  if (isTooDeep(line)) throw new Error(`the record is nested more than ${LIMITS.nesting} deep.`)
  const json = at('this is not JSON', (): unknown => JSON.parse(line))
  if (typeof json !== 'object' || json === null || Array.isArray(json))
    throw new Error('expected one JSON object on each line.')
  const nameOf = (name: string) => name.trim().toLowerCase()
  const { known = [], unknown = [] } = Object.groupBy(Object.entries(json), ([name]) =>
    Object.hasOwn(Fields.shape, nameOf(name)) ? 'known' : 'unknown'
  )
  const fields = Object.fromEntries(known.map(([name, value]) => [nameOf(name), value]))
  const { data, error } = Fields.safeParse(fields)
  if (error) {
    const { path, message } = error.issues[0]!
    throw new Error(path[0]! in fields ? `"${path.join('.')}": ${message}.` : `the record has no "${String(path[0])}".`)
  }
  const pos = data.pos === undefined ? undefined : parsePos(data.pos)
  if (data.pos && !pos) throw new Error(`"${data.pos}" is not a part of speech.`)
  const { id, text, document, dataset, spans, lemma } = data
  const gold = (data.gold ?? []).filter((sense) => sense.trim())
  const meta = { ...data.meta, ...Object.fromEntries(unknown) }
  const items = [{ place, id, spans, lemma, pos, gold, meta, judgements: data.judgements ?? [] }]
  return { text, document, dataset, split: data.split === undefined ? undefined : parseSplit(data.split), items }
}

export const jsonLines: Format = {
  description: 'JSON Lines',
  extensions: ['.jsonl', '.ndjson', '.json'],
  async *read(input, reading) {
    for await (const { text, place } of linesOf(input))
      if (text.trim()) yield* readRow(place, reading, () => readRecord(text, place))
  },
  *write(records) {
    for (const record of records) yield `${JSON.stringify(record)}\n`
  }
}
