import { hash } from 'node:crypto'
import Database from 'better-sqlite3'
import { cachePath, damaged } from '../cache.ts'
import type { Job } from '../job.ts'
import type { Encoder } from './encoder.ts'
import { type Target, toSequences } from './sequences.ts'
import { bytesOf, fromHalves } from './tensor.ts'

/** An encoder's vectors, kept between runs and projects in half precision. Each batch is stored as it is made. */
export class VectorCache {
  readonly encoder: Encoder
  readonly #file: string
  readonly #database: Database.Database
  readonly #keepsAll: () => boolean

  /** Without `keepsAll` only `prepare` stores, so that tagging a large corpus does not fill the disk. */
  constructor(encoder: Encoder, keepsAll = () => true) {
    this.encoder = encoder
    this.#keepsAll = keepsAll
    this.#file = cachePath('vectors', `${encoder.key}.sqlite`)
    this.#database = this.#guarded(() => new Database(this.#file, { timeout: 60_000 }))
    this.#guarded(() =>
      this.#database.exec(`
        PRAGMA page_size = 16384;
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        CREATE TABLE IF NOT EXISTS vectors (key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL) STRICT`)
    )
  }

  /** Encodes what is not there yet. */
  async prepare(targets: readonly Target[], job: Job, stage = 'Encoding sentences'): Promise<void> {
    const has = this.#database.prepare('SELECT 1 FROM vectors WHERE key = ?')
    const insert = this.#database.prepare('INSERT OR IGNORE INTO vectors VALUES (?, ?)')
    const missing = this.#guarded(() => targets.filter((target) => !has.get(keyOf(target))))
    if (missing.length === 0) return
    let done = 0
    await job.progress(stage, done, missing.length)
    for await (const batch of this.encoder.batches(toSequences(this.encoder.transformer, missing))) {
      const store = this.#database.transaction(() => {
        for (const { index, vector } of batch) insert.run(keyOf(missing[index]!), bytesOf(new Float16Array(vector)))
      })
      this.#guarded(() => store.immediate())
      await job.progress(stage, (done += batch.length), missing.length)
    }
  }

  async get(targets: readonly Target[], job: Job, stage?: string): Promise<Float32Array[]> {
    const select = this.#database.prepare<[Buffer], Buffer>('SELECT vector FROM vectors WHERE key = ?').pluck()
    const read = (target: Target) => {
      const bytes = this.#guarded(() => select.get(keyOf(target)))
      return bytes && fromHalves(bytes)
    }
    const found = targets.map(read)
    const missing = targets.filter((_, index) => !found[index])
    if (!this.#keepsAll()) {
      const made = (await this.encoder.encode(missing)).values()
      return found.map((vector) => vector ?? new Float32Array(new Float16Array(made.next().value!)))
    }
    await this.prepare(missing, job, stage)
    return found.map((vector, index) => vector ?? read(targets[index]!)!)
  }

  async close(): Promise<void> {
    this.#database.close()
    await this.encoder.close()
  }

  #guarded<T>(query: () => T): T {
    try {
      return query()
    } catch (cause) {
      if (!(cause instanceof Database.SqliteError)) throw cause
      if (/CORRUPT|NOTADB/.test(cause.code)) throw damaged(this.#file, cause)
      if (!/READONLY|CANTOPEN/.test(cause.code)) throw cause
      throw new Error(`The cache ${this.#file} cannot be written to. Set TROPONYM_CACHE to a folder of your own.`, {
        cause
      })
    }
  }
}

function keyOf({ text, spans }: Target): Buffer {
  return hash('sha256', `${spans}\n${text}`, 'buffer').subarray(0, 16)
}
