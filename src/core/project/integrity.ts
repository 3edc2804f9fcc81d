import type Database from 'better-sqlite3'
import { DAMAGED } from '../errors.ts'

/** SQLite does not look inside a value. */
const BROKEN_JSON = `
  SELECT 1 FROM log WHERE NOT json_valid(change)
  UNION ALL SELECT 1 FROM items WHERE NOT (json_valid(spans) AND json_valid(gold) AND json_valid(meta))
  UNION ALL SELECT 1 FROM synsets WHERE NOT (json_valid(lemmas) AND json_valid(examples))
  UNION ALL SELECT 1 FROM senses WHERE NOT json_valid(frames)
  UNION ALL SELECT 1 FROM settings WHERE NOT json_valid(value)
  UNION ALL SELECT 1 FROM audits WHERE NOT json_valid(items)
  UNION ALL SELECT 1 FROM rounds WHERE NOT json_valid(details)`

/** It reads the whole file. A thorough check also holds the indexes and references to their tables, and takes several times as long. */
export function checkIntegrity(database: Database.Database, { isThorough = false } = {}): void {
  const isSound =
    database.pragma(isThorough ? 'integrity_check(1)' : 'quick_check(1)', { simple: true }) === 'ok' &&
    !database.prepare(BROKEN_JSON).get() &&
    !(isThorough && database.prepare('PRAGMA foreign_key_check').get())
  if (!isSound) throw new Error(DAMAGED)
}
