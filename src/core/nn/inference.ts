import type { Parts, Weights } from './families/family.ts'
import type { Graph, Value } from './graph.ts'
import { add, layerNorm, linear, reshape } from './ops.ts'

/** Frozen weights and fused operators. All sequences in a batch have one length, so nothing is padded or masked. */
export function inferenceParts(graph: Graph, weights: Weights, type: 'float32' | 'float16'): Parts {
  const table = (name: string): Value => {
    const { data, shape } = weights.tensor(name)
    return graph.constant({ data: type === 'float16' ? new Float16Array(data) : data, shape })
  }
  const bySequence = (x: Value) => reshape(x, ['sequences', 'length', x.shape[1]!])
  return {
    table,
    linears: (names, x) => names.map((name) => linear(x, table(`${name}.weight`), table(`${name}.bias`))),
    norm: (name, x, residual, epsilon) =>
      layerNorm(add(x, residual), table(`${name}.weight`), table(`${name}.bias`), epsilon),
    attend(query, key, value, heads) {
      const inputs = [query, key, value].map(bySequence)
      return reshape(
        graph.node('com.microsoft:MultiHeadAttention', inputs, inputs[0]!.shape, { num_heads: heads }),
        query.shape
      )
    },
    drop: (x) => x
  }
}
