// Two encoders, one for uses and one for glosses. Each ends in a linear map, and the maps first learn on frozen vectors.
import { hash } from 'node:crypto'
import { range } from 'd3'
import { z } from 'zod'
import { inBatches } from '../collections.ts'
import { type Entry, entryKey } from '../lexicon/lexicon.ts'
import { Graph } from '../nn/graph.ts'
import { reshape } from '../nn/ops.ts'
import { Safetensors, toSafetensors } from '../nn/safetensors.ts'
import { toSequences } from '../nn/sequences.ts'
import { reusedMatrices } from '../nn/tensor.ts'
import { tunable, weightsUnder, withTuning } from '../nn/tuning.ts'
import { type Random, seeded, shuffled } from '../random.ts'
import { candidateTables, drawUses, isAmbiguous } from './batches.ts'
import { candidateLoss, SCALE } from './blend/head.ts'
import { EncoderOptions, ROBERTA, vectorsFor } from './encoder-options.ts'
import { fineTune, pinToDevice, tuningOptions, tuningSettings } from './fine-tuning.ts'
import { applyMap, fitMaps, ownGlossVectors, type Side, targetsOfGlosses, throughMap } from './gloss-maps.ts'
import { countSenses } from './mfs.ts'
import { candidateSynsets, scoreByCosine } from './space.ts'
import type { System, TaggedUse, Use } from './system.ts'

/** In training, a use is read with this many tokens around it, since a batch is padded to its longest. */
const USE_TOKENS = 40
/** Uses of one lemma go together, so that they share the encoding of its glosses. */
const USES_TOGETHER = 6
const CHECKED_BATCHES = 12

const Options = EncoderOptions.extend(tuningOptions({ layers: 1, passes: 2 }))
type Options = z.infer<typeof Options>

function byLemma(uses: TaggedUse[], { batch }: Options, random: Random): TaggedUse[][] {
  const runs = [...Map.groupBy(uses, entryKey).values()].flatMap((same) => inBatches(same, USES_TOGETHER))
  return inBatches(shuffled(runs, random).flat(), Math.ceil(batch / USE_TOKENS))
}

export const bem: System<Options> = {
  description: 'Two trained encoders, one for the use and one for glosses; the nearest gloss wins',
  paper: { authors: 'Blevins and Zettlemoyer 2020', all: 79, verbs: 68.5 },
  options: Options,
  pace: { fit: 60, encode: 6 },
  isCostly: true,
  pin: pinToDevice(ROBERTA),

  async fit(fitting, options, workshop) {
    const { lexicon } = workshop
    const [lessons, checked] = [fitting.uses, fitting.validation].map((uses) => uses.filter(isAmbiguous(lexicon))) as [
      TaggedUse[],
      TaggedUse[]
    ]
    const vectors = await vectorsFor(options, workshop)
    const start = await fitMaps(fitting, vectors, workshop)
    const { transformer, settings, width } = vectors.encoder

    const [graph, random, counts, matrix] = [
      new Graph(),
      seeded('bem tuning', fitting.seed),
      countSenses(fitting.uses),
      reusedMatrices()
    ]
    // The word table stays frozen, which spares tokenising everything ahead.
    const tuning = await tuningSettings(options, settings, workshop)
    const tower = (name: string) =>
      tunable(transformer, { ...tuning, isPadded: true, tower: { graph, name: `${name}:` } }, [], random)
    const [use, gloss] = [await tower('use'), await tower('gloss')]
    graph.input('prior', ['uses', 'senses'])
    const uses = throughMap(start, 'use', reshape(use.pooled, ['uses', width]))
    const glosses = throughMap(start, 'gloss', reshape(gloss.pooled, ['senses', 2 * width]))
    const weights = await fineTune(
      {
        name: 'bem',
        loss: candidateLoss(uses, glosses),
        batches: range(options.passes).flatMap(() => byLemma(drawUses(lessons, counts, random), options, random)),
        checks: byLemma(checked, options, random).slice(0, CHECKED_BATCHES),
        feedsOf(batch, draw, isTraining) {
          const { senses, tables } = candidateTables(lexicon, batch, counts, matrix, { isCounted: isTraining })
          const read = (model: typeof use, groups: Parameters<typeof toSequences>[1][]) =>
            model.feedsOf(
              groups.flatMap((targets) => toSequences(transformer, targets, USE_TOKENS)),
              isTraining ? draw : undefined
            ).feeds
          return {
            ...tables,
            ...read(
              use,
              batch.map((one) => [one])
            ),
            ...read(
              gloss,
              senses.map(({ synset }) => targetsOfGlosses(workshop, [synset]))
            )
          }
        }
      },
      fitting,
      options,
      workshop
    )
    return toSafetensors(new Map([...start, ...weights]))
  },

  async load(bytes, options, workshop) {
    const weights = Safetensors.from(bytes, 'The model').all()
    const { transformer, settings } = (await vectorsFor(options, workshop)).encoder
    async function tower(name: Side) {
      const vectors = await workshop.vectors(
        await withTuning(transformer, weightsUnder(`${name}:`, weights), `${name} ${hash('sha256', bytes)}`),
        settings
      )
      const mapped = (rows: Float32Array[]) => applyMap(weights, name, rows, workshop)
      return { vectors, mapped }
    }
    const [use, gloss] = [await tower('use'), await tower('gloss')]
    const space = {
      uses: async (uses: Use[]) => use.mapped(await use.vectors.get(uses, workshop.job)),
      senses: async (entry: Entry) =>
        gloss.mapped(await ownGlossVectors(gloss.vectors, candidateSynsets(workshop, [entry]), workshop))
    }
    return {
      space,
      async score(uses) {
        const synsets = candidateSynsets(workshop, uses.filter(isAmbiguous(workshop.lexicon)))
        await gloss.vectors.prepare(targetsOfGlosses(workshop, synsets), workshop.job, 'Encoding glosses')
        return scoreByCosine(workshop, space, uses, SCALE)
      },
      save: () => bytes
    }
  }
}
