// What Llama and Gemma have in common.
import { range } from 'd3'
import { z } from 'zod'
import type { Graph, Value } from '../graph.ts'
import { add, cast, clip, concat, divide, gather, multiply, RULED_OUT, slice, sqrt, sum } from '../ops.ts'
import { stack } from '../tensor.ts'
import type { Architecture, Parts, Places, Scoring } from './family.ts'

/** Far more than a sentence needs, and it bounds the tables of rotations. */
const MOST_TOKENS = 1024

const Rope = z.discriminatedUnion('rope_type', [
  z.object({ rope_type: z.literal('default'), rope_theta: z.number().optional() }),
  z.object({
    rope_type: z.literal('llama3'),
    rope_theta: z.number().optional(),
    factor: z.number(),
    low_freq_factor: z.number(),
    high_freq_factor: z.number(),
    original_max_position_embeddings: z.number()
  })
])

export const DecoderConfig = z.object({
  hidden_size: z.int().positive(),
  num_hidden_layers: z.int().positive(),
  num_attention_heads: z.int().positive(),
  head_dim: z.int().positive().nullish(),
  max_position_embeddings: z.int().min(8),
  rms_norm_eps: z.number().default(1e-6),
  bos_token_id: z.int(),
  // transformers 5 writes the last in place of the other two.
  rope_theta: z.number().default(10_000),
  rope_scaling: Rope.nullish(),
  rope_parameters: Rope.nullish()
})
type Config = z.infer<typeof DecoderConfig>

export const headSize = (config: Config): number => config.head_dim ?? config.hidden_size / config.num_attention_heads

export const decoderFacts = (config: Config): Omit<Architecture, 'start'> => ({
  width: config.hidden_size,
  layers: config.num_hidden_layers,
  maxTokens: Math.min(MOST_TOKENS, config.max_position_embeddings),
  bos: config.bos_token_id,
  words: 'embed_tokens.weight',
  plainName: (name) => name.replace(/^model\./, '')
})

/** Gives the function that turns queries or keys by angles that grow with their places. */
export function rotation(config: Config, graph: Graph): (x: Value, places: Places) => Value {
  const [half, rope] = [headSize(config) / 2, config.rope_parameters ?? config.rope_scaling]
  const speeds = range(half).map((at) => {
    const speed = (rope?.rope_theta ?? config.rope_theta) ** (-at / half)
    if (rope?.rope_type !== 'llama3') return speed
    // Llama 3 slows the slow ones further.
    const turns = (rope.original_max_position_embeddings * speed) / (2 * Math.PI)
    const kept = Math.max(
      0,
      Math.min(1, (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor))
    )
    return speed * (kept + (1 - kept) / rope.factor)
  })
  const table = (wave: (angle: number) => number, firstSign: number) =>
    graph.constant(
      stack(
        range(MOST_TOKENS).map((place) =>
          [firstSign, 1].flatMap((sign) => speeds.map((speed) => sign * wave(place * speed)))
        )
      )
    )
  const [cosines, sines] = [table(Math.cos, 1), table(Math.sin, -1)]
  return (x, { own }) => {
    const swapped = concat(slice(x, half, 2 * half), slice(x, 0, half))
    return add(multiply(x, cast(gather(cosines, own), x.type)), multiply(swapped, cast(gather(sines, own), x.type)))
  }
}

/** A token sees itself and those before it, up to `window` in all. */
export function causal(scores: Value, { distances }: Places, window = MOST_TOKENS): Value {
  const back = cast(distances, 'float32')
  const hidden = add(clip(multiply(back, -1), 0, 1), clip(add(back, 1 - window), 0, 1))
  return add(scores, cast(multiply(hidden, RULED_OUT), scores.type))
}

/** Each row at a mean square of 1, times the gain. The squares would overflow half precision. */
export function rmsNorm(x: Value, gain: Value, epsilon: number): Value {
  const full = cast(x, 'float32')
  const size = sqrt(add(multiply(sum(multiply(full, full)), 1 / (x.shape[1] as number)), epsilon))
  return multiply(cast(divide(full, size), x.type), gain)
}

export function gatedFeedForward(parts: Parts, prefix: string, x: Value, activation: (x: Value) => Value): Value {
  const [gate, up] = parts.linears([`${prefix}.gate_proj`, `${prefix}.up_proj`], x)
  return parts.linears([`${prefix}.down_proj`], multiply(activation(gate!), up!))[0]!
}

export function selfAttention(
  parts: Parts,
  prefix: string,
  x: Value,
  heads: number,
  scoring: Scoring,
  rows?: Value
): Value {
  const [query, key, value] = parts.linears(
    ['q', 'k', 'v'].map((name) => `${prefix}.${name}_proj`),
    x
  )
  const context = parts.attend(query!, key!, value!, heads, scoring)
  return parts.linears([`${prefix}.o_proj`], rows ? gather(context, rows) : context)[0]!
}
