import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type Database from 'better-sqlite3'
import type { Lexicon } from '../lexicon/lexicon.ts'
import { DAMAGED, explained } from '../errors.ts'
import type { Findings } from '../findings.ts'
import { createFile, openFile } from './file.ts'
import { checkIntegrity } from './integrity.ts'
import { Items } from './items.ts'
import { type LexiconContents, storeLexicon } from './own-lexicon.ts'
import { projectLexicon } from './project-lexicon.ts'
import type { Rule } from './types.ts'

export interface Settings {
  rule: Rule
  activeRound: number | null
  /** Null for WordNet 3.0. */
  lexicon: Pick<Lexicon, 'name' | 'version' | 'language'> | null
  /** Counts the changes that are not additions to the items or the log, so that another process knows to read afresh. */
  revision: number
  /** The user's own categories, in the order of their making. */
  fields: string[]
  /** Per annotator and queue, the item that was last shown and the few after it. */
  places: Record<string, number[]>
  /** Set in a colleague's task file, where every judgement is blind. */
  task: { annotator: string; from: string } | null
  /** Per colleague, the rows that they were given. */
  assigned: Record<string, number[]>
  /** By experiment, from its last run. */
  findings: Record<string, Findings & { time: string }>
}

const DEFAULTS: Settings = {
  rule: 'one',
  activeRound: null,
  lexicon: null,
  revision: 0,
  fields: [],
  places: {},
  task: null,
  assigned: {},
  findings: {}
}

/** An open project file. Other processes may be changing it. */
export class Project {
  readonly file: string
  readonly database: Database.Database
  readonly #statements = new Map<string, Database.Statement>()
  #read?: { revision: number; lexicon: Lexicon; items?: Items }

  readonly #inode: bigint
  /** The folder of a throwaway copy. */
  #scratch?: string

  constructor(file: string) {
    this.database = openFile(file)
    this.file = path.resolve(file)
    this.#inode = fs.statSync(file, { bigint: true }).ino
  }

  /** For reading someone else's file, which may be read-only, damaged or of an earlier format, and must stay as it is. */
  static copyOf(file: string): Project {
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no project ${file}.`)
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'troponym-'))
    const [real, copy] = [fs.realpathSync(file), path.join(scratch, path.basename(file))]
    let project: Project | undefined
    try {
      for (const suffix of ['', '-wal'].filter((ending) => fs.existsSync(real + ending))) {
        fs.copyFileSync(real + suffix, copy + suffix)
        fs.chmodSync(copy + suffix, 0o600)
      }
      project = new Project(copy)
      checkIntegrity(project.database, { isThorough: true })
      project.#scratch = scratch
      return project
    } catch (cause) {
      project?.close()
      fs.rmSync(scratch, { recursive: true })
      const { message } = explained(cause)
      throw new Error(message === DAMAGED ? `${file} is damaged.` : message.replace(copy, () => file), { cause })
    }
  }

  static create(file: string, lexicon?: LexiconContents): Project {
    createFile(file, (database) => lexicon && storeLexicon(database, lexicon))
    return new Project(file)
  }

  get name(): string {
    return path.basename(this.file, '.troponym')
  }

  get lexicon(): Lexicon {
    return this.#current().lexicon
  }

  /** Every item with its tag, brought up to date. The first call reads them all, and later ones only what is new. */
  items(): Items {
    const current = this.#current()
    current.items ??= new Items(this, current.lexicon)
    current.items.refresh()
    return current.items
  }

  sql<Row = unknown>(source: string): Database.Statement<unknown[], Row> {
    if (!this.#statements.has(source)) this.#statements.set(source, this.database.prepare(source))
    return this.#statements.get(source) as Database.Statement<unknown[], Row>
  }

  /** All or nothing, and on the disk when it returns. */
  write<T>(change: () => T): T {
    // SQLite would go on writing to the file that has lost its name, where nobody finds the work again.
    if (fs.statSync(this.file, { bigint: true, throwIfNoEntry: false })?.ino !== this.#inode)
      throw new Error(`${this.file} was moved, deleted or replaced while it was open. Open it again.`)
    try {
      return this.database.transaction(change).immediate()
    } catch (error) {
      // What was read during the transaction may have been rolled back with it.
      if (this.#read?.revision !== this.setting('revision')) this.#read = undefined
      throw error
    }
  }

  setting<Name extends keyof Settings>(name: Name): Settings[Name] {
    const value = this.sql<string>('SELECT value FROM settings WHERE name = ?').pluck().get(name)
    return value === undefined ? DEFAULTS[name] : JSON.parse(value)
  }

  set<Name extends keyof Settings>(name: Name, value: Settings[Name]): void {
    this.sql('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(name, JSON.stringify(value))
  }

  /** For a change to the rule, the splits, the lexicon or the audits, all of which bear on items already read. */
  revise<T>(change: () => T): T {
    return this.write(() => {
      this.set('revision', this.setting('revision') + 1)
      return change()
    })
  }

  close(): void {
    this.database.close()
    if (this.#scratch) fs.rmSync(this.#scratch, { recursive: true, force: true })
  }

  [Symbol.dispose](): void {
    this.close()
  }

  #current() {
    const revision = this.setting('revision')
    if (this.#read?.revision !== revision) this.#read = { revision, lexicon: projectLexicon(this) }
    return this.#read
  }
}
