// Creates and opens the SQLite file.
import fs from 'node:fs'
import Database from 'better-sqlite3'
import { PartialFile } from '../files.ts'
import { backUp } from './backups.ts'
import { checkSchema, createTables, FORMAT_VERSION, formatOf, migrate } from './schema.ts'

/** "Trop" */
const APPLICATION_ID = 0x54726f70

export class NewerFormat extends Error {}

/** A project's name that no file has yet. */
export function freeName(stem: string): string {
  const numbered = (number: number) => `${stem}${number > 1 ? `-${number}` : ''}.troponym`
  let number = 1
  while (fs.existsSync(numbered(number))) number++
  return numbered(number)
}

/** The file appears whole or not at all. `fill` writes it under the name that it is given. */
export function placeFile(file: string, fill: (partial: string) => void): void {
  if (fs.existsSync(file)) throw new Error(`${file} exists already.`)
  using partial = new PartialFile(file)
  fill(partial.path)
  // A journal left by an earlier file of this name would be replayed into the new one.
  for (const suffix of ['-wal', '-shm']) fs.rmSync(file + suffix, { force: true })
  partial.finish()
}

export function createFile(file: string, fill: (database: Database.Database) => void): void {
  placeFile(file, (partial) => {
    const database = new Database(partial)
    try {
      database.pragma(`application_id = ${APPLICATION_ID}`)
      database.transaction(() => fill(createTables(database)))()
    } finally {
      database.close()
    }
  })
}

/** A file of an earlier format is backed up, and then migrated. */
export function openFile(file: string): Database.Database {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no project ${file}.`)
  const database = new Database(file, { fileMustExist: true, timeout: 120_000 })
  const foreign = new Error(`${file} is not a Troponym project, or its start is damaged.`)
  try {
    // A colleague's file must not run functions through its schema, nor have a cell that overruns its page.
    database.exec('PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON')
    const format = formatOf(database)
    if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID || format < 1) throw foreign
    if (format > FORMAT_VERSION) {
      throw new NewerFormat(
        `${file} was made by a newer Troponym (format ${format}; this one reads ${FORMAT_VERSION}). Update Troponym to open it.`
      )
    }
    checkSchema(database)
    // With FULL, a commit is on the disk before it returns.
    database.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA fullfsync = ON;
      PRAGMA foreign_keys = ON;
      PRAGMA cache_size = -65536`)
    if (format < FORMAT_VERSION) {
      backUp(database)
      migrate(database)
    }
    return database
  } catch (error) {
    database.close()
    throw error instanceof Database.SqliteError && error.code === 'SQLITE_NOTADB' ? foreign : error
  }
}
