import { z } from 'zod'
import { entryKey } from '../../lexicon/lexicon.ts'
import { seeded } from '../../random.ts'
import { EncoderOptions, pinEncoder, ROBERTA, vectorsFor } from '../encoder-options.ts'
import { candidateSynsets } from '../space.ts'
import type { Fitting, System } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import type { VectorCache } from '../../nn/vector-cache.ts'
import { exampleUses, glossVectors, prepareEvidence } from './evidence.ts'
import { trainHead } from './head.ts'
import { type Head, loadBlend, saveBlend, synsetVectors } from './model.ts'
import { Prototypes } from './prototypes.ts'
import { readyMadeFor } from './ready-made.ts'
import { standardise, standardOf } from '../../nn/standard.ts'

export const BlendOptions = EncoderOptions.extend({
  width: z.coerce
    .number()
    .int()
    .min(8)
    .max(2048)
    .default(512)
    .describe('the dimensions in which uses and senses are compared'),
  epochs: z.coerce.number().int().min(1).max(100).default(3).describe('passes over the training uses'),
  heads: z.coerce.number().int().min(1).max(20).default(1).describe('how many to train and average'),
  start: z.enum(['auto', 'scratch']).default('auto').describe('auto goes on from the ready-made model where that fits'),
  examples: z.enum(['yes', 'no']).default('yes').describe("whether to learn from the lexicon's examples too")
})
export type BlendOptions = z.infer<typeof BlendOptions>

export async function fitBlend(
  { uses, entries, seed, stage }: Fitting,
  options: Omit<BlendOptions, 'start'>,
  vectors: VectorCache,
  workshop: Workshop
) {
  await workshop.job.progress(stage)
  const synsets = candidateSynsets(workshop, entries)
  const all = [...uses, ...(options.examples === 'yes' ? exampleUses(workshop, synsets) : [])]
  const [useVectors, glosses] = [await vectors.get(all, workshop.job), await glossVectors(workshop, vectors, synsets)]
  const inputs = vectors.encoder.width
  // With hardly any uses, the lemmas in the glosses show what a word's vector is usually like.
  const useStandard = standardOf(
    all.length < 50 ? [...useVectors, ...glosses.map((gloss) => gloss.subarray(0, inputs))] : useVectors
  )
  const glossStandard = standardOf(glosses)
  standardise(useVectors, useStandard)
  standardise(glosses, glossStandard)

  const prototypes = new Prototypes(inputs)
  const lessons = all.map((use, index) => ({
    ...use,
    vector: useVectors[index]!,
    synsets: use.senses.map((id) => workshop.lexicon.sense(id)!.synset)
  }))
  for (const lesson of lessons) prototypes.add(lesson.synsets, lesson.vector)
  // An example with another of the synset's lemmas shapes its prototype, but that lemma's other senses are not at hand.
  const known = new Set(entries.map(entryKey))
  const material = {
    lessons: lessons.filter((lesson) => known.has(entryKey(lesson))),
    glosses: new Map(synsets.map((id, index) => [id, glosses[index]!])),
    prototypes
  }
  const maps = await trainHead(material, { ...options, inputs }, workshop, seeded('blend', seed), stage)
  const head = { useStandard, glossStandard, ...Object.fromEntries(maps) } as Head
  const made = await synsetVectors(
    workshop,
    head,
    glosses,
    synsets.map((id) => prototypes.of(id))
  )
  return saveBlend(head, new Map(synsets.map((id, index) => [id, made[index]!])))
}

export const blend: System<BlendOptions> = {
  description: "A small head over a frozen encoder, which blends each sense's gloss with its uses",
  options: BlendOptions,
  pace: { fit: 0.7, encode: 7 },
  refits: true,
  pin: pinEncoder(ROBERTA),
  readyMade: (entries, options, workshop) =>
    options.start === 'auto' && options.examples === 'yes' ? readyMadeFor(entries, options, workshop) : undefined,
  async prepare(uses, options, workshop) {
    const vectors = await vectorsFor(options, workshop)
    await vectors.prepare(uses, workshop.job)
    await prepareEvidence(workshop, vectors, candidateSynsets(workshop, uses))
  },
  fit: async (fitting, options, workshop) => fitBlend(fitting, options, await vectorsFor(options, workshop), workshop),
  load: async (bytes, options, workshop) => loadBlend(bytes, options, await vectorsFor(options, workshop), workshop)
}
