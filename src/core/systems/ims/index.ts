import { bisectLeft } from 'd3'
import { z } from 'zod'
import { entryKey } from '../../lexicon/lexicon.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import { type Data, stack, type Tensor, vector } from '../../nn/tensor.ts'
import { seeded } from '../../random.ts'
import { isAmbiguous } from '../batches.ts'
import { countSenses, frequencyScore } from '../mfs.ts'
import type { System } from '../system.ts'
import { featuresOf } from './features.ts'
import { trainSvm } from './svm.ts'

/** Margins lie between about −1 and 1, which would make flat probabilities. */
const SCALE = 2
/** The margin of a sense that the train tags never gave its lemma. */
const UNSEEN = -2

const Options = z.object({
  cost: z.coerce.number().positive().default(0.1).describe("of a margin's violation in the SVM")
})

export const ims: System<z.infer<typeof Options>> = {
  description: 'A linear SVM per lemma, on the parts of speech nearby, local collocations and the surrounding words',
  paper: { authors: 'Zhong and Ng 2010', all: 68.9, verbs: 55.1 },
  options: Options,
  pace: { fit: 0.1 },

  /** Per lemma with several senses in use: its features' hashes in order, and weights [senses, features]. */
  async fit({ uses, seed, stage }, { cost }, { lexicon, job }) {
    const [tensors, senses] = [[] as [string, Tensor<Data>][], [] as [string, string[]][]]
    const lemmas = Map.groupBy(uses.filter(isAmbiguous(lexicon)), entryKey)
    for (const [key, same] of lemmas) {
      await job.progress(stage, senses.length, lemmas.size)
      const seen = [...countSenses(same).keys()]
      senses.push([key, seen])
      if (seen.length < 2) continue
      const hashes = same.map((use) => featuresOf(lexicon, use))
      const features = Float32Array.from(new Set(hashes.flat())).toSorted()
      const examples = hashes.map((own) => Int32Array.from(own, (one) => bisectLeft(features, one)))
      const random = seeded('ims', seed, key)
      const { data, shape } = stack(
        seen.map((sense) =>
          trainSvm(
            examples,
            same.map((use) => use.senses.includes(sense)),
            features.length,
            cost,
            random
          )
        )
      )
      tensors.push([`features ${key}`, vector(features)], [`weights ${key}`, { data: new Float16Array(data), shape }])
    }
    return toSafetensors(tensors, { senses: JSON.stringify(senses) })
  },

  async load(bytes, _, workshop) {
    const file = Safetensors.from(bytes, 'The model')
    const senses = new Map<string, string[]>(JSON.parse(file.metadata.senses!))
    return {
      async score(uses) {
        const { lexicon } = workshop
        const scores = new Map<unknown, Float32Array>()
        for (const [key, same] of Map.groupBy(uses, entryKey)) {
          const seen = senses.get(key)
          const [features, weights] = file.has(`features ${key}`)
            ? ['features', 'weights'].map((name) => file.tensor(`${name} ${key}`).data)
            : []
          for (const use of same) {
            const known = features
              ? featuresOf(lexicon, use)
                  .map((one) => [one, bisectLeft(features, one)] as const)
                  .filter(([one, place]) => features[place] === one)
              : []
            const margin = (line: number) =>
              known.reduce((sum, [, place]) => sum + weights![line * features!.length + place]!, 0)
            scores.set(
              use,
              Float32Array.from(lexicon.candidates(use), (sense) =>
                !seen
                  ? frequencyScore(0, sense)
                  : SCALE * (seen.includes(sense.id) ? margin(seen.indexOf(sense.id)) : UNSEEN)
              )
            )
          }
        }
        return uses.map((use) => scores.get(use)!)
      },
      save: () => bytes
    }
  }
}
