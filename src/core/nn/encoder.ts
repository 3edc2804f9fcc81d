import { createHash } from 'node:crypto'
import { cachePath } from '../cache.ts'
import type { Parts } from './families/family.ts'
import { Graph, type Value } from './graph.ts'
import { inferenceParts } from './inference.ts'
import { calibrate, int8Parts } from './int8.ts'
import { saveOnnx } from './onnx.ts'
import { cast } from './ops.ts'
import { batchInputs, batchOf, type Sequence, type Target, toSequences } from './sequences.ts'
import { type Provider, Session } from './session.ts'
import { addTo, dot, meanOf, row, type Tensor } from './tensor.ts'
import type { Transformer } from './transformer.ts'

export const PRECISIONS = ['float32', 'float16', 'int8'] as const
export type Precision = (typeof PRECISIONS)[number]

/** Raise it when the same settings come to give other vectors, so that cached ones are not used. */
const RECIPE = 1

/** On the CPU a batch should stay in the processor's cache. A GPU starts large, and halves when its memory runs out. */
const BATCH_TOKENS = { cpu: 1024, gpu: 16384 }

export interface EncoderSettings {
  /** Ascending, counted from 1. */
  layers: readonly number[]
  precision: Precision
}

export function isOutOfMemory(error: unknown): boolean {
  return /out.?of.?memory|failed to allocate|bad_alloc|max(imum)? .*(buffer|binding) size/i.test(String(error))
}

/** The mean over the target's tokens in each layer, at mean 0 and variance 1, averaged over the layers. */
function pool(states: Tensor[], rows: number[]): Float32Array {
  const pooled = new Float32Array(states[0]!.shape[1]!)
  for (const state of states) {
    const values = meanOf(rows.map((index) => row(state, index)))
    let mean = 0
    for (let i = 0; i < values.length; i++) mean += values[i]! / values.length
    for (let i = 0; i < values.length; i++) values[i]! -= mean
    addTo(pooled, values, 1 / Math.sqrt(dot(values, values) / values.length + 1e-5) / states.length)
  }
  return pooled
}

/** Turns targets into vectors with a frozen transformer. */
export class Encoder {
  /** Covers all but the text and the spans that makes a vector. */
  readonly key: string
  readonly transformer: Transformer
  readonly settings: EncoderSettings
  readonly #provider: Provider
  #batchTokens: number
  #session?: Session

  constructor(transformer: Transformer, settings: EncoderSettings, provider: Provider) {
    const recipe = [RECIPE, transformer.files.revision, settings.layers, settings.precision]
    this.key = createHash('sha256').update(JSON.stringify(recipe)).digest('hex')
    this.transformer = transformer
    this.settings = settings
    // Only the CPU has the integer operators.
    this.#provider = settings.precision === 'int8' ? 'cpu' : provider
    this.#batchTokens = BATCH_TOKENS[this.#provider === 'cpu' ? 'cpu' : 'gpu']
  }

  get width(): number {
    return this.transformer.architecture.width
  }

  /** Yields each batch's vectors with their targets' indexes. */
  async *batches(sequences: readonly Sequence[]): AsyncGenerator<{ index: number; vector: Float32Array }[]> {
    const byLength = Map.groupBy(sequences, (sequence) => sequence.ids.length)
    for (const [length, waiting] of byLength) {
      while (waiting.length > 0) {
        const parts = Math.ceil((waiting.length * length) / this.#batchTokens)
        const batch = waiting.slice(-Math.ceil(waiting.length / parts))
        try {
          yield await this.#run(batch)
          waiting.length -= batch.length
        } catch (error) {
          if (batch.length === 1 || !isOutOfMemory(error)) throw error
          this.#batchTokens = (batch.length * length) / 2
        }
      }
    }
  }

  async encode(targets: readonly Target[]): Promise<Float32Array[]> {
    const vectors = Array.from<Float32Array>({ length: targets.length })
    for await (const batch of this.batches(toSequences(this.transformer, targets)))
      for (const { index, vector } of batch) vectors[index] = vector
    return vectors
  }

  async close(): Promise<void> {
    await this.#session?.close()
    this.#session = undefined
  }

  async #run(batch: Sequence[]) {
    this.#session ??= await this.#load()
    const { feeds, targets } = batchOf(this.transformer, batch)
    const outputs = await this.#session.run(feeds)
    const states = this.settings.layers.map((layer) => outputs[`layer${layer}`]!)
    return targets.map(({ index, rows }) => ({ index, vector: pool(states, rows) }))
  }

  #define(graph: Graph, parts: Parts, type: 'float32' | 'float16' = 'float32'): Record<string, Value> {
    const { words, positions, rows } = batchInputs(graph, this.width)
    const { layers } = this.settings
    const states = this.transformer.states(() => parts, cast(words, type), positions, rows, layers)
    return Object.fromEntries(states.map((state, index) => [`layer${layers[index]}`, cast(state, 'float32')]))
  }

  async #load(): Promise<Session> {
    const { precision } = this.settings
    if (precision !== 'int8') {
      return Session.build(this.#provider, (graph) =>
        this.#define(
          graph,
          inferenceParts(graph, this.transformer, {
            isHalf: precision === 'float16',
            isFused: this.#provider === 'cpu'
          }),
          precision
        )
      )
    }
    // Calibrating and rounding the weights takes seconds, so the result is kept.
    const file = cachePath('graphs', `${this.key}.onnx`)
    // One that is missing or damaged is made anew.
    const kept = await Session.load(file, 'cpu').catch(() => undefined)
    if (kept) return kept
    const graph = new Graph()
    const calibration = await calibrate(this.transformer, this.settings.layers.at(-1)!)
    saveOnnx(file, graph, this.#define(graph, int8Parts(graph, this.transformer, calibration)))
    return Session.load(file, 'cpu')
  }
}
