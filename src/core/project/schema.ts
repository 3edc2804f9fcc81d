// The format of a project file: today's tables, the way to them from each earlier format, and the check of both.
import fs from 'node:fs'
import { fileURLToPath } from 'node:url'
import Database from 'better-sqlite3'

/** Each leads to the next format, from format 1 on. A released one never changes. */
const MIGRATIONS = [
  `CREATE TABLE drafts (
     item INTEGER NOT NULL REFERENCES items,
     annotator TEXT NOT NULL,
     note TEXT NOT NULL,
     PRIMARY KEY (item, annotator)
   ) STRICT`
]

export const FORMAT_VERSION = MIGRATIONS.length + 1

export const formatOf = (database: Database.Database) => database.pragma('user_version', { simple: true }) as number

export function createTables(database: Database.Database): Database.Database {
  database.pragma(`user_version = ${FORMAT_VERSION}`)
  return database.exec(fs.readFileSync(fileURLToPath(import.meta.resolve('#schema.sql')), 'utf8'))
}

/** Without comments and layout, which a migration and schema.sql need not share. */
function definitionsIn(database: Database.Database): Map<string, string> {
  const rows = database.prepare<[], [string, string]>('SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL')
  return new Map(
    rows
      .raw()
      .all()
      .map(([name, sql]) => [name, sql.replace(/--.*|\s+/g, '')])
  )
}

let expected: Map<string, string> | undefined

/**
 * A stranger's file could hold a trigger that alters judgements, or an endless view under a table's name. Tables, views
 * and plain indexes that a user has added beside ours do no harm.
 */
export function checkSchema(database: Database.Database): void {
  expected ??= definitionsIn(createTables(new Database(':memory:')))
  const found = definitionsIn(database)
  const active = database.prepare<[], string>(`
    SELECT name FROM sqlite_schema WHERE lower(type) = 'trigger'
    OR (lower(type) = 'index' AND (sql NOT LIKE 'CREATE INDEX %' OR sql LIKE '%(%(%' OR sql LIKE '%)%WHERE%'))`)
  const names = [...active.pluck().all(), ...(formatOf(database) === FORMAT_VERSION ? expected.keys() : [])]
  const odd = names.find((name) => !expected!.has(name) || found.get(name) !== expected!.get(name))
  if (odd !== undefined)
    throw new Error(
      `${database.name} is damaged, or was changed by another program: "${odd}" is not as Troponym made it.`
    )
}

/** All the way or not at all. */
export function migrate(database: Database.Database): void {
  database
    .transaction(() => {
      // Another process may have done it while this one waited.
      for (const source of MIGRATIONS.slice(formatOf(database) - 1)) database.exec(source)
      database.pragma(`user_version = ${FORMAT_VERSION}`)
      checkSchema(database)
    })
    .immediate()
}
