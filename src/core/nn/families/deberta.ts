// DeBERTa-v2 and v3, whose attention also scores each word against the other's relative position.
import { range } from 'd3'
import { z } from 'zod'
import type { Value } from '../graph.ts'
import {
  add,
  cast,
  clip,
  expand,
  gather,
  gelu,
  matmul,
  multiply,
  reshape,
  slice,
  subtract,
  take,
  transpose
} from '../ops.ts'
import { indices } from '../tensor.ts'
import { afterAttention } from './bert.ts'
import type { Architecture, Parts, Scoring } from './family.ts'

const Config = z.object({
  hidden_size: z.int().positive(),
  num_hidden_layers: z.int().positive(),
  num_attention_heads: z.int().positive(),
  max_position_embeddings: z.int().min(8),
  position_buckets: z.int().min(4),
  max_relative_positions: z.int().default(-1),
  layer_norm_eps: z.number().default(1e-7),
  conv_kernel_size: z.literal([0, 3]).default(0),
  // What all published models of the family have in common.
  hidden_act: z.literal('gelu').default('gelu'),
  conv_act: z.literal('gelu').optional(),
  relative_attention: z.literal(true),
  share_att_key: z.literal(true),
  norm_rel_ebd: z.literal('layer_norm'),
  position_biased_input: z.literal(false),
  type_vocab_size: z.literal(0).default(0),
  pos_att_type: z
    .union([z.string(), z.array(z.string())])
    .refine((types) => types.includes('p2c') && types.includes('c2p'))
})

/** Near distances have a bucket each, and far ones share them logarithmically. */
function bucketOf(distance: number, buckets: number, farthest: number): number {
  const [middle, length] = [buckets >> 1, Math.abs(distance)]
  const far = Math.ceil((Math.log(length / middle) / Math.log((farthest - 1) / middle)) * (middle - 1)) + middle
  return Math.max(0, Math.min(2 * buckets - 1, buckets + Math.sign(distance) * (length <= middle ? length : far)))
}

/** v2 mixes each token with its two neighbours beside the first layer. */
function convolved(parts: Parts, x: Value, positions: Value): Value {
  const { graph } = x
  const [tokens, width] = x.shape as [string, number]
  const own = graph.count(tokens)
  const lastToken = graph.node('ReduceMax', [own], [1])
  const before = graph.node('Max', [subtract(own, 1), graph.constant(indices([0]))], own.shape)
  const after = graph.node('Min', [add(own, 1), lastToken], own.shape)
  // A neighbour counts if its position is the next one, which it is not across two sequences.
  const isNext = (from: Value, to: Value) =>
    reshape(cast(clip(cast(subtract(to, from), 'float32'), 0, 1), x.type), [tokens, 1])
  const inputs = [
    multiply(gather(x, before), isNext(gather(positions, before), positions)),
    x,
    multiply(gather(x, after), isNext(positions, gather(positions, after)))
  ]
  const kernel = parts.table('encoder.conv.conv.weight')
  const sums = inputs.map((input, at) =>
    matmul(input, reshape(slice(kernel, at, at + 1), [width, width]), { flipB: true })
  )
  return gelu(sums.reduce((a, b) => add(a, b), parts.table('encoder.conv.conv.bias')))
}

export function deberta(json: unknown): Architecture {
  const config = Config.parse(json)
  const {
    hidden_size: width,
    num_attention_heads: heads,
    position_buckets: buckets,
    layer_norm_eps: epsilon,
    max_position_embeddings: maxTokens
  } = config
  const [size, farthest] = [
    width / heads,
    config.max_relative_positions > 0 ? config.max_relative_positions : maxTokens
  ]
  return {
    width,
    maxTokens,
    layers: config.num_hidden_layers,
    words: 'embeddings.word_embeddings.weight',
    plainName: (name) => name.replace(/^deberta\./, ''),

    start(shared, words, positions) {
      const first = shared.drop(shared.norm('embeddings.LayerNorm', words, undefined, epsilon))
      const relative = shared.norm(
        'encoder.LayerNorm',
        shared.table('encoder.rel_embeddings.weight'),
        undefined,
        epsilon
      )
      const byDistance = words.graph.constant(
        indices(range(-maxTokens, maxTokens).map((distance) => bucketOf(distance, buckets, farthest)))
      )
      return {
        x: first,
        layer(parts, number, x, rows) {
          const at = (name: string) => `encoder.layer.${number - 1}.${name}`
          const [queryName, keyName, valueName] = ['query', 'key', 'value'].map((name) =>
            at(`attention.self.${name}_proj`)
          ) as [string, string, string]
          const [query, key, value] = parts.linears([queryName, keyName, valueName], x)
          const [relativeKey, relativeQuery] = parts.linears([keyName, queryName], relative)
          const scoring: Scoring = (queries, keys, { distances }) => {
            const plain = matmul(queries, keys, { flipB: true })
            const places = gather(byDistance, add(distances, maxTokens))
            const against = (content: Value, table: Value, which: Value) => {
              const byHead = expand(transpose(reshape(table, [2 * buckets, heads, size]), [1, 0, 2]), [
                content.shape[0]!,
                heads,
                2 * buckets,
                size
              ])
              return take(matmul(content, byHead, { flipB: true }), expand(which, plain.shape))
            }
            const fromKeys = transpose(against(keys, relativeQuery!, transpose(places, [1, 0])), [0, 1, 3, 2])
            return multiply(add(add(plain, against(queries, relativeKey!, places)), fromKeys), (3 * size) ** -0.5)
          }
          const y = afterAttention(parts, at, parts.attend(query!, key!, value!, heads, scoring), x, epsilon, rows)
          if (number > 1 || config.conv_kernel_size === 0) return y
          const mixed = convolved(parts, first, positions)
          return parts.norm('encoder.conv.LayerNorm', y, rows ? gather(mixed, rows) : mixed, epsilon)
        }
      }
    }
  }
}
