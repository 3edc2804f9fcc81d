// Llama, whose architecture SmolLM has too.
import { z } from 'zod'
import { add, gather, matmul, multiply, sigmoid } from '../ops.ts'
import {
  causal,
  DecoderConfig,
  decoderFacts,
  gatedFeedForward,
  headSize,
  rmsNorm,
  rotation,
  selfAttention
} from './decoder.ts'
import type { Architecture, Scoring } from './family.ts'

const Config = DecoderConfig.extend({ hidden_act: z.literal('silu').default('silu') })

export function llama(json: unknown): Architecture {
  const config = Config.parse(json)
  return {
    ...decoderFacts(config),
    start(_, words) {
      const turn = rotation(config, words.graph)
      const scoring: Scoring = (query, key, places) =>
        causal(
          matmul(turn(multiply(query, headSize(config) ** -0.5), places), turn(key, places), { flipB: true }),
          places
        )
      return {
        x: words,
        layer(parts, number, x, rows) {
          const at = `layers.${number - 1}`
          const norm = (name: string, input: typeof x) =>
            rmsNorm(input, parts.table(`${name}.weight`), config.rms_norm_eps)
          const attended = selfAttention(
            parts,
            `${at}.self_attn`,
            norm(`${at}.input_layernorm`, x),
            config.num_attention_heads,
            scoring,
            rows
          )
          const mixed = add(rows ? gather(x, rows) : x, attended)
          const y = add(
            mixed,
            gatedFeedForward(parts, `${at}.mlp`, norm(`${at}.post_attention_layernorm`, mixed), (gate) =>
              multiply(gate, sigmoid(gate))
            )
          )
          return number === config.num_hidden_layers ? norm('norm', y) : y
        }
      }
    }
  }
}
