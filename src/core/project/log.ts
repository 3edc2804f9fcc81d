// Appends to the log. Nothing in it is ever changed: undo and redo append too.
import { randomUUID } from 'node:crypto'
import type { Project } from './project.ts'
import { latest, standing } from './settle.ts'
import type { Change, LogEntry, Stamp } from './types.ts'

export type Logged = LogEntry & { position: number; item: number }

interface Action {
  kind: 'edit' | 'undo' | 'redo' | 'merge' | 'unmerge'
  annotator: string
  source?: string
  reverses?: number
}

export function readLog(project: Project, where: 'position > ?' | 'item = ?' | 'action = ?', value: number): Logged[] {
  return project
    .sql<Stamp & { position: number; item: number; change: string }>(
      `SELECT position, item, id, supersedes, annotator, time, change FROM log WHERE ${where} ORDER BY position`
    )
    .all(value)
    .map(({ change, ...stamp }) => ({ ...(JSON.parse(change) as Change), ...stamp }))
}

function append(
  project: Project,
  { kind, annotator, source, reverses }: Action,
  entries: (LogEntry & { item: number })[]
): void {
  const { lastInsertRowid: action } = project
    .sql('INSERT INTO actions (kind, annotator, time, source, reverses) VALUES (?, ?, ?, ?, ?)')
    .run(kind, annotator, new Date().toISOString(), source, reverses)
  const insert = project.sql(
    'INSERT INTO log (id, supersedes, action, item, annotator, time, change) VALUES (?, ?, ?, ?, ?, ?, ?)'
  )
  for (const { id, supersedes, item, annotator: author, time, ...change } of entries) {
    insert.run(id, supersedes, action, item, author, time, JSON.stringify(change))
  }
}

const stamp = (annotator: string, supersedes: string | null): Stamp => ({
  id: randomUUID(),
  supersedes,
  annotator,
  time: new Date().toISOString()
})

/** A judgement takes the place of its annotator's last. A target or a field takes the place of anyone's. */
function isRival(entry: LogEntry, change: Change, annotator: string): boolean {
  if (entry.kind === 'field' && change.kind === 'field') return entry.name === change.name
  return entry.kind === change.kind && (entry.kind !== 'judgement' || entry.annotator === annotator)
}

/** One action, however many items it changes. */
export function record(project: Project, annotator: string, changes: Map<number, Change>): void {
  if (!annotator.trim()) throw new Error('The annotator needs a name.')
  if (changes.size === 0) return
  project.write(() => {
    const entries = [...changes].map(([item, change]) => {
      const log = readLog(project, 'item = ?', item)
      const previous = latest(
        standing(log).filter((entry) => isRival(entry, change, annotator)),
        log
      )
      return { item, ...stamp(annotator, previous?.id ?? null), ...change }
    })
    append(project, { kind: 'edit', annotator }, entries)
  })
}

function reverse(project: Project, action: number, kind: Action['kind'], annotator: string): number[] {
  const entries = readLog(project, 'action = ?', action)
  const undos = entries.map(({ item, id }) => ({ item, ...stamp(annotator, id), kind: 'undo' as const }))
  append(project, { kind, annotator, reverses: action }, undos)
  return [...new Set(entries.map(({ item }) => item))]
}

const NOT_REVERSED = 'NOT EXISTS (SELECT 1 FROM actions later WHERE later.reverses = actions.id)'

const NEXT = {
  undo: `kind IN ('edit', 'redo')`,
  // A new edit ends what could be redone.
  redo: `kind = 'undo' AND id > (SELECT max(id) FROM actions edits WHERE kind = 'edit' AND edits.annotator = actions.annotator)`
}

/** Takes back the annotator's last action, or anyone's, or brings it back. Gives the items that it had changed. */
export function step(project: Project, direction: 'undo' | 'redo', annotator?: string): number[] {
  return project.write(() => {
    const action = project
      .sql<{ id: number; annotator: string }>(
        `SELECT id, annotator FROM actions
         WHERE ${NEXT[direction]} AND annotator = coalesce(?, annotator) AND ${NOT_REVERSED} ORDER BY id DESC LIMIT 1`
      )
      .get(annotator)
    if (!action) throw new Error(`There is nothing to ${direction}.`)
    return reverse(project, action.id, direction, action.annotator)
  })
}

export interface Batch {
  id: number
  annotator: string
  source: string
  time: string
  entries: number
  isTakenBack: boolean
}

/** Adds entries that were made elsewhere, as a batch per annotator. Those already here are passed over. */
export function mergeEntries(project: Project, source: string, entries: (LogEntry & { item: number })[]): number {
  return project.write(() => {
    const distinct = new Map(entries.map((entry) => [entry.id, entry]))
    const fresh = [...distinct.values()].filter(({ id }) => !project.sql('SELECT 1 FROM log WHERE id = ?').get(id))
    for (const [annotator, own] of Map.groupBy(fresh, (entry) => entry.annotator))
      append(project, { kind: 'merge', annotator, source }, own)
    return fresh.length
  })
}

/** The batch's action, then each action that reversed the one before. */
function chainOf(project: Project, batch: number): number[] {
  const chain = [batch]
  for (const action of chain)
    chain.push(...project.sql<number>('SELECT id FROM actions WHERE reverses = ?').pluck().all(action))
  return chain
}

export function batches(project: Project): Batch[] {
  return project
    .sql<Omit<Batch, 'isTakenBack'>>(
      `SELECT id, annotator, source, time, (SELECT count(*) FROM log WHERE action = actions.id) AS entries
       FROM actions WHERE kind = 'merge' ORDER BY id`
    )
    .all()
    .map((batch) => ({ ...batch, isTakenBack: chainOf(project, batch.id).length % 2 === 0 }))
}

/** Takes a merged batch back, or restores one that was. */
export function toggleBatch(project: Project, batch: number, annotator: string): number[] {
  return project.write(() => {
    if (!batches(project).some(({ id }) => id === batch)) throw new Error(`There is no batch ${batch}.`)
    return reverse(project, chainOf(project, batch).at(-1)!, 'unmerge', annotator)
  })
}
