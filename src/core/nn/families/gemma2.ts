// Gemma 2. Beside Llama it has a norm after each part too, capped attention scores, and a window in every other layer.
import { z } from 'zod'
import type { Value } from '../graph.ts'
import { add, gather, matmul, multiply, sigmoid, tanh } from '../ops.ts'
import { causal, DecoderConfig, decoderFacts, gatedFeedForward, rmsNorm, rotation, selfAttention } from './decoder.ts'
import type { Architecture, Scoring } from './family.ts'

const Config = DecoderConfig.extend({
  hidden_activation: z.literal('gelu_pytorch_tanh').default('gelu_pytorch_tanh'),
  query_pre_attn_scalar: z.number().positive(),
  attn_logit_softcapping: z.number().positive().nullish(),
  sliding_window: z.int().positive(),
  layer_types: z.array(z.string()).optional()
})

/** GELU's approximation by tanh, written with the sigmoid. */
const geluTanh = (x: Value) =>
  multiply(x, sigmoid(multiply(multiply(x, add(multiply(multiply(x, x), 0.044715), 1)), 2 * Math.sqrt(2 / Math.PI))))

export function gemma2(json: unknown): Architecture {
  const config = Config.parse(json)
  const cap = config.attn_logit_softcapping
  return {
    ...decoderFacts(config),
    start(_, words) {
      const turn = rotation(config, words.graph)
      return {
        x: multiply(words, Math.sqrt(config.hidden_size)),
        layer(parts, number, x, rows) {
          const at = `layers.${number - 1}`
          const hasWindow = config.layer_types
            ? config.layer_types[number - 1] === 'sliding_attention'
            : number % 2 === 1
          const scoring: Scoring = (query, key, places) => {
            const scores = matmul(
              turn(multiply(query, config.query_pre_attn_scalar ** -0.5), places),
              turn(key, places),
              { flipB: true }
            )
            return causal(
              cap ? multiply(tanh(multiply(scores, 1 / cap)), cap) : scores,
              places,
              hasWindow ? config.sliding_window : undefined
            )
          }
          const norm = (name: string, input: Value) =>
            rmsNorm(input, add(parts.table(`${name}.weight`), 1), config.rms_norm_eps)
          const attended = selfAttention(
            parts,
            `${at}.self_attn`,
            norm(`${at}.input_layernorm`, x),
            config.num_attention_heads,
            scoring,
            rows
          )
          const mixed = add(rows ? gather(x, rows) : x, norm(`${at}.post_attention_layernorm`, attended))
          const fed = gatedFeedForward(parts, `${at}.mlp`, norm(`${at}.pre_feedforward_layernorm`, mixed), geluTanh)
          const y = add(mixed, norm(`${at}.post_feedforward_layernorm`, fed))
          return number === config.num_hidden_layers ? norm('norm', y) : y
        }
      }
    }
  }
}
