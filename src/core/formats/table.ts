// A row per item, in CSV, TSV or a workbook.
import { z } from 'zod'
import { findLemma } from '../lexicon/examples.ts'
import { lemmasOf, normalLemma, parsePos, type Pos } from '../lexicon/lexicon.ts'
import { normalKey, posOfLabel } from '../lexicon/sense-labels.ts'
import { Judgement, parseSplit } from '../project/types.ts'
import { formOf, isUnspaced, lengthOf, type Span, spaced } from '../text.ts'
import { type ColumnChoice, ITEM_COLUMNS, type ItemRole, openTable, type Table } from './columns.ts'
import { type Format, type Reading, readRow, type SourceSentence } from './format.ts'
import { BYTE_ORDER_MARK, csvLine, type GridRow, unescapeCell } from './grid.ts'
import type { Input } from '../input.ts'
import { unmarked } from './marks.ts'

/** Sketch Engine leaves sentence and paragraph tags in the context. */
const STRUCTURE = /<\/?(s|p|g|doc)\b[^>]*>/g

/** An export's columns that only repeat its judgements and prediction, for reading in a spreadsheet. */
const DERIVED = ['form', 'tag', 'flag', 'note', 'annotator', 'prediction', 'probability']
const WRITTEN = [
  'id',
  'document',
  'dataset',
  'split',
  'text',
  'spans',
  'lemma',
  'pos',
  'gold',
  ...DERIVED,
  'judgements'
]

type Cells = Partial<Record<ItemRole, string>>

function joinedContext({ left = '', node = '', right = '' }: Cells): { text: string; spans: Span[] } {
  const [before, target, after] = [left, node, right].map((part) =>
    part.replace(STRUCTURE, ' ').replace(/\s+/g, ' ').trim()
  ) as [string, string, string]
  if (!target) throw new Error('the node is empty.')
  const lead = before && !isUnspaced(target) ? `${before} ` : before
  const gap = after && !isUnspaced(target) && !/^[.,;:!?)]/.test(after) ? ' ' : ''
  return { text: lead + target + gap + after, spans: [[lengthOf(lead), lengthOf(lead + target)]] }
}

function parsedCell<T>(name: string, cell: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(cell))
  } catch (cause) {
    throw new Error(`the ${name} cannot be read.`, { cause })
  }
}

function targetOf(
  cells: Cells,
  lemma: string | undefined,
  parts: readonly Pos[],
  { lexicon }: Reading
): { text: string; spans: Span[] } {
  if (cells.text === undefined) return joinedContext(cells)
  if (cells.spans)
    return { text: cells.text, spans: parsedCell('spans', cells.spans, z.array(z.tuple([z.int(), z.int()]))) }
  const text = cells.text.trim()
  if (!text) throw new Error('the sentence is empty.')
  const marked = unmarked(text)
  const wanted = cells.node?.trim() || lemma
  const places = (where: string) =>
    wanted
      ? (parts
          .map((pos) => findLemma(lexicon, where, { lemma: normalLemma(wanted), pos }))
          .find(({ length }) => length > 0) ?? [])
      : []
  // Brackets that hold no form of the named lemma are part of the sentence.
  const named = marked && places(marked.text).flat()
  const own = marked?.spans.filter(
    ([start, end]) => !named?.length || named.some((span) => span[0] < end && start < span[1])
  )
  if (marked && own?.length) return { text: marked.text, spans: own }
  if (!wanted) throw new Error('no target is marked. Write it as <word> or [word], or add a lemma column.')
  const [spans, other] = places(text)
  if (!spans) throw new Error(`"${spaced(wanted)}" is not in the sentence. Mark the target as <word>.`)
  if (other) throw new Error(`"${spaced(wanted)}" is in the sentence more than once. Mark the target as <word>.`)
  return { text, spans }
}

function readCells(
  cells: Cells,
  reading: Reading
): Omit<SourceSentence, 'items'> & { item: Omit<SourceSentence['items'][number], 'place'> } {
  const { lexicon } = reading
  const value = (role: ItemRole) => cells[role]?.trim() || undefined
  const labels = value('gold') ?? ''
  const isOneLabel = lexicon.sense(labels) || normalKey(labels) || /^\d+,0+$/.test(labels)
  const gold = isOneLabel
    ? [labels]
    : labels.split(/[\s;,|]+/).filter((label) => label && !/^(-|\?|n\/?a|nan|null|none)$/i.test(label))
  const given = value('pos') && parsePos(value('pos')!)
  if (value('pos') && !given) throw new Error(`"${value('pos')}" is not a part of speech.`)
  const pos = given || gold.map((label) => posOfLabel(lexicon, label)).find(Boolean)
  const parts = pos ? [pos] : reading.pos
  const named = value('lemma') ?? (gold[0] && (lexicon.sense(gold[0])?.lemma ?? normalKey(gold[0])?.split('%')[0]))
  const { text, spans } = targetOf(cells, named, parts, reading)
  const form = formOf(text, spans)
  const lemma = named ?? parts.flatMap((part) => lemmasOf(lexicon, form, part))[0] ?? form
  const judgements = value('judgements') ? parsedCell('judgements', cells.judgements!, z.array(Judgement)) : []
  const split = value('split') ? parseSplit(value('split')!) : undefined
  return {
    text,
    split,
    document: value('document'),
    dataset: value('dataset'),
    item: { id: value('id'), spans, lemma, pos, gold, judgements }
  }
}

