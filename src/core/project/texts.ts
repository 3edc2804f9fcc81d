// What is too large to keep in memory for every item.
import type { Use } from '../systems/system.ts'
import type { Span } from '../text.ts'
import type { Item } from './items.ts'
import type { Project } from './project.ts'

export interface ItemText extends Use {
  id: string
  place: string
}

export function textOf(project: Project, item: Item): ItemText {
  const [id, text, spans, place] = project
    .sql<[string, string, string, string]>(
      'SELECT items.id, text, spans, place FROM items JOIN sentences ON sentences.id = sentence WHERE row = ?'
    )
    .raw()
    .get(item.row)!
  return { id, text, spans: item.spans ?? (JSON.parse(spans) as Span[]), lemma: item.lemma, pos: item.pos, place }
}

/** Without the ids, since a system must know nothing of an item but its words. Items of one sentence share its string. */
export function usesOf(project: Project, items: readonly Item[]): Use[] {
  const texts = new Map<number, string>()
  return items.map((item) => {
    const { text, spans, lemma, pos } = textOf(project, item)
    if (!texts.has(item.sentence)) texts.set(item.sentence, text)
    return { text: texts.get(item.sentence)!, spans, lemma, pos, document: item.document.id }
  })
}

export function neighboursOf(project: Project, { document, sentence }: Item): { before: string; after: string } {
  const one = (source: string) => project.sql<string>(source).pluck().get(document.id, sentence) ?? ''
  return {
    before: one('SELECT text FROM sentences WHERE document = ? AND id < ? ORDER BY id DESC LIMIT 1'),
    after: one('SELECT text FROM sentences WHERE document = ? AND id > ? ORDER BY id LIMIT 1')
  }
}

export function findRow(project: Project, id: string): number | undefined {
  return project.sql<number>('SELECT row FROM items WHERE id = ?').pluck().get(id)
}

export function rowOf(project: Project, id: string): number {
  const row = findRow(project, id)
  if (row === undefined) throw new Error(`The project has no item ${id}.`)
  return row
}

/** The sentences that hold the words, in any letter case. */
export function sentencesWith(project: Project, words: string): Set<number> {
  const wanted = words.toLowerCase()
  const found = new Set<number>()
  for (const [id, text] of project.sql<[number, string]>('SELECT id, text FROM sentences').raw().iterate()) {
    if (text.toLowerCase().includes(wanted)) found.add(id)
  }
  return found
}
