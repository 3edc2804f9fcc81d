// Where a tagging's records go.
import { hash } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import type { Writable } from 'node:stream'
import { writeWhole } from '../files.ts'
import type { Round } from '../project/rounds.ts'

/** `done` is how many sentences an earlier run has finished. */
export interface Sink {
  done: number
  write(lines: string, sentences: number): Promise<void>
  finish(): void
}

export function streamSink(stream: Writable): Sink {
  return { done: 0, write: async (lines) => void (stream.write(lines) || (await once(stream, 'drain'))), finish() {} }
}

/** Changes when the input, any file in it, the round or an option does. */
export function runIdentity(input: string, from: { round: Round } | undefined, options: object): string {
  const stat = (file: string) => fs.statSync(file, { throwIfNoEntry: false })
  const inside = stat(input)?.isDirectory() ? fs.readdirSync(input, { recursive: true, encoding: 'utf8' }) : []
  const files = [input, ...inside.map((file) => path.join(input, file))]
    .map(stat)
    .map((stats) => [stats?.size, stats?.mtimeMs])
  return hash('sha256', JSON.stringify([files, from?.round, options]))
}

/** Writes `FILE.part` and renames it at the end. A run with the same `identity` goes on where a killed one stopped. */
export function resumableSink(file: string, identity: string): Sink {
  const [partial, mark] = [`${file}.part`, `${file}.progress`]
  const saved = fs.existsSync(mark) && fs.existsSync(partial) ? JSON.parse(fs.readFileSync(mark, 'utf8')) : undefined
  const { sentences, bytes } =
    saved?.identity === identity && saved.bytes <= fs.statSync(partial).size ? saved : { sentences: 0, bytes: 0 }
  fs.appendFileSync(partial, '')
  fs.truncateSync(partial, bytes)
  return {
    done: sentences,
    async write(lines, done) {
      fs.appendFileSync(partial, lines, { flush: true })
      writeWhole(mark, JSON.stringify({ identity, sentences: done, bytes: fs.statSync(partial).size }))
    },
    finish() {
      fs.renameSync(partial, file)
      fs.rmSync(mark, { force: true })
    }
  }
}
