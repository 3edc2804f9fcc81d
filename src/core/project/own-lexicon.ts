// Writes the lexicon that lives in the project file: the user's own, or the senses that they added to WordNet.
import { randomUUID } from 'node:crypto'
import type Database from 'better-sqlite3'
import { type Entry, type Lexicon, normalLemma, type Sense, type Synset } from '../lexicon/lexicon.ts'
import type { Project } from './project.ts'

export interface LexiconContents extends Pick<Lexicon, 'name' | 'version' | 'language'> {
  synsets: Synset[]
  senses: Sense[]
  /** Inflected and variant forms. */
  forms: (Entry & { form: string })[]
}

export interface AddedSense extends Entry {
  id: string
  definition: string
  examples: string[]
  hypernym: string | null
}

function insert(
  database: Database.Database,
  { synsets, senses }: Pick<LexiconContents, 'synsets' | 'senses'>,
  isAdded: boolean
) {
  const [synset, sense, relation] = [
    'INSERT INTO synsets VALUES (?, ?, ?, ?, ?, ?)',
    'INSERT INTO senses VALUES (?, ?, ?, ?, ?, ?, ?)',
    'INSERT INTO relations VALUES (?, ?, ?, ?)'
  ].map((source) => database.prepare(source))
  for (const { id, pos, lemmas, definition, examples, file, relations } of synsets) {
    synset!.run(id, pos, JSON.stringify(lemmas), definition, JSON.stringify(examples), file)
    for (const link of relations)
      relation!.run(id, link.type, link.synset, link.lemmas ? JSON.stringify(link.lemmas) : null)
  }
  for (const one of senses)
    sense!.run(one.id, one.lemma, one.pos, one.number, one.synset, JSON.stringify(one.frames), Number(isAdded))
}

export function storeLexicon(database: Database.Database, contents: LexiconContents): void {
  const { name, version, language } = contents
  database.prepare("INSERT INTO settings VALUES ('lexicon', ?)").run(JSON.stringify({ name, version, language }))
  insert(database, contents, false)
  const form = database.prepare('INSERT OR IGNORE INTO forms VALUES (:form, :pos, :lemma)')
  for (const one of contents.forms) form.run(one)
}

/** Gives the sense's id. One that comes with an id is a colleague's, and is added only once. */
export function addSense(project: Project, added: Omit<AddedSense, 'id'> & { id?: string }): string {
  const { pos, definition, examples, hypernym } = added
  const lemma = normalLemma(added.lemma)
  const id = added.id ?? `${lemma}+${randomUUID().slice(0, 8)}`
  const { lexicon } = project
  if (lexicon.sense(id)) return id
  if (!lemma || !definition.trim()) throw new Error('A new sense needs a lemma and a gloss.')
  const parent = hypernym ? lexicon.synset(hypernym) : undefined
  if (hypernym && parent?.pos !== pos) throw new Error(`The hypernym ${hypernym} is not among the lexicon's ${pos}s.`)
  project.revise(() => {
    const relations = parent ? [{ type: 'hypernym', synset: parent.id }] : []
    const synset = {
      id,
      pos,
      lemmas: [lemma],
      definition: definition.trim(),
      examples,
      file: parent?.file ?? null,
      relations
    }
    const number = lexicon.candidates({ lemma, pos }).length + 1
    insert(project.database, { synsets: [synset], senses: [{ id, lemma, pos, number, synset: id, frames: [] }] }, true)
    if (parent) project.sql("INSERT INTO relations VALUES (?, 'hyponym', ?, NULL)").run(parent.id, id)
  })
  return id
}

/** Adds the names that have no sense as a noun yet, and tells how many those were. */
export function addNames(project: Project, names: LexiconContents): { added: number; known: number } {
  const { lexicon } = project
  const senses = names.senses.filter((sense) => lexicon.candidates(sense).length === 0)
  const synsets = names.synsets.filter(({ id }) => !lexicon.synset(id) && senses.some(({ synset }) => synset === id))
  project.revise(() => insert(project.database, { synsets, senses }, false))
  const count = (some: Sense[]) => new Set(some.map(({ lemma }) => lemma)).size
  return { added: count(senses), known: count(names.senses) - count(senses) }
}

/** Into a new project. */
export function copyLexicon(from: Project, to: Project): void {
  to.revise(() => {
    to.set('lexicon', from.setting('lexicon'))
    for (const table of ['synsets', 'senses', 'relations', 'forms']) {
      for (const row of from.sql<unknown[]>(`SELECT * FROM ${table}`).raw().iterate())
        to.sql(`INSERT INTO ${table} VALUES (${row.map(() => '?')})`).run(row)
    }
  })
}

export function addedSenses(project: Project): AddedSense[] {
  const { lexicon } = project
  const rows = project
    .sql<Entry & { id: string }>('SELECT id, lemma, pos FROM senses WHERE is_added ORDER BY rowid')
    .all()
  return rows.map((sense) => {
    const { definition, examples, relations } = lexicon.synset(sense.id)!
    return {
      ...sense,
      definition,
      examples,
      hypernym: relations.find(({ type }) => type === 'hypernym')?.synset ?? null
    }
  })
}
