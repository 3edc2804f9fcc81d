import { hash } from 'node:crypto'
import { z } from 'zod'
import { cachePath } from '../../cache.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import { withTuning } from '../../nn/tuning.ts'
import { blend, BlendOptions, fitBlend } from '../blend/index.ts'
import { headOf, loadBlend } from '../blend/model.ts'
import { pinEncoder, ROBERTA, vectorsFor } from '../encoder-options.ts'
import { distinctEntries } from '../space.ts'
import type { Model, System } from '../system.ts'
import { withDiscourse } from './discourse.ts'
import { tune, USE_MAP } from './tune.ts'

const Options = BlendOptions.omit({ start: true }).extend({
  epochs: BlendOptions.shape.epochs.unwrap().default(6).describe(BlendOptions.shape.epochs.description!),
  tune: z.enum(['upper', 'lora', 'full']).default('upper').describe("which of the encoder's weights train"),
  layers: z.coerce.number().int().min(1).default(3).describe('how many layers count as upper'),
  rank: z.coerce.number().int().min(1).max(256).default(8).describe("of LoRA's additions"),
  rate: z.coerce
    .number()
    .positive()
    .optional()
    .describe('the peak learning rate: 0.0001 for upper, 0.0005 for lora, 0.00003 for full'),
  passes: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .default(2)
    .describe('of the fine-tuning over the training sentences'),
  batch: z.coerce.number().int().min(16).max(16384).default(1536).describe('tokens in a step'),
  minutes: z.coerce.number().positive().optional().describe('the most that the fine-tuning may take')
})
type Options = z.infer<typeof Options>

const RATES = { upper: 1e-4, lora: 5e-4, full: 3e-5 }

/** The model is blend's, followed by the tuned weights, each a safetensors file. The first 4 bytes give blend's length. */
function joined(head: Uint8Array, tuning: Uint8Array): Uint8Array {
  const length = Buffer.alloc(4)
  length.writeUInt32LE(head.length)
  return Buffer.concat([length, head, tuning])
}

export const best: System<Options> = {
  description: "blend with a fine-tuned encoder, which also heeds the word's other uses in the document",
  options: Options,
  refits: true,
  isCostly: true,
  pin: pinEncoder(ROBERTA),
  prepare: (uses, options, workshop) => blend.prepare!(uses, { ...options, start: 'scratch' }, workshop),

  async fit(fitting, options, workshop) {
    const vectors = await vectorsFor(options, workshop)
    const bytes = await fitBlend(fitting, options, vectors, workshop)
    const { space } = loadBlend(bytes, options, vectors, workshop)
    const synsets = new Map<string, Float32Array>()
    for (const entry of distinctEntries([...fitting.uses, ...fitting.validation])) {
      const own = await space!.senses(entry)
      workshop.lexicon.candidates(entry).forEach(({ synset }, index) => synsets.set(synset, own[index]!))
    }
    const { encoder } = vectors
    await encoder.close()
    const plan = {
      from: { upper: Math.max(1, encoder.settings.layers.at(-1)! - options.layers + 1), lora: 1, full: 0 }[
        options.tune
      ],
      rank: options.tune === 'lora' ? options.rank : 0,
      epochs: options.passes,
      minutes: options.minutes,
      batchTokens: options.batch,
      peakRate: options.rate ?? RATES[options.tune],
      checkpoint: cachePath('checkpoints', `${hash('sha256', JSON.stringify([fitting, options]))}.safetensors`)
    }
    return joined(
      bytes,
      toSafetensors(
        await tune({ encoder, head: headOf(Safetensors.from(bytes, 'The model')), synsets }, fitting, plan, workshop)
      )
    )
  },

  async load(bytes, options, workshop) {
    const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true)
    const [vectors, tuningBytes] = [await vectorsFor(options, workshop), bytes.subarray(end)]
    const tuning = Safetensors.from(tuningBytes, 'The model').all()
    const transformer = await withTuning(vectors.encoder.transformer, tuning, hash('sha256', tuningBytes))
    const tuned = {
      vectors: await workshop.vectors(transformer, vectors.encoder.settings),
      useMap: tuning.get(USE_MAP)!
    }
    const withWeights = (model: Model): Model => ({
      ...model,
      score: async (uses) => withDiscourse(uses, await model.score(uses)),
      refit: async (lessons) => withWeights(await model.refit!(lessons)),
      save: () => joined(model.save(), tuningBytes)
    })
    return withWeights(loadBlend(bytes.subarray(4, end), options, vectors, workshop, tuned))
  }
}
