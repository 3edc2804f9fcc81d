// Copies of a project in the folder beside it. All that is known of one stands in its name, so a damaged project has them too.
import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import type Database from 'better-sqlite3'
import { leftovers, PartialFile } from '../files.ts'
import { checkIntegrity } from './integrity.ts'
import { FORMAT_VERSION, formatOf } from './schema.ts'

/** Work goes into a backup once this much time has passed since the last one, or since the first change. */
const MINUTES_APART = 30
/** So many of the newest stay, and the last of each of so many days and months. The number is the length of the time's prefix. */
const KEPT = [
  { count: 3, prefix: 24 },
  { count: 4, prefix: 10 },
  { count: 3, prefix: 7 }
]

export interface Backup {
  name: string
  time: string
  /** The entries in its log. */
  changes: number
  /** Equal if two hold the same work. */
  mark: string
  /** Set if it was made before a migration from that format. It is never rotated out. */
  format: number | null
  bytes: number
}

const NAME = /^(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z)_(\d+)_([0-9a-f]+)(?:_format-(\d+))?\.backup$/

export const backupFolder = (file: string): string => `${file}-backups`

/** The newest first. */
export function backupsOf(file: string): Backup[] {
  const folder = backupFolder(file)
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .toSorted()
    .toReversed()
    .flatMap((name) => {
      const [, time, changes, mark, format] = NAME.exec(name) ?? []
      const stats = time && fs.statSync(path.join(folder, name), { throwIfNoEntry: false })
      if (!stats) return []
      return {
        name,
        time: time.replace(/T(..)-(..)-/, 'T$1:$2:'),
        changes: Number(changes),
        mark: mark!,
        format: format ? Number(format) : null,
        bytes: stats.size
      }
    })
}

/** What people put in, as against rounds, which can be made again. A table that is missing counts as empty. */
const WORK = {
  log: 'SELECT max(position) FROM log',
  items: 'SELECT max(row) FROM items',
  senses: 'SELECT id FROM senses WHERE is_added',
  sense_notes: 'SELECT * FROM sense_notes',
  sense_groups: 'SELECT * FROM sense_groups',
  snapshots: 'SELECT name FROM snapshots',
  drafts: 'SELECT * FROM drafts'
}

function workIn(database: Database.Database): Pick<Backup, 'changes' | 'mark'> {
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all()
  const rows = Object.entries(WORK).map(([table, source]) =>
    tables.includes(table) ? database.prepare<[], unknown[]>(source).raw().all() : []
  )
  return { changes: Number(rows[0]![0]?.[0] ?? 0), mark: hash('sha256', JSON.stringify(rows)).slice(0, 8) }
}

function rotate(file: string): void {
  const routine = backupsOf(file).filter(({ format }) => format === null)
  const kept = KEPT.flatMap(({ count, prefix }) =>
    [...Map.groupBy(routine, ({ time }) => time.slice(0, prefix)).values()].slice(0, count).map(([newest]) => newest)
  )
  const names = [
    ...routine.filter((one) => !kept.includes(one)).map(({ name }) => name),
    ...leftovers(backupFolder(file))
  ]
  for (const name of names) fs.rmSync(path.join(backupFolder(file), name), { force: true })
}

/** Others may go on writing meanwhile. A damaged project is refused, so that it never pushes a sound backup out. */
export function backUp(database: Database.Database): void {
  checkIntegrity(database)
  const [{ changes, mark }, format] = [workIn(database), formatOf(database)]
  // A migration that is tried again needs no second one.
  if (backupsOf(database.name).some((known) => known.format === format && known.mark === mark)) return
  const time = new Date().toISOString().replaceAll(':', '-')
  const name = `${time}_${changes}_${mark}${format < FORMAT_VERSION ? `_format-${format}` : ''}.backup`
  using partial = new PartialFile(path.resolve(backupFolder(database.name), name))
  database.prepare('VACUUM INTO ?').run(partial.path)
  partial.finish()
  rotate(database.name)
}

/** A project in which nobody has judged can be made again from its sources, and gets none. */
export function backUpIfDue(database: Database.Database, minutes = MINUTES_APART): void {
  const [newest] = backupsOf(database.name)
  const first = database.prepare<[], string>('SELECT time FROM actions ORDER BY id LIMIT 1').pluck().get()
  if (!first || newest?.mark === workIn(database).mark) return
  // The distance counts both ways, so that a clock that was wrong once does not stop the backups.
  if (Math.abs(Date.now() - Date.parse(newest?.time ?? first)) >= minutes * 60_000) backUp(database)
}
