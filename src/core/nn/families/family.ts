import type { Value } from '../graph.ts'
import type { Tensor } from '../tensor.ts'

/** How named weights become operators. Inference, int8 and training each have their own. */
export interface Parts {
  table(name: string): Value
  /** One result per name, all from the same input. `afterGelu` tells that the input is bounded below. */
  linears(names: string[], x: Value, afterGelu?: boolean): Value[]
  /** Normalises x + residual. */
  norm(name: string, x: Value, residual: Value, epsilon: number): Value
  /** All are [tokens, width], sequence after sequence. */
  attend(query: Value, key: Value, value: Value, heads: number): Value
  drop(x: Value): Value
}

export interface Weights {
  tensor(name: string, start?: number, end?: number): Tensor
}

/** One architecture, set up from a model's config.json. */
export interface Architecture {
  width: number
  layers: number
  maxTokens: number
  /** The name of the word table. */
  words: string
  /** A weight's name in the file, without the prefix that a task's head adds. */
  plainName(name: string): string
  /** words [tokens, width], positions [tokens] → [tokens, width] */
  embed(parts: Parts, words: Value, positions: Value): Value
  /** With `rows`, the result holds those tokens only, and the work that only the others need is saved. */
  layer(parts: Parts, number: number, x: Value, rows?: Value): Value
}
