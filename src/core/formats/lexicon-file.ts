// A lexicon from a file: WN-LMF, Chinese Wordnet, names with dot objects, or a table with a row per sense.
import fs from 'node:fs'
import { entryKey, normalLemma, parsePos, type Sense, type Synset } from '../lexicon/lexicon.ts'
import { wordnet } from '../lexicon/wordnet.ts'
import type { LexiconContents } from '../project/own-lexicon.ts'
import { readChineseWordnet } from './chinese-wordnet.ts'
import { openTable } from './columns.ts'
import { at } from './format.ts'
import { fileInput, type Input } from '../input.ts'
import { hasDotObjects, readNames } from './regular-polysemy.ts'
import { readLmf } from './wn-lmf.ts'

const COLUMNS = {
  lemma: 'lemma word headword verb',
  id: 'senseid sense id sensekey key',
  definition: 'definition gloss meaning description',
  pos: 'pos partofspeech',
  examples: 'examples example',
  hypernym: 'hypernym parent',
  language: 'language lang'
}
type Role = keyof typeof COLUMNS

async function readSenseTable(input: Input): Promise<LexiconContents> {
  const table = await openTable(input, COLUMNS)
  const roles = table.hasHeader ? table.roles : { lemma: 0, id: 1, definition: 2 }
  const missing = (['lemma', 'id', 'definition'] as const).find(
    (role) => roles[role] === undefined || roles[role] >= table.names.length
  )
  if (missing)
    throw new Error(
      `${input.name} has no column for the ${missing === 'id' ? 'sense id' : missing}. A lexicon needs lemma, sense id and definition.`
    )
  const rows: Record<Role | 'place', string>[] = []
  for await (const { cells, place } of table.rows) {
    const values = (Object.keys(COLUMNS) as Role[]).map((role) => [
      role,
      cells[(roles as typeof table.roles)[role] ?? -1]?.trim() ?? ''
    ])
    rows.push({ ...Object.fromEntries(values), place })
  }
  if (rows.length === 0) throw new Error(`${input.name} holds no senses.`)

  // Ids such as 1, 2, 3 start anew with each lemma, and then take its name.
  const idsRepeat = new Set(rows.map(({ id }) => id)).size < rows.length
  const [senses, synsets, counts] = [new Map<string, Sense>(), new Map<string, Synset>(), new Map<string, number>()]
  for (const row of rows) {
    at(row.place, () => {
      const [lemma, pos] = [normalLemma(row.lemma), row.pos ? parsePos(row.pos) : 'verb']
      if (!lemma || !row.id) throw new Error('the lemma or the sense id is empty.')
      if (!pos) throw new Error(`"${row.pos}" is not a part of speech.`)
      const id = (idsRepeat ? `${lemma}${row.pos && `.${pos}`}#${row.id}` : row.id).replace(/\s+/g, '_')
      if (senses.has(id)) throw new Error(`the sense ${row.id} of "${row.lemma}" stands twice.`)
      const number = (counts.get(entryKey({ lemma, pos })) ?? 0) + 1
      counts.set(entryKey({ lemma, pos }), number)
      senses.set(id, { id, lemma, pos, number, synset: id, frames: [] })
      const examples = row.examples.split(/\s*[|\n]\s*/).filter(Boolean)
      synsets.set(id, { id, pos, lemmas: [lemma], definition: row.definition, examples, file: null, relations: [] })
    })
  }
  for (const [index, synset] of [...synsets.values()].entries()) {
    const { hypernym, place } = rows[index]!
    const parent = synsets.get(hypernym.replace(/\s+/g, '_'))
    if (hypernym && !parent) throw new Error(`${place}: the hypernym ${hypernym} is not a sense id of this table.`)
    if (parent) synset.relations.push({ type: 'hypernym', synset: parent.id })
    parent?.relations.push({ type: 'hyponym', synset: synset.id })
  }
  // The tagger and the encoder depend on the language, which a table need not state.
  const isEnglish =
    [...senses.values()].filter((sense) => wordnet.candidates(sense).length > 0).length >= 0.6 * senses.size
  const language = rows[0]!.language || (isEnglish ? 'en' : 'und')
  return {
    name: input.name,
    version: '',
    language,
    senses: [...senses.values()],
    synsets: [...synsets.values()],
    forms: []
  }
}

export async function readLexicon(
  file: string,
  note: (remark: string) => void,
  language?: string
): Promise<LexiconContents> {
  const isCwn = fs.statSync(file, { throwIfNoEntry: false })?.isDirectory() || /\.json(\.gz)?$/i.test(file)
  async function read(input: Input) {
    if (/\.(xml|lmf)$/i.test(input.name)) return readLmf(input, note)
    return (await hasDotObjects(input)) ? readNames(input) : readSenseTable(input)
  }
  const contents = await (isCwn ? readChineseWordnet(file) : read(fileInput(file)))
  return { ...contents, language: language ?? contents.language }
}
