// The plain cross-encoder, on an encoder or a decoder: a head on the summing position says true or false of each candidate.
import { hash } from 'node:crypto'
import { range } from 'd3'
import { z } from 'zod'
import { inBatches } from '../../collections.ts'
import { sentenceKey } from '../../fingerprint.ts'
import { type Sense, synsetOf } from '../../lexicon/lexicon.ts'
import { Encoder } from '../../nn/encoder.ts'
import { crossEntropy, linear, multiply, RULED_OUT, total } from '../../nn/ops.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import type { Sequence } from '../../nn/sequences.ts'
import { dot, normal, row, scalar, stack, zeros } from '../../nn/tensor.ts'
import type { Transformer } from '../../nn/transformer.ts'
import { tunable, withTuning } from '../../nn/tuning.ts'
import { seeded, shuffled } from '../../random.ts'
import { spaced } from '../../text.ts'
import { isAmbiguous } from '../batches.ts'
import { EncoderOptions, ROBERTA, settingsFor, transformerFor } from '../encoder-options.ts'
import { fineTune, pinToDevice, tuningOptions, tuningSettings } from '../fine-tuning.ts'
import type { System, TaggedUse, Use } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import { pairsFor } from './pairs.ts'

/** Above this many weights, a model trains with LoRA. */
const LARGE = 500e6
const CHECKED_BATCHES = 8
const [HEAD, BIAS] = ['head.weight', 'head.bias']

const shared = tuningOptions({ layers: 2, passes: 3 })
export const TwoWayOptions = EncoderOptions.extend({
  ...shared,
  tune: shared.tune.unwrap().optional().describe(shared.tune.description!),
  context: z.coerce.number().int().min(2).max(256).default(32).describe('tokens read on each side of the target'),
  wrong: z.coerce.number().int().min(1).default(3).describe('how many wrong senses of a use are learned in a pass')
})
type Options = z.infer<typeof TwoWayOptions>

const lastLayer = (count: number) => [count]

/** `target: definition, example`. The example is never the use's own sentence, nor any other item of the project. */
export function glossFor({ lexicon, isItem }: Workshop, use: Use, sense: Sense): string {
  const { definition, examples } = synsetOf(lexicon, sense)
  const example = examples.find((text) => !isItem(text) && sentenceKey(text) !== sentenceKey(use.text))
  return `${spaced(use.lemma)}: ${[definition, example].filter(Boolean).join(', ')}`
}

function sequencesOf(
  transformer: Transformer,
  asked: [Use, readonly Sense[]][],
  { context }: Options,
  workshop: Workshop
): Sequence[] {
  const reach = { context, gloss: 2 * context, note: 0 }
  return asked
    .flatMap(([use, senses]) =>
      pairsFor(
        transformer,
        use,
        senses.map((sense) => glossFor(workshop, use, sense)),
        reach
      )
    )
    .map(({ ids, summary }, index) => ({ ids, targets: [{ index, rows: [summary] }] }))
}

export const twoWay: System<Options> = {
  description: 'An encoder or a decoder that reads the sentence with one gloss and says true or false',
  paper: { authors: 'Chen, Lian and Hsieh 2026' },
  options: TwoWayOptions,
  pace: { fit: 2000, score: 260 },
  isCostly: true,

  async pin(given, workshop) {
    const options = await pinToDevice(ROBERTA)(given, workshop)
    const { weightCount } = await transformerFor(options, workshop)
    return { ...options, tune: options.tune ?? (weightCount > LARGE ? 'lora' : 'full') }
  },

  async fit(fitting, given, workshop) {
    const [{ lexicon }, options, random] = [workshop, { ...given, tune: given.tune! }, seeded('two-way', fitting.seed)]
    const transformer = await transformerFor(options, workshop)
    const settings = await tuningSettings(options, settingsFor(options, transformer, lastLayer), workshop)
    const { graph, pooled, feedsOf } = await tunable(transformer, { ...settings, isPadded: true }, [], random)
    const head = graph.parameter(HEAD, normal([2, transformer.architecture.width], 0.005, random))
    const scores = linear(pooled, head, graph.parameter(BIAS, zeros(2)))
    const batchesOf = (uses: TaggedUse[]) =>
      inBatches(
        shuffled(uses.filter(isAmbiguous(lexicon)), random),
        Math.ceil(options.batch / ((options.wrong + 1) * 3 * options.context))
      )
    const weights = await fineTune(
      {
        name: 'two-way',
        loss: multiply(total(crossEntropy(scores, graph.input('right', ['uses', 2]))), graph.input('share', [])),
        batches: range(options.passes).flatMap(() => batchesOf(fitting.uses)),
        checks: batchesOf(fitting.validation).slice(0, CHECKED_BATCHES),
        feedsOf(batch, draw, isTraining) {
          const asked = batch.map((use): [TaggedUse, Sense[]] => {
            const { right = [], wrong = [] } = Object.groupBy(lexicon.candidates(use), ({ id }) =>
              use.senses.includes(id) ? 'right' : 'wrong'
            )
            return [use, [...right, ...shuffled(wrong, draw).slice(0, options.wrong)]]
          })
          const right = asked.flatMap(([use, senses]) =>
            senses.map(({ id }) => (use.senses.includes(id) ? [RULED_OUT, 0] : [0, RULED_OUT]))
          )
          const { feeds } = feedsOf(sequencesOf(transformer, asked, options, workshop), isTraining ? draw : undefined)
          return { ...feeds, right: stack(right), share: scalar(1 / right.length) }
        }
      },
      fitting,
      options,
      workshop
    )
    return toSafetensors(weights)
  },

  /** A score is the log odds of true, so above 0 the sequence counts as true. */
  async load(bytes, options, workshop) {
    const weights = Safetensors.from(bytes, 'The model').all()
    const transformer = await withTuning(await transformerFor(options, workshop), weights, hash('sha256', bytes))
    const { provider } = await workshop.device()
    const encoder = await workshop.own(
      Promise.resolve(new Encoder(transformer, settingsFor(options, transformer, lastLayer), provider))
    )
    const logit = (vector: Float32Array, answer: number) =>
      dot(row(weights.get(HEAD)!, answer), vector) + weights.get(BIAS)!.data[answer]!
    return {
      async score(uses) {
        const { lexicon, job } = workshop
        const asked = uses.map((use): [Use, readonly Sense[]] => [
          use,
          isAmbiguous(lexicon)(use) ? lexicon.candidates(use) : []
        ])
        const sequences = sequencesOf(transformer, asked, options, workshop)
        const scores = new Float32Array(sequences.length)
        let [done, end] = [0, 0]
        for await (const batch of encoder.batches(sequences)) {
          for (const { index, vector } of batch) scores[index] = logit(vector, 1) - logit(vector, 0)
          await job.progress('Reading pairs of sentence and gloss', (done += batch.length), sequences.length)
        }
        return asked.map(([use, { length }]) =>
          length > 0 ? scores.slice(end, (end += length)) : new Float32Array(lexicon.candidates(use).length)
        )
      },
      save: () => bytes
    }
  }
}
