import type { Random } from '../random.ts'
import type { Value } from './graph.ts'
import { add, linear, matmul, multiply, sigmoid, slice, tanh } from './ops.ts'
import { normal, type Tensor, zeros } from './tensor.ts'

/** Makes a named weight: a parameter in training, and a constant after it. */
export type WeightMaker = (name: string, start: () => Tensor) => Value

/** Reads `steps`, each [rows, width], in order, and gives the last state [rows, size]. It is unrolled, so it has gradients. */
export function lstm(name: string, steps: Value[], size: number, weight: WeightMaker, random: Random): Value {
  const width = steps[0]!.shape[1] as number
  const fromInput = weight(`${name}.input`, () => normal([4 * size, width], width ** -0.5, random))
  const fromState = weight(`${name}.state`, () => normal([4 * size, size], size ** -0.5, random))
  // The forget gate starts open.
  const bias = weight(`${name}.bias`, () => ({ data: zeros(4 * size).data.fill(1, size, 2 * size), shape: [4 * size] }))
  let [state, cell]: [Value?, Value?] = []
  for (const x of steps) {
    const own = linear(x, fromInput, bias)
    const gates = state ? add(own, matmul(state, fromState, { flipB: true })) : own
    const gate = (place: number) => slice(gates, place * size, (place + 1) * size)
    const written = multiply(sigmoid(gate(0)), tanh(gate(2)))
    cell = cell ? add(multiply(sigmoid(gate(1)), cell), written) : written
    state = multiply(sigmoid(gate(3)), tanh(cell))
  }
  return state!
}
