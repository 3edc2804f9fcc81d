// Writes what the user asked for to the place that they named.
import fs from 'node:fs'
import path from 'node:path'
import { Readable, type Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { PartialFile } from './files.ts'

function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = ''
  for (const piece of pieces) {
    if ((chunk += piece).length < 1 << 16) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}

/** No result may be written over a project or its own input, which a slip in `--out` would otherwise destroy. */
export function refuseToReplace(file: string, input?: string): void {
  if (input && path.resolve(input) === path.resolve(file))
    throw new Error(`${file} is the input. Choose another name for the result.`)
  const start = Buffer.alloc(15)
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    const descriptor = fs.openSync(file, 'r')
    fs.readSync(descriptor, start)
    fs.closeSync(descriptor)
  }
  if (start.toString() === 'SQLite format 3' || /\.troponym-(wal|shm)$/.test(file))
    throw new Error(`${file} is a project. Choose another name for the result.`)
}

/** An existing file is replaced only once the new one is whole. */
export async function writeResult(out: string | Writable, pieces: Iterable<string>): Promise<void> {
  const source = Readable.from(inChunks(pieces))
  if (typeof out !== 'string') return pipeline(source, out, { end: false })
  // A pipe or a device cannot be replaced.
  if (fs.existsSync(out) && !fs.statSync(out).isFile()) return pipeline(source, fs.createWriteStream(out))
  refuseToReplace(out)
  using partial = new PartialFile(out)
  await pipeline(source, fs.createWriteStream(partial.path))
  partial.finish()
}