/** Where no header names the sentence, it is the column in which most rows mark a target. */
export async function openItemTable(input: Input, choice?: ColumnChoice): Promise<Table<ItemRole>> {
  const table = await openTable(input, ITEM_COLUMNS, choice)
  const { roles, sample, names } = table
  if (roles.left !== undefined && roles.right !== undefined && roles.node !== undefined && !choice?.text)
    delete roles.text
  else if (roles.text === undefined && choice?.text !== '') {
    const index = names.findIndex(
      (_, column) => sample.filter(({ cells }) => unmarked(cells[column] ?? '')).length > sample.length / 2
    )
    if (index >= 0) roles.text = index
  }
  if (roles.text !== undefined) for (const role of ['left', 'right'] as const) delete roles[role]
  return table
}

export const table: Format = {
  description: 'Table (CSV, TSV, Excel)',
  extensions: ['.csv', '.tsv', '.xlsx'],

  async *read(input, reading) {
    const { names, roles, rows } = await openItemTable(input, reading.columns)
    if (roles.text === undefined && (roles.node === undefined || (roles.left ?? roles.right) === undefined)) {
      throw new Error(
        `${input.name} has no column for the sentence. Head it "text", or three columns "left", "node" and "right", or choose with --columns.`
      )
    }
    const isExport = WRITTEN.every((name) => names.includes(name))
    if (isExport) delete roles.node
    const others = [...names.keys()].filter(
      (index) => !Object.values(roles).includes(index) && !(isExport && DERIVED.includes(names[index]!))
    )
    const readOne = ({ cells: written, place }: GridRow): SourceSentence => {
      if (written.slice(names.length).some((cell) => cell.trim()))
        throw new Error(`the row has ${written.length} cells, and the header ${names.length}.`)
      const row = names.map((_, index) => (isExport ? unescapeCell(written[index] ?? '') : (written[index] ?? '')))
      const { item, ...sentence } = readCells(
        Object.fromEntries(Object.entries(roles).map(([role, index]) => [role, row[index]])),
        reading
      )
      // A column with no header and no content is only a separator too many.
      const kept = others.filter((index) => row[index] || !(isExport || /^column \d+$/.test(names[index]!)))
      const meta = Object.fromEntries(
        kept.map((index) =>
          isExport ? [names[index]!.replace(/^meta\./, ''), row[index]] : [names[index], row[index]!.trim()]
        )
      )
      return { ...sentence, items: [{ ...item, place, meta }] }
    }
    for await (const row of rows) yield* readRow(row.place, reading, () => readOne(row))
  },

  *write(records, { fields, note }) {
    const isTaken = (field: string) =>
      WRITTEN.includes(field) || field.startsWith('meta.') || /^(left|right)/i.test(field)
    yield BYTE_ORDER_MARK + csvLine([...WRITTEN, ...fields.map((field) => (isTaken(field) ? `meta.${field}` : field))])
    for (const {
      id,
      document,
      dataset,
      split,
      text,
      spans,
      lemma,
      pos,
      gold,
      tag,
      judgements,
      prediction,
      meta
    } of records) {
      const said = (['flag', 'note', 'annotator'] as const).map((name) =>
        judgements
          .map((judgement) => judgement[name])
          .filter(Boolean)
          .join(' | ')
      )
      const values = fields.map((field) => {
        const value = Object.hasOwn(meta, field) ? meta[field] : ''
        if (typeof value !== 'string') note('meta values that are not text, which an import will read as text')
        return typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value)
      })
      yield csvLine([
        id,
        document,
        dataset,
        split,
        text,
        JSON.stringify(spans),
        lemma,
        pos,
        gold.join(' '),
        formOf(text, spans),
        tag.join(' '),
        ...said,
        prediction?.sense,
        prediction?.probability,
        judgements.length > 0 ? JSON.stringify(judgements) : '',
        ...values
      ])
    }
  }
}
