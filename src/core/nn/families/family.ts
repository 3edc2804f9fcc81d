import type { Value } from '../graph.ts'
import type { Tensor } from '../tensor.ts'

/** Query and key [sequences, heads, length, size] → their scores [sequences, heads, length, length] */
export type Scoring = (query: Value, key: Value, places: Places) => Value

/** Both are int32: each place in a sequence [length], and how far each query lies after each key [length, length]. */
export interface Places {
  own: Value
  distances: Value
}

/** How named weights become operators. Inference, int8 and training each have their own. */
export interface Parts {
  table(name: string): Value
  /** One result per name, all from the same input, with a bias if the model has one. `afterGelu` tells that the input is bounded below. */
  linears(names: string[], x: Value, afterGelu?: boolean): Value[]
  /** Normalises x + residual. */
  norm(name: string, x: Value, residual: Value | undefined, epsilon: number): Value
  /** All are [tokens, width], sequence after sequence. Key and value may have fewer heads. By default a score is the scaled product. */
  attend(query: Value, key: Value, value: Value, heads: number, scoring?: Scoring): Value
  drop(x: Value): Value
}

export interface Weights {
  has(name: string): boolean
  tensor(name: string, start?: number, end?: number): Tensor
}

/** With `rows`, the result holds those tokens only, and the work that only the others need is saved. */
export type Layer = (parts: Parts, number: number, x: Value, rows?: Value) => Value

/** One architecture, set up from a model's config.json. */
export interface Architecture {
  width: number
  layers: number
  maxTokens: number
  /** The name of the word table. */
  words: string
  /** Whether int8 and float16 are known to give nearly the vectors of float32. */
  takesLowPrecision?: boolean
  /** Set for a decoder, where a token sees only those before it: the token that opens a sequence. */
  bos?: number
  /** A weight's name in the file, without the prefix that a task's head adds. */
  plainName(name: string): string
  /** words [tokens, width], positions [tokens] → the first layer's input [tokens, width], and the layers, which may share what is made here */
  start(parts: Parts, words: Value, positions: Value): { x: Value; layer: Layer }
}
