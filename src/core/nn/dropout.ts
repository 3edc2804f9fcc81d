import type { Random } from '../random.ts'
import type { Graph, Value } from './graph.ts'
import { gather, multiply } from './ops.ts'
import { indices, type Data, type Tensor } from './tensor.ts'

const MASKS = 1024

/**
 * Each row takes one of a stock of masks, drawn by the host. That is many times faster than onnxruntime's own
 * dropout, and a seed gives the same training on every device.
 */
export class Dropout {
  readonly #rate: number
  readonly #random: Random
  readonly #stocks = new Map<number, Value>()
  readonly #draws: Value[] = []

  constructor(rate: number, random: Random) {
    this.#rate = rate
    this.#random = random
  }

  /** x [rows, width], where the number of rows is a named length. */
  apply(x: Value): Value {
    if (this.#rate === 0) return x
    const draw = x.graph.input(`dropout${x.graph.inputs.length}`, [x.shape[0]!], 'int32')
    this.#draws.push(draw)
    return multiply(x, gather(this.#stock(x.graph, x.shape[1] as number), draw))
  }

  /** The inputs for one step, given its named lengths. With no `random`, nothing is dropped. */
  feeds(lengths: Record<string, number>, random?: Random): Record<string, Tensor<Data>> {
    const draw = (length: number) =>
      indices(Array.from({ length }, () => (random ? Math.floor(random() * MASKS) : MASKS)))
    return Object.fromEntries(this.#draws.map(({ name, shape }) => [name, draw(lengths[shape[0]!]!)]))
  }

  #stock(graph: Graph, width: number): Value {
    if (!this.#stocks.has(width)) {
      const keep = () => (this.#random() < this.#rate ? 0 : 1 / (1 - this.#rate))
      const data = Float32Array.from({ length: (MASKS + 1) * width }, (_, at) => (at < MASKS * width ? keep() : 1))
      this.#stocks.set(width, graph.constant({ data, shape: [MASKS + 1, width] }))
    }
    return this.#stocks.get(width)!
  }
}
