// A task file is a small project for one colleague. It has sentences, guidelines and senses, and no gold or predictions.
import fs from 'node:fs'
import path from 'node:path'
import { at } from '../formats/format.ts'
import { requireSense } from '../lexicon/sense-labels.ts'
import { seeded, shuffled } from '../random.ts'
import { checkedSpans } from '../text.ts'
import { addItems, insertItem, type NewSentence } from './add-items.ts'
import type { Item } from './items.ts'
import { mergeEntries, readLog } from './log.ts'
import { addedSenses, addSense, copyLexicon } from './own-lexicon.ts'
import { Project } from './project.ts'
import { senseNotes, setSenseNote } from './sense-notes.ts'
import { findRow, textOf } from './texts.ts'
import { LogEntry } from './types.ts'

export interface Assignment {
  annotators: string[]
  /** Items per annotator. By default all are shared out. */
  size?: number
  /** How many of them every annotator gets, or what share if it is below 1. */
  overlap: number
  seed: number
}

/** The items' sentences with their neighbours, in the order of the corpus. */
function sentencesFor(project: Project, items: Item[]): NewSentence[] {
  return [
    ...Map.groupBy(
      items.toSorted((a, b) => a.row - b.row),
      ({ document }) => document
    )
  ].flatMap(([document, own]) => {
    const bySentence = Map.groupBy(own, ({ sentence }) => sentence)
    const all = project
      .sql<{ id: number; text: string }>('SELECT id, text FROM sentences WHERE document = ? ORDER BY id')
      .all(document.id)
    return all
      .filter((_, index) => all.slice(Math.max(0, index - 1), index + 2).some(({ id }) => bySentence.has(id)))
      .map(({ id, text }) => ({
        text,
        document: document.name,
        dataset: document.dataset,
        split: 'train' as const,
        isWhole: true,
        items: (bySentence.get(id) ?? []).map((item) => ({ ...textOf(project, item), gold: [], meta: '{}', log: [] }))
      }))
  })
}

/** `out` is the task file, or a folder for several. Calls with one seed and filter share their overlap. */
export function assign(
  project: Project,
  among: readonly Item[],
  { annotators, size, overlap, seed }: Assignment,
  out: string
) {
  const order = shuffled(
    among.filter((item) => project.lexicon.candidates(item).length > 0).toSorted((a, b) => a.row - b.row),
    seeded('assign', seed)
  )
  const shared = order.slice(
    0,
    Math.min(size ?? Infinity, overlap < 1 ? Math.round(overlap * (size ?? order.length)) : overlap)
  )
  const earlier = Object.entries(project.setting('assigned')).filter(([name]) => !annotators.includes(name))
  const taken = new Set(earlier.flatMap(([, rows]) => rows))
  const free = order.slice(shared.length).filter(({ row }) => !taken.has(row))
  const each = Math.min(
    size === undefined ? Infinity : size - shared.length,
    Math.ceil(free.length / annotators.length)
  )
  const isFile = annotators.length === 1 && !fs.statSync(out, { throwIfNoEntry: false })?.isDirectory()
  const tasks = annotators.map((annotator, index) => {
    const items = [...shared, ...free.slice(index * each, (index + 1) * each)]
    const file = isFile
      ? out
      : path.join(out, `${project.name}-${annotator.replace(/[^\p{L}\p{N}_-]+/gu, '_')}.troponym`)
    if (items.length === 0)
      throw new Error(`No items are left to give to ${annotator}. Widen the filter, or ask for an overlap.`)
    if (fs.existsSync(file)) throw new Error(`${file} exists already.`)
    return { annotator, file, items }
  })
  for (const { annotator, file, items } of tasks) {
    using task = Project.create(file)
    task.write(() => {
      copyLexicon(project, task)
      for (const [sense, note] of senseNotes(project)) setSenseNote(task, sense, note)
      addItems(task, project.name, sentencesFor(project, items))
      task.set('task', { annotator, from: project.name })
    })
    project.set('assigned', { ...project.setting('assigned'), [annotator]: items.map(({ row }) => row) })
  }
  return tasks.map(({ annotator, file, items }) => ({ annotator, file, items: items.length }))
}

/** The row here of a task's item. A target that the colleague added to one of our sentences is added here too. */
function rowFor(project: Project, task: Project, item: Item): number {
  const { id, text, place } = textOf(task, item)
  const row = findRow(project, id)
  if (
    row !== undefined &&
    project
      .sql('SELECT 1 FROM items JOIN sentences ON sentences.id = sentence WHERE row = ? AND text = ?')
      .get(row, text)
  )
    return row
  const sentence = project
    .sql<number>(
      'SELECT sentences.id FROM sentences JOIN documents ON documents.id = document WHERE name = ? AND text = ?'
    )
    .pluck()
    .get(item.document.name, text)
  if (row !== undefined || sentence === undefined) throw new Error(`its item ${id} is not from this project.`)
  const { lemma, pos } = item.imported
  const spans = checkedSpans(text, textOf(task, { ...item, spans: undefined }).spans)
  return insertItem(project, sentence, { id, place, lemma, pos, spans, gold: [], meta: '{}', log: [] })
}

/** Takes in a task file's log, or another copy's. Order and repetition change nothing. Gives how many entries were new. */
export function merge(project: Project, file: string): number {
  // Copying its own file would close it, and POSIX then takes this process's locks on it away.
  if (fs.existsSync(file) && fs.realpathSync(file) === fs.realpathSync(project.file)) return 0
  using task = Project.copyOf(file)
  if (!readLog(task, 'position > ?', 0).every((entry) => LogEntry.safeParse(entry).success))
    throw new Error(`${path.basename(file)}: its log is damaged.`)
  const theirs = task.items()
  return at(path.basename(file), () =>
    project.write(() => {
      for (const sense of addedSenses(task)) addSense(project, sense)
      const entries = theirs.all
        .filter(({ log }) => log.length > 0)
        .flatMap((item) => {
          const [row, { text }] = [rowFor(project, task, item), textOf(task, item)]
          return readLog(task, 'item = ?', item.row).map((written) => {
            const entry = LogEntry.parse(written)
            if (entry.kind === 'target') checkedSpans(text, entry.spans)
            if (entry.kind === 'judgement')
              for (const id of entry.senses) requireSense(project.lexicon, theirs.lexicon.sense(id) ?? item, id)
            return { ...entry, item: row }
          })
        })
      return mergeEntries(project, path.basename(file), entries)
    })
  )
}

/** All the files or none. */
export const mergeAll = (project: Project, files: string[]): number =>
  project.write(() => files.reduce((sum, file) => sum + merge(project, file), 0))
