import type { Parts, Weights } from './families/family.ts'
import type { Graph, Value } from './graph.ts'
import { add, layerNorm, linear, matmul, multiply, reshape, softmax, transpose } from './ops.ts'

/**
 * `tower` tells apart the lengths of two transformers in one graph. Only a padded batch needs `padding`
 * [sequences, 1, 1, length], which is added to the scores.
 */
export function attention(tower = '', padding?: Value): Parts['attend'] {
  return (query, key, value, heads) => {
    const size = (query.shape[1] as number) / heads
    const byHead = (x: Value) =>
      transpose(reshape(x, [`${tower}sequences`, `${tower}length`, heads, size]), [0, 2, 1, 3])
    const scores = matmul(byHead(multiply(query, size ** -0.5)), byHead(key), { flipB: true })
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

/** With the weights as constants. */
export function inferenceParts(graph: Graph, weights: Weights, { isHalf = false, isFused = true } = {}): Parts {
  const table = (name: string): Value => {
    const { data, shape } = weights.tensor(name)
    return graph.constant({ data: isHalf ? new Float16Array(data) : data, shape })
  }
  return {
    table,
    linears: (names, x) => names.map((name) => linear(x, table(`${name}.weight`), table(`${name}.bias`))),
    norm: (name, x, residual, epsilon) =>
      layerNorm(add(x, residual), table(`${name}.weight`), table(`${name}.bias`), epsilon),
    attend: isFused ? attendFused : attention(),
    drop: (x) => x
  }
}
