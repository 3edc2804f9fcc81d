import type { Marked } from '../formats/mcl-wic.ts'
import { type Target, tokensUnder } from '../nn/sequences.ts'
import type { VectorCache } from '../nn/vector-cache.ts'
import type { Job } from '../job.ts'

export const POOLINGS = ['mean', 'max', 'first'] as const
export type Pooling = (typeof POOLINGS)[number]

/** Each subword of a use's target, or of its whole sentence, as a target of its own. */
export function subwordsOf({ encoder }: VectorCache, { text, spans }: Marked, isWhole = false): Target[] {
  const tokens = encoder.transformer.tokenizer.tokenize(text)
  const own = (isWhole ? tokens : tokensUnder(tokens, spans).map((at) => tokens[at]!)).filter(
    ({ start, end }) => end > start
  )
  return own.length > 0 ? own.map(({ start, end }) => ({ text, spans: [[start, end]] })) : [{ text, spans }]
}

/** One vector per use. The mean is the encoder's own, so that a project's cached vectors serve. */
export async function pooled(
  vectors: VectorCache,
  uses: Marked[],
  pooling: Pooling,
  job: Job
): Promise<Float32Array[]> {
  if (pooling === 'mean') return vectors.get(uses, job)
  const subwords = uses.map((use) => subwordsOf(vectors, use).slice(0, pooling === 'first' ? 1 : undefined))
  const found = await vectors.get(subwords.flat(), job)
  let end = 0
  return subwords.map(({ length }) =>
    found.slice(end, (end += length)).reduce((most, own) => most.map((value, at) => Math.max(value, own[at]!)))
  )
}
