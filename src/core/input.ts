import fs from 'node:fs'
import path from 'node:path'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { unzipSync } from 'fflate'
import { LIMITS } from './limits.ts'

/** A file, a member of an archive, standard input or pasted text. */
export interface Input {
  name: string
  /** Only a file on disk has one. */
  path?: string
  bytes(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>
}

const CHUNK_BYTES = 1 << 16

function* inChunks(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES)
}

export function fileInput(file: string): Input {
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  if (!stats || stats.isDirectory()) throw new Error(`There is no file ${file}.`)
  const name = path.basename(file)
  if (!/\.gz$/i.test(name)) return { name, path: file, bytes: () => fs.createReadStream(file) }
  let measured: Promise<void> | undefined
  return {
    name: name.slice(0, -3),
    path: file,
    async *bytes() {
      await (measured ??= refuseBomb(file))
      yield* inflated(file)
    }
  }
}

async function* inflated(file: string): AsyncGenerator<Uint8Array> {
  try {
    // A failure in either stream ends the reading of the last, so the callback has nothing to do.
    yield* pipeline(fs.createReadStream(file), createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
  } catch (cause) {
    if (!String((cause as NodeJS.ErrnoException).code).startsWith('Z_')) throw cause
    throw new Error(`${file} is damaged, or is not a gzip file.`, { cause })
  }
}

/** Measuring is far quicker than parsing up to the limit. Text packs to a twentieth at best, so a large corpus passes. */
async function refuseBomb(file: string): Promise<void> {
  let room = Math.max(LIMITS.fileBytes, 100 * fs.statSync(file).size)
  for await (const { length } of inflated(file)) if ((room -= length) < 0) throw tooLarge(file)
}

/** Enough of the text to tell its format. */
export async function startOf(input: Input): Promise<string> {
  for await (const text of textOf(input)) return text
  return ''
}

export const textInput = (name: string, text: string): Input => ({ name, bytes: () => inChunks(Buffer.from(text)) })

/** A stream can be read only once, so its start is kept for those who look at it to tell the format. */
export async function streamInput(name: string, stream: AsyncIterable<Uint8Array>): Promise<Input> {
  const chunks = stream[Symbol.asyncIterator]()
  let start = Buffer.alloc(0)
  for (let next; start.length < CHUNK_BYTES && !(next = await chunks.next()).done;)
    start = Buffer.concat([start, next.value])
  return {
    name,
    async *bytes() {
      yield start
      for (let next = await chunks.next(); !next.done; next = await chunks.next()) yield next.value
    }
  }
}

const tooLarge = (name: string, most = LIMITS.fileBytes) =>
  new Error(`${name} holds more than ${most / 1e6} MB. Split it into smaller files.`)

export async function wholeOf(input: Input, most = LIMITS.fileBytes): Promise<Buffer> {
  if (input.path && fs.statSync(input.path).size > most) throw tooLarge(input.name, most)
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of input.bytes()) {
    if ((size += chunk.length) > most) throw tooLarge(input.name, most)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** The members whose paths match, in the order of their names. */
export function membersOf(name: string, zip: Uint8Array, wanted: RegExp): (Input & { member: string })[] {
  let size = 0
  let members: Record<string, Uint8Array>
  try {
    members = unzipSync(zip, {
      // Members that are stored unpacked may overlap, so their own size counts too.
      filter: (member) =>
        wanted.test(member.name) && (size += Math.max(member.originalSize, member.size)) <= LIMITS.fileBytes
    })
  } catch (cause) {
    throw new Error(`${name} is damaged, or is not a zip file.`, { cause })
  }
  if (size > LIMITS.fileBytes) throw tooLarge(name)
  return Object.keys(members)
    .toSorted()
    .map((member) => ({ member, name: path.posix.basename(member), bytes: () => inChunks(members[member]!) }))
}

export async function* textOf(input: Input): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  const decode = (bytes?: Uint8Array) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined })
    } catch (cause) {
      throw new Error(`${input.name} is not UTF-8 text. Save it as UTF-8 and try again.`, { cause })
    }
  }
  for await (const bytes of input.bytes()) yield decode(bytes)
  yield decode()
}

export interface Line {
  text: string
  place: string
}

export async function* linesOf(input: Input): AsyncGenerator<Line> {
  let [rest, number] = ['', 0]
  const line = (text: string) => ({ text, place: `${input.name}, line ${++number}` })
  for await (const chunk of textOf(input)) {
    // A carriage return at the very end may yet be followed by its line feed.
    const texts = (rest + chunk).split(/\r\n|\n|\r(?!$)/)
    rest = texts.pop()!
    for (const text of texts) yield line(text)
    if (rest.length > LIMITS.lineCharacters) {
      throw new Error(
        `${line(rest).place}: the line is longer than ${LIMITS.lineCharacters.toLocaleString('en')} characters.`
      )
    }
  }
  if (rest) yield line(rest.replace(/\r$/, ''))
}
