// A word-in-context model as a whole: trained on pairs, kept in one file, and asked about other pairs.
import { hash } from 'node:crypto'
import { mean } from 'd3'
import { z } from 'zod'
import { shareInterval } from '../analysis/statistics.ts'
import { inBatches } from '../collections.ts'
import type { WicPair } from '../formats/mcl-wic.ts'
import { Safetensors, toSafetensors } from '../nn/safetensors.ts'
import type { Tensor } from '../nn/tensor.ts'
import { weightsUnder, withTuning } from '../nn/tuning.ts'
import type { VectorCache } from '../nn/vector-cache.ts'
import { EncoderOptions, MULTILINGUAL, pinEncoder, vectorsFor } from '../systems/encoder-options.ts'
import { tuningOptions } from '../systems/fine-tuning.ts'
import type { Workshop } from '../systems/workshop.ts'
import { ClassifierOptions, classify, fitClassifier, type VectorPair } from './classifier.ts'
import { pooled } from './pooling.ts'
import { findSpans, fitSpans, overlaps } from './span.ts'
import { tuneOnPairs } from './tuning.ts'

export const WicOptions = EncoderOptions.extend({
  method: z
    .enum(['classifier', 'span'])
    .default('classifier')
    .describe("classifies the pair, or finds the first target's match in the second sentence"),
  ...ClassifierOptions.shape,
  ...tuningOptions({ layers: 3, passes: 0 })
})
export type WicOptions = z.infer<typeof WicOptions>

export interface WicModel {
  options: WicOptions
  weights: Map<string, Tensor>
}

const ENCODER = 'encoder:'

/** By the encoder as the model has changed it. */
async function vectorsOf({ options, weights }: WicModel, workshop: Workshop): Promise<VectorCache> {
  const frozen = await vectorsFor(options, workshop)
  const tuning = weightsUnder(ENCODER, weights)
  if (tuning.size === 0) return frozen
  const { transformer, settings } = frozen.encoder
  return workshop.vectors(await withTuning(transformer, tuning, hash('sha256', toSafetensors(tuning))), settings)
}

async function vectorPairs(pairs: WicPair[], vectors: VectorCache, { pooling }: WicOptions, { job }: Workshop) {
  return inBatches(
    await pooled(
      vectors,
      pairs.flatMap(({ uses }) => uses),
      pooling,
      job
    ),
    2
  ) as VectorPair[]
}

/** The encoder is multilingual by default, since the task trains on English and asks in other languages. */
export const pinWic = (options: WicOptions, workshop: Workshop): Promise<WicOptions> =>
  pinEncoder(MULTILINGUAL)(options, workshop)

/** For pinned options. */
export async function trainWic(
  pairs: WicPair[],
  options: WicOptions,
  seed: number,
  workshop: Workshop
): Promise<WicModel> {
  if (new Set(pairs.map(({ isSame }) => isSame)).size < 2)
    throw new Error('Training needs pairs that mean the same and pairs that do not.')
  if (options.passes === 0 && (options.minutes ?? options.rate))
    throw new Error('The encoder stays frozen, so --minutes and --rate would do nothing. Give --passes too.')
  const tuning =
    options.passes > 0 ? await tuneOnPairs(pairs, await vectorsFor(options, workshop), options, seed, workshop) : []
  const weights = new Map(Array.from(tuning, ([name, tensor]) => [ENCODER + name, tensor]))
  const vectors = await vectorsOf({ options, weights }, workshop)
  const head =
    options.method === 'span'
      ? await fitSpans(pairs, vectors, seed, workshop)
      : await fitClassifier(
          await vectorPairs(pairs, vectors, options, workshop),
          pairs.map(({ isSame }) => isSame!),
          options,
          seed,
          workshop
        )
  return { options, weights: new Map([...weights, ...head]) }
}

export const saveWic = ({ options, weights }: WicModel): Uint8Array =>
  toSafetensors(weights, { wic: JSON.stringify(options) })

export function openWic(file: string): WicModel {
  const saved = Safetensors.open(file)
  if (!saved.metadata.wic) throw new Error(`${file} is not a word-in-context model.`)
  return { options: WicOptions.parse(JSON.parse(saved.metadata.wic)), weights: saved.all() }
}

/** By span prediction, a pair means the same if a span is found and it is on the second target. */
export async function predictWic(
  pairs: WicPair[],
  { options, weights }: WicModel,
  workshop: Workshop
): Promise<{ isSame: boolean; isOnTarget?: boolean; chance?: number }[]> {
  const vectors = await vectorsOf({ options, weights }, workshop)
  if (options.method === 'classifier')
    return classify(await vectorPairs(pairs, vectors, options, workshop), weights, options)
  return (await findSpans(pairs, weights, vectors, workshop)).map(({ span, isFound, chance }, at) => {
    const isOnTarget = overlaps(span, pairs[at]!.uses[1].spans)
    return { isSame: isFound && isOnTarget, isOnTarget, chance }
  })
}

/** In percent. `spans` tells how often the best span is on the target, among the pairs that mean the same. */
export async function evaluateWic(pairs: WicPair[], model: WicModel, workshop: Workshop) {
  const answers = await predictWic(pairs, model, workshop)
  const [right, same] = [
    answers.filter(({ isSame }, at) => isSame === pairs[at]!.isSame).length,
    answers.filter((_, at) => pairs[at]!.isSame)
  ]
  return {
    items: pairs.length,
    accuracy: (100 * right) / pairs.length,
    interval: shareInterval(right, pairs.length).map((share) => 100 * share) as [number, number],
    baseline: (100 * Math.max(same.length, pairs.length - same.length)) / pairs.length,
    spans:
      model.options.method === 'span'
        ? {
            found: mean(same, ({ isOnTarget }) => 100 * Number(isOnTarget)) ?? 0,
            chance: mean(same, ({ chance }) => 100 * chance!) ?? 0
          }
        : null
  }
}
