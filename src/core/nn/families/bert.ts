// BERT, and RoBERTa and XLM-R, which differ from it only in where their positions start.
import { z } from 'zod'
import type { Value } from '../graph.ts'
import { add, gather, gelu } from '../ops.ts'
import { indices } from '../tensor.ts'
import type { Architecture, Parts } from './family.ts'

const Config = z.object({
  model_type: z.string(),
  hidden_size: z.int().positive(),
  num_hidden_layers: z.int().positive(),
  num_attention_heads: z.int().positive(),
  max_position_embeddings: z.int().min(8),
  layer_norm_eps: z.number().default(1e-12),
  pad_token_id: z.int().default(0),
  hidden_act: z.literal('gelu').default('gelu'),
  position_embedding_type: z.literal('absolute').default('absolute')
})

export function bert(json: unknown): Architecture {
  const config = Config.parse(json)
  const firstPosition = config.model_type === 'bert' ? 0 : config.pad_token_id + 1
  const epsilon = config.layer_norm_eps
  return {
    width: config.hidden_size,
    layers: config.num_hidden_layers,
    maxTokens: config.max_position_embeddings - firstPosition,
    words: 'embeddings.word_embeddings.weight',
    takesLowPrecision: true,
    plainName: (name) =>
      name
        .replace(/^(bert|roberta)\./, '')
        .replace(/\.gamma$/, '.weight')
        .replace(/\.beta$/, '.bias'),

    start(shared, words, positions) {
      const integer = (value: number) => words.graph.constant(indices([value]))
      const place = gather(
        shared.table('embeddings.position_embeddings.weight'),
        add(positions, integer(firstPosition))
      )
      const segment = gather(shared.table('embeddings.token_type_embeddings.weight'), integer(0))
      return {
        x: shared.drop(shared.norm('embeddings.LayerNorm', add(words, segment), place, epsilon)),
        layer(parts, number, x, rows) {
          const at = (name: string) => `encoder.layer.${number - 1}.${name}`
          const [query, key, value] = parts.linears(
            ['query', 'key', 'value'].map((name) => at(`attention.self.${name}`)),
            x
          )
          return afterAttention(
            parts,
            at,
            parts.attend(query!, key!, value!, config.num_attention_heads),
            x,
            epsilon,
            rows
          )
        }
      }
    }
  }
}

/** The rest of a layer, which DeBERTa has too. */
export function afterAttention(
  parts: Parts,
  at: (name: string) => string,
  context: Value,
  x: Value,
  epsilon: number,
  rows?: Value
): Value {
  const [attended] = parts.linears([at('attention.output.dense')], rows ? gather(context, rows) : context)
  const mixed = parts.norm(at('attention.output.LayerNorm'), parts.drop(attended!), rows ? gather(x, rows) : x, epsilon)
  const [wide] = parts.linears([at('intermediate.dense')], mixed)
  const [narrow] = parts.linears([at('output.dense')], gelu(wide!), true)
  return parts.norm(at('output.LayerNorm'), parts.drop(narrow!), mixed, epsilon)
}
