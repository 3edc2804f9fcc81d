// Writes checked sentences and items into the project. The caller holds the transaction.
import { hash } from 'node:crypto'
import { cached } from '../collections.ts'
import { sentenceKey } from '../fingerprint.ts'
import { entryKey } from '../lexicon/lexicon.ts'
import type { Document } from './items.ts'
import { mergeEntries, readLog } from './log.ts'
import type { Project } from './project.ts'
import { ofKind, sameSenses } from './settle.ts'
import type { LogEntry, Split, Target } from './types.ts'

export interface NewItem extends Target {
  id: string
  place: string
  gold: string[]
  /** As JSON. */
  meta: string
  log: readonly LogEntry[]
}

export interface NewSentence {
  text: string
  document: string
  dataset: string
  /** If undefined, that of its document where the project has it, else train. */
  split: Split | undefined
  isWhole: boolean
  items: NewItem[]
}

export interface Added {
  items: NewItem[]
  /** Items that were there already. */
  known: number
  /** New sentences with items whose words also stand elsewhere in the project. */
  duplicates: number
  entries: number
}

export const digest = (...parts: unknown[]) => hash('sha256', JSON.stringify(parts)).slice(0, 14)

export const contentId = (document: string | undefined, text: string, { spans, lemma, pos }: Target): string =>
  `i-${digest(document, text, spans, lemma, pos)}`

const sameTarget = (a: Target, b: Target) => entryKey(a) === entryKey(b) && `${a.spans}` === `${b.spans}`

/** The row of an item that the project has already. Another item under that id is refused. */
function knownRow(project: Project, item: NewItem, text: string): number | undefined {
  const known = project
    .sql<Pick<NewItem, 'lemma' | 'pos' | 'place'> & { row: number; text: string; spans: string; gold: string }>(
      'SELECT row, text, spans, lemma, pos, gold, place FROM items JOIN sentences ON sentences.id = sentence WHERE items.id = ?'
    )
    .get(item.id)
  if (!known) return undefined
  const targets = [
    { ...known, spans: JSON.parse(known.spans) },
    ...ofKind(readLog(project, 'item = ?', known.row), 'target')
  ]
  const isSame = known.text === text && targets.some((target) => sameTarget(target, item))
  if (isSame && (item.gold.length === 0 || sameSenses(item.gold, JSON.parse(known.gold)))) return known.row
  throw new Error(
    `${item.place}: the id ${item.id} is taken by an item with other ${isSame ? 'gold' : 'content'} (${known.place}). To keep both, import with --prefix.`
  )
}

function documentFor(project: Project, { document: name, dataset, split, items }: NewSentence, isNew: boolean): number {
  const known = project.sql<Document>('SELECT * FROM documents WHERE name = ?').get(name)
  if (known && isNew && split && known.split !== split) {
    throw new Error(
      `${items[0]!.place}: this item is ${split}, but its document ${name} is ${known.split}. Splits are by document. If it is another document of that name, import with --prefix.`
    )
  }
  const insert = project.sql('INSERT INTO documents (name, dataset, split) VALUES (?, ?, ?)')
  return known?.id ?? Number(insert.run(name, dataset, split ?? 'train').lastInsertRowid)
}

export function insertItem(
  project: Project,
  sentence: number,
  { id, spans, lemma, pos, gold, meta, place }: NewItem
): number {
  const insert = project.sql(
    'INSERT INTO items (id, sentence, spans, lemma, pos, gold, meta, place) VALUES (?, ?, ?, ?, ?, ?, ?, ?)'
  )
  return Number(
    insert.run(id, sentence, JSON.stringify(spans), lemma, pos, JSON.stringify(gold), meta, place).lastInsertRowid
  )
}

export function addItems(project: Project, source: string, sentences: NewSentence[]): Added {
  const added: Added = { items: [], known: 0, duplicates: 0, entries: 0 }
  const keys = new Set(project.sql<number>('SELECT key FROM sentences').pluck().all())
  const entries: (LogEntry & { item: number })[] = []
  // Per document and key: the sentences that it has, and how many of them this import has met as whole sentences.
  const stored = new Map<string, { ids: [id: number, text: string][]; met: number }>()
  const opened = new Set<number>()
  const twinsOf = (document: number, key: number) => cached(stored, `${document} ${key}`, () => ({ ids: [], met: 0 }))

  function sentenceFor(sentence: NewSentence, isNew: boolean): number {
    const [document, key, { text }] = [documentFor(project, sentence, isNew), sentenceKey(sentence.text), sentence]
    if (!opened.has(document)) {
      const rows = project
        .sql<[number, string, number]>('SELECT id, text, key FROM sentences WHERE document = ? ORDER BY id')
        .raw()
        .all(document)
      for (const [id, own, ownKey] of rows) twinsOf(document, ownKey).ids.push([id, own])
      opened.add(document)
    }
    const twins = twinsOf(document, key)
    const found = sentence.isWhole ? twins.ids[twins.met++] : twins.ids.find(([, own]) => own === text)
    if (found?.[1] === text) return found[0]
    if (isNew && keys.has(key)) added.duplicates++
    keys.add(key)
    const id = Number(
      project.sql('INSERT INTO sentences (document, text, key) VALUES (?, ?, ?)').run(document, text, key)
        .lastInsertRowid
    )
    twins.ids.push([id, text])
    return id
  }

  for (const sentence of sentences) {
    let id: number | undefined
    for (const item of sentence.items) {
      let row = knownRow(project, item, sentence.text)
      if (row === undefined) {
        row = insertItem(project, (id ??= sentenceFor(sentence, true)), item)
        added.items.push(item)
      } else added.known++
      for (const entry of item.log) entries.push({ ...entry, item: row })
    }
    // A sentence with nothing new is still its neighbours' context.
    if (id === undefined && sentence.isWhole) sentenceFor(sentence, false)
  }
  added.entries = mergeEntries(project, source, entries)
  return added
}
