import type { Parts, Places, Weights } from './families/family.ts'
import type { Graph, Value } from './graph.ts'
import { add, expand, layerNorm, linear, matmul, multiply, reshape, softmax, subtract, transpose } from './ops.ts'

/**
 * `tower` tells apart the lengths of two transformers in one graph. Only a padded batch needs `padding`
 * [sequences, 1, 1, length], which is added to the scores.
 */
export function attention(tower = '', padding?: Value): Parts['attend'] {
  const [sequences, length] = [`${tower}sequences`, `${tower}length`]
  let places: Places | undefined
  return (query, key, value, heads, scoring) => {
    const size = (query.shape[1] as number) / heads
    function byHead(x: Value): Value {
      const own = (x.shape[1] as number) / size
      const split = transpose(reshape(x, [sequences, length, own, size]), [0, 2, 1, 3])
      if (own === heads) return split
      const repeated = expand(reshape(split, [sequences, own, 1, length, size]), [
        sequences,
        own,
        heads / own,
        length,
        size
      ])
      return reshape(repeated, [sequences, heads, length, size])
    }
    if (scoring && !places) {
      const own = query.graph.count(length)
      places = { own, distances: subtract(reshape(own, [length, 1]), reshape(own, [1, length])) }
    }
    const scores = scoring
      ? scoring(byHead(query), byHead(key), places!)
      : matmul(byHead(multiply(query, size ** -0.5)), byHead(key), { flipB: true })
    const weights = softmax(padding ? add(scores, padding) : scores)
    return reshape(transpose(matmul(weights, byHead(value)), [0, 2, 1, 3]), query.shape)
  }
}

/** For the CPU only: on the software renderer, WebGPU's version gives wrong results beyond 32 tokens. */
const attendFused: Parts['attend'] = (query, key, value, heads) => {
  const inputs = [query, key, value].map((x) => reshape(x, ['sequences', 'length', x.shape[1]!]))
  const context = query.graph.node('com.microsoft:MultiHeadAttention', inputs, inputs[0]!.shape, { num_heads: heads })
  return reshape(context, query.shape)
}

/** The parts that follow from how a named weight becomes a value. */
export function partsFrom(weights: Weights, table: Parts['table']): Pick<Parts, 'table' | 'linears' | 'norm'> {
  return {
    table,
    linears: (names, x) =>
      names.map((name) =>
        weights.has(`${name}.bias`)
          ? linear(x, table(`${name}.weight`), table(`${name}.bias`))
          : matmul(x, table(`${name}.weight`), { flipB: true })
      ),
    norm: (name, x, residual, epsilon) =>
      layerNorm(residual ? add(x, residual) : x, table(`${name}.weight`), table(`${name}.bias`), epsilon)
  }
}

/** With the weights as constants. */
export function inferenceParts(graph: Graph, weights: Weights, { isHalf = false, isFused = true } = {}): Parts {
  const plain = attention()
  return {
    ...partsFrom(weights, (name) => {
      const { data, shape } = weights.tensor(name)
      return graph.constant({ data: isHalf ? new Float16Array(data) : data, shape })
    }),
    attend: (query, key, value, heads, scoring) =>
      (isFused && !scoring ? attendFused : plain)(query, key, value, heads, scoring),
    drop: (x) => x
  }
}
