import { hash } from 'node:crypto'
import { z } from 'zod'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import { withTuning } from '../../nn/tuning.ts'
import { blend, BlendOptions, fitBlend } from '../blend/index.ts'
import { headOf, loadBlend } from '../blend/model.ts'
import { ROBERTA, vectorsFor } from '../encoder-options.ts'
import { pinToDevice, tuningOptions } from '../fine-tuning.ts'
import { distinctEntries } from '../space.ts'
import type { Model, System } from '../system.ts'
import { withDiscourse } from './discourse.ts'
import { tune, USE_MAP } from './tune.ts'

const Options = BlendOptions.omit({ start: true }).extend({
  epochs: BlendOptions.shape.epochs.unwrap().default(6).describe(BlendOptions.shape.epochs.description!),
  ...tuningOptions({ layers: 3, passes: 2 })
})
type Options = z.infer<typeof Options>

/** The model is blend's, followed by the tuned weights, each a safetensors file. The first 4 bytes give blend's length. */
function joined(head: Uint8Array, tuning: Uint8Array): Uint8Array {
  const length = Buffer.alloc(4)
  length.writeUInt32LE(head.length)
  return Buffer.concat([length, head, tuning])
}

export const best: System<Options> = {
  description: "blend with a fine-tuned encoder, which also heeds the word's other uses in the document",
  options: Options,
  pace: { fit: 20, encode: 7 },
  refits: true,
  isCostly: true,
  pin: pinToDevice(ROBERTA, ROBERTA),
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
    return joined(
      bytes,
      toSafetensors(
        await tune({ encoder, head: headOf(Safetensors.from(bytes, 'The model')), synsets }, fitting, options, workshop)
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
