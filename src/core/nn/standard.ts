import type { Value } from './graph.ts'
import { divide, matmul, normalise, subtract } from './ops.ts'
import { meanOf, row, stack, type Tensor, vector } from './tensor.ts'

/** [2, width]: each dimension's mean, then its deviation. */
export function standardOf(rows: Float32Array[]): Tensor {
  const mean = meanOf(rows)
  // A few made-up rows keep the deviation sane where there are hardly any real ones.
  const squares = new Float64Array(mean.length).fill(0.25)
  for (const values of rows) for (let i = 0; i < mean.length; i++) squares[i]! += (values[i]! - mean[i]!) ** 2
  return stack([mean, squares.map((sum) => Math.sqrt(sum / (rows.length + 1)))])
}

/** In place. */
export function standardise(rows: Float32Array[], standard: Tensor): Float32Array[] {
  const [mean, deviation] = [row(standard, 0), row(standard, 1)]
  for (const values of rows) for (let i = 0; i < values.length; i++) values[i] = (values[i]! - mean[i]!) / deviation[i]!
  return rows
}

/** The same in a graph. */
export function standardised(x: Value, standard: Tensor): Value {
  const [mean, deviation] = [0, 1].map((index) => x.graph.constant(vector(row(standard, index))))
  return divide(subtract(x, mean!), deviation!)
}

/** Standardised, and then through `map` to rows of length 1. */
export const mappedToUnit = (x: Value, standard: Tensor, map: Value): Value =>
  normalise(matmul(standardised(x, standard), map, { flipB: true }))
