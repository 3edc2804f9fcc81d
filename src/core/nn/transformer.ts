import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import type { Architecture, Parts, Weights } from './families/family.ts'
import { FAMILIES } from './families/index.ts'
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
  /** The weights that a fine-tuning replaced. */
  readonly changes: Map<string, Tensor>
  readonly #file: Safetensors
  readonly #names: Map<string, string>
  #tokenizer?: Tokenizer

  constructor(files: ModelFiles, changes = new Map<string, Tensor>()) {
    this.files = files
    this.changes = changes
    const config = this.#json('config.json')
    const family = FAMILIES.get(config.model_type)
    if (!family) {
      throw new Error(
        `${files.source} is a ${config.model_type} model. Supported are ${[...FAMILIES.keys()].join(', ')}.`
      )
    }
    try {
      this.architecture = family(config)
    } catch (cause) {
      if (!(cause instanceof z.ZodError)) throw cause
      throw new Error(`${files.source} has an unsupported ${cause.issues[0]!.path.join('.')} in its config.json.`, {
        cause
      })
    }
    this.#file = Safetensors.open(path.join(files.folder, 'model.safetensors'))
    this.#names = new Map(this.#file.names.map((name) => [this.architecture.plainName(name), name]))
  }

  get tokenizer(): Tokenizer {
    return (this.#tokenizer ??= new Tokenizer(this.#json('tokenizer.json')))
  }

  tensor(name: string, start?: number, end?: number): Tensor {
    const changed = this.changes.get(name)
    if (!changed) return this.#file.tensor(this.#names.get(name) ?? name, start, end)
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
    let x = this.architecture.embed(partsOf(0), words, positions)
    for (let number = 1; number < last; number++) {
      x = this.architecture.layer(partsOf(number), number, x)
      if (layers.includes(number)) states.push(gather(x, rows))
    }
    return [...states, this.architecture.layer(partsOf(last), last, x, rows)]
  }

  #json(file: string) {
    const full = path.join(this.files.folder, file)
    try {
      return JSON.parse(fs.readFileSync(full, 'utf8'))
    } catch (cause) {
      throw new Error(`${full} is damaged.`, { cause })
    }
  }
}
