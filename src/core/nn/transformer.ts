import path from 'node:path'
import type { Architecture, Parts, Weights } from './families/family.ts'
import { architectureIn, readJson } from './families/index.ts'
import type { Value } from './graph.ts'
import type { ModelFiles } from './hub.ts'
import { gather } from './ops.ts'
import { Safetensors } from './safetensors.ts'
import { stack, type Tensor } from './tensor.ts'
import { Tokenizer } from './tokenizer.ts'

/** A model's files, read as far as they are needed. */
export class Transformer implements Weights {
  readonly files: ModelFiles
  readonly architecture: Architecture
  readonly weightCount: number
  /** The weights that a fine-tuning replaced. */
  readonly changes: Map<string, Tensor>
  /** By plain name: the file that holds a weight, and its name there. */
  readonly #places: Map<string, [Safetensors, string]>
  #tokenizer?: Tokenizer

  constructor(files: ModelFiles, changes = new Map<string, Tensor>()) {
    this.files = files
    this.changes = changes
    this.architecture = architectureIn(files.folder, files.source)
    const shards = files.weights.map((file) => Safetensors.open(path.join(files.folder, file)))
    this.weightCount = shards.reduce((sum, shard) => sum + shard.valueCount, 0)
    this.#places = new Map(
      shards.flatMap((shard) => shard.names.map((name) => [this.architecture.plainName(name), [shard, name]]))
    )
  }

  has(name: string): boolean {
    return this.#places.has(name)
  }

  get tokenizer(): Tokenizer {
    return (this.#tokenizer ??= new Tokenizer(readJson(this.files.folder, 'tokenizer.json'), this.architecture.bos))
  }

  tensor(name: string, start?: number, end?: number): Tensor {
    const changed = this.changes.get(name)
    const [shard, own] = this.#places.get(name) ?? []
    if (!shard) throw new Error(`${this.files.source} has no weight ${name}.`)
    if (!changed) return shard.tensor(own!, start, end)
    if (start === undefined || end === undefined) return changed
    const width = changed.shape[1]!
    return { data: changed.data.subarray(start * width, end * width), shape: [end - start, width] }
  }

  /** The word table is most of a model's size, so its rows are read from the file and it never enters a graph. */
  wordVectors(ids: readonly number[]): Tensor {
    const rows = new Map([...new Set(ids)].map((id) => [id, this.tensor(this.architecture.words, id, id + 1).data]))
    return stack(ids.map((id) => rows.get(id)!))
  }

  /** The states of the tokens `rows` after each of `layers`, which ascend. Later layers are never built. */
  states(
    partsOf: (layer: number) => Parts,
    words: Value,
    positions: Value,
    rows: Value,
    layers: readonly number[]
  ): Value[] {
    const last = layers.at(-1)!
    const states: Value[] = []
    const { x: first, layer } = this.architecture.start(partsOf(0), words, positions)
    let x = first
    for (let number = 1; number < last; number++) {
      x = layer(partsOf(number), number, x)
      if (layers.includes(number)) states.push(gather(x, rows))
    }
    return [...states, layer(partsOf(last), last, x, rows)]
  }
}
