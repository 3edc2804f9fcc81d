// Creates and opens the SQLite file.
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import Database from 'better-sqlite3'

export const FORMAT_VERSION = 1
/** "Trop" */
const APPLICATION_ID = 0x54726f70

export class NewerFormat extends Error {}

/** SQLite's failures in the user's terms. A failed write is rolled back, so none of them loses saved work. */
export function explained(error: unknown): Error {
  const code = String((error as { code?: string }).code)
  const causes: [RegExp, string][] = [
    [/^(SQLITE_FULL|ENOSPC)/, 'The disk is full. Free some space and try again; what was saved before is safe.'],
    [/^SQLITE_IOERR/, 'The disk could not be read or written. Check that it is connected and not full.'],
    [/^SQLITE_(READONLY|CANTOPEN)/, 'The project or its folder cannot be written to. Copy it to a folder of your own.'],
    [/^SQLITE_CORRUPT/, 'The project file is damaged. Restore a copy of it.'],
    [/^SQLITE_BUSY/, 'Another program is writing to the project. Try again when it has finished.']
  ]
  const message = causes.find(([pattern]) => pattern.test(code))?.[1]
  return message ? new Error(message, { cause: error }) : (error as Error)
}

function configure(database: Database.Database): Database.Database {
  // With FULL, a commit is on the disk before it returns. A colleague's file must not run functions through its schema.
  database.exec(`
    PRAGMA trusted_schema = OFF;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON;
    PRAGMA cache_size = -65536`)
  return database
}

/** The file appears whole or not at all. */
export function createFile(file: string, fill: (database: Database.Database) => void): void {
  if (fs.existsSync(file)) throw new Error(`${file} exists already.`)
  fs.mkdirSync(path.dirname(path.resolve(file)), { recursive: true })
  const partial = `${file}.${process.pid}.part`
  const database = new Database(partial)
  try {
    database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION}`)
    database.transaction(() => {
      database.exec(fs.readFileSync(fileURLToPath(import.meta.resolve('#schema.sql')), 'utf8'))
      fill(database)
    })()
    database.close()
    // A journal left by an earlier file of this name would be replayed into the new one.
    for (const suffix of ['-wal', '-shm']) fs.rmSync(file + suffix, { force: true })
    fs.renameSync(partial, file)
  } finally {
    database.close()
    fs.rmSync(partial, { force: true })
  }
}

export function openFile(file: string): Database.Database {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no project ${file}.`)
  const database = new Database(file, { fileMustExist: true, timeout: 120_000 })
  const foreign = new Error(`${file} is not a Troponym project.`)
  try {
    if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw foreign
    const version = database.pragma('user_version', { simple: true }) as number
    if (version > FORMAT_VERSION) {
      throw new NewerFormat(
        `${file} was made by a newer Troponym (format ${version}; this one reads ${FORMAT_VERSION}). Update Troponym to open it.`
      )
    }
    return configure(database)
  } catch (error) {
    database.close()
    throw error instanceof Database.SqliteError && error.code === 'SQLITE_NOTADB' ? foreign : error
  }
}
