// The safetensors format: the header's length in 8 bytes, a JSON header, then the tensors' bytes.
import fs from 'node:fs'
import { z } from 'zod'
import { damaged } from '../cache.ts'
import { aligned, bytesOf, type Data, fromHalves, sizeOf, type Tensor, typeOf } from './tensor.ts'

const MAX_HEADER_BYTES = 100e6

const DTYPES = {
  F32: { bytes: 4, read: (buffer: ArrayBuffer) => new Float32Array(buffer) },
  F16: { bytes: 2, read: (buffer: ArrayBuffer) => fromHalves(new Uint8Array(buffer)) },
  // bfloat16 is the upper half of a float32.
  BF16: {
    bytes: 2,
    read: (buffer: ArrayBuffer) =>
      new Float32Array(Uint32Array.from(new Uint16Array(buffer), (half) => half << 16).buffer)
  },
  I8: { bytes: 1, read: (buffer: ArrayBuffer) => new Float32Array(new Int8Array(buffer)) }
}
const WRITTEN: Record<string, keyof typeof DTYPES> = { float32: 'F32', float16: 'F16', int8: 'I8' }

const count = z.int().nonnegative()
const Entry = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) })
type Entry = z.infer<typeof Entry>

/** Reads tensors, or single rows of them, as float32 when they are asked for. */
export class Safetensors {
  readonly metadata: Record<string, string>
  readonly #source: string
  readonly #entries: Map<string, Entry>
  readonly #read: (start: number, length: number) => ArrayBuffer
  readonly #dataStart: number

  private constructor(source: string, size: number, read: (start: number, length: number) => ArrayBuffer) {
    this.#source = source
    this.#read = read
    try {
      const length = Number(new DataView(read(0, 8)).getBigUint64(0, true))
      if (length > Math.min(size - 8, MAX_HEADER_BYTES)) throw new Error('header past the end')
      const { __metadata__, ...entries } = JSON.parse(new TextDecoder().decode(read(8, length)))
      this.metadata = z.record(z.string(), z.string()).parse(__metadata__ ?? {})
      this.#entries = new Map(Object.entries(z.record(z.string(), Entry).parse(entries)))
      this.#dataStart = 8 + length
      if (this.#entries.values().some((entry) => this.#dataStart + entry.data_offsets[1] > size))
        throw new Error('cut off')
    } catch (cause) {
      throw damaged(source, cause, ', or is not a safetensors file')
    }
  }

  static open(file: string): Safetensors {
    return new Safetensors(file, fs.statSync(file).size, (start, length) => {
      const bytes = new Uint8Array(length)
      const descriptor = fs.openSync(file, 'r')
      fs.readSync(descriptor, bytes, 0, length, start)
      fs.closeSync(descriptor)
      return bytes.buffer
    })
  }

  static from(bytes: Uint8Array, source: string): Safetensors {
    return new Safetensors(source, bytes.length, (start, length) => aligned(bytes.subarray(start, start + length)))
  }

  get names(): string[] {
    return [...this.#entries.keys()]
  }

  get valueCount(): number {
    return this.#entries.values().reduce((sum, { shape }) => sum + sizeOf(shape), 0)
  }

  has(name: string): boolean {
    return this.#entries.has(name)
  }

  /** The whole tensor, or its rows from `start` up to `end`. */
  tensor(name: string, start = 0, end?: number): Tensor {
    const entry = this.#entries.get(name)
    if (!entry) throw new Error(`${this.#source} has no tensor ${name}.`)
    if (!Object.hasOwn(DTYPES, entry.dtype))
      throw new Error(`${this.#source} holds ${name} as ${entry.dtype}, which is not supported.`)
    const { bytes, read } = DTYPES[entry.dtype as keyof typeof DTYPES]
    const [[rows = 1, ...rest], [from, to]] = [entry.shape, entry.data_offsets]
    const [rowBytes, last] = [sizeOf(rest) * bytes, end ?? rows]
    if (rows * rowBytes !== to - from || last > rows) throw new Error(`${this.#source} is damaged at ${name}.`)
    const data = read(this.#read(this.#dataStart + from + start * rowBytes, (last - start) * rowBytes))
    return { data, shape: entry.shape.length === 0 ? [] : [last - start, ...rest] }
  }

  all(): Map<string, Tensor> {
    return new Map(this.names.map((name) => [name, this.tensor(name)]))
  }
}

export function toSafetensors(
  tensors: Iterable<readonly [string, Tensor<Data>]>,
  metadata: Record<string, string> = {}
): Buffer {
  const header: Record<string, unknown> = { __metadata__: metadata }
  const chunks: Uint8Array[] = []
  let offset = 0
  for (const [name, { data, shape }] of tensors) {
    header[name] = { dtype: WRITTEN[typeOf(data)], shape, data_offsets: [offset, (offset += data.byteLength)] }
    chunks.push(bytesOf(data))
  }
  const json = Buffer.from(JSON.stringify(header))
  return Buffer.concat([bytesOf(BigInt64Array.of(BigInt(json.length))), json, ...chunks])
}
