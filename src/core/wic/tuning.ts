// Fine-tunes the encoder so that two uses lie close if they mean the same. The classifier then learns on its vectors.
import { mean, range } from 'd3'
import { inBatches } from '../collections.ts'
import type { WicPair } from '../formats/mcl-wic.ts'
import {
  concat,
  crossEntropy,
  multiply,
  normalise,
  reshape,
  RULED_OUT,
  slice,
  subtract,
  sum,
  total
} from '../nn/ops.ts'
import { toSequences } from '../nn/sequences.ts'
import { dot, scalar, stack, type Tensor, toUnitLength } from '../nn/tensor.ts'
import { tunable } from '../nn/tuning.ts'
import type { VectorCache } from '../nn/vector-cache.ts'
import { seeded, shuffled } from '../random.ts'
import { standardise, standardised, standardOf } from '../nn/standard.ts'
import { fineTune, type TuningOptions, tuningSettings } from '../systems/fine-tuning.ts'
import type { Workshop } from '../systems/workshop.ts'

/** In training, a use is read with this many tokens around it, since a batch is padded to its longest. */
const USE_TOKENS = 24
/** From a cosine's distance to the threshold to the log odds of "the same". */
const SCALE = 12
/** Pairs that set the standard and the threshold, and the most on which the weights to keep are chosen. */
const [SAMPLE, CHECKED] = [400, 240]

export async function tuneOnPairs(
  pairs: WicPair[],
  vectors: VectorCache,
  options: TuningOptions,
  seed: number,
  workshop: Workshop
): Promise<Map<string, Tensor>> {
  const [{ transformer, settings, width }, random] = [vectors.encoder, seeded('wic tuning', seed)]
  const sample = await vectors.get(
    shuffled(pairs, random)
      .slice(0, SAMPLE)
      .flatMap(({ uses }) => uses),
    workshop.job
  )
  await vectors.encoder.close()
  const standard = standardOf(sample)
  const threshold = mean(inBatches(standardise(sample, standard).map(toUnitLength), 2), ([a, b]) => dot(a!, b!))!

  const tuning = { ...(await tuningSettings(options, settings, workshop)), isPadded: true }
  const { graph, pooled, feedsOf } = await tunable(transformer, tuning, [], random)
  const right = graph.input('right', ['pairs', 2])
  const both = reshape(normalise(standardised(pooled, standard)), ['pairs', 2 * width])
  const odds = multiply(
    subtract(sum(multiply(slice(both, 0, width), slice(both, width, 2 * width))), graph.constant(scalar(threshold))),
    SCALE
  )

  // Pairs share their first sentence, and go together.
  const share = Math.min(0.1, CHECKED / pairs.length)
  const { held = [], kept = [] } = Object.groupBy(pairs, ({ uses }) =>
    seeded('wic', seed, uses[0].text)() < share ? 'held' : 'kept'
  )
  const size = Math.ceil(options.batch / (2 * USE_TOKENS))
  return fineTune(
    {
      name: 'wic',
      loss: multiply(total(crossEntropy(concat(multiply(odds, 0), odds), right)), graph.input('share', [])),
      batches: range(options.passes).flatMap(() => inBatches(shuffled(kept, random), size)),
      checks: inBatches(held, size),
      feedsOf(batch, draw, isTraining) {
        const sequences = batch.flatMap(({ uses }) =>
          uses.flatMap((use) => toSequences(transformer, [use], USE_TOKENS))
        )
        return {
          ...feedsOf(sequences, isTraining ? draw : undefined).feeds,
          right: stack(batch.map(({ isSame }) => (isSame ? [RULED_OUT, 0] : [0, RULED_OUT]))),
          share: scalar(1 / batch.length)
        }
      }
    },
    { uses: kept, validation: held, seed },
    options,
    workshop
  )
}
