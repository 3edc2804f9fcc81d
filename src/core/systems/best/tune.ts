// Trains the encoder to bring each use nearer to its sense's vector, which stays where `blend` put it.
import { range } from 'd3'
import type { Encoder } from '../../nn/encoder.ts'
import { batchesByLength, toSequences } from '../../nn/sequences.ts'
import { reusedMatrices, stack, type Tensor } from '../../nn/tensor.ts'
import { tunable } from '../../nn/tuning.ts'
import { seeded, shuffled } from '../../random.ts'
import { candidateTables, isAmbiguous } from '../batches.ts'
import { candidateLoss } from '../blend/head.ts'
import type { Head } from '../blend/model.ts'
import { mappedToUnit } from '../../nn/standard.ts'
import { fineTune, type TuningOptions, tuningSettings } from '../fine-tuning.ts'
import { countSenses } from '../mfs.ts'
import type { Fitting } from '../system.ts'
import type { Workshop } from '../workshop.ts'

export const USE_MAP = 'useMap'
const CHECKED_USES = 1000

interface Start {
  encoder: Encoder
  head: Head
  synsets: Map<string, Float32Array>
}

export async function tune(
  { encoder, head, synsets }: Start,
  fitting: Fitting,
  options: TuningOptions,
  workshop: Workshop
): Promise<Map<string, Tensor>> {
  const { lexicon } = workshop
  const checked = fitting.validation.filter(isAmbiguous(lexicon)).slice(0, CHECKED_USES)
  const all = [...checked, ...fitting.uses.filter(isAmbiguous(lexicon))]
  const sequences = toSequences(encoder.transformer, all)
  const { checks = [], lessons = [] } = Object.groupBy(sequences, ({ targets }) =>
    targets[0]!.index < checked.length ? 'checks' : 'lessons'
  )
  const [counts, matrix, random] = [countSenses(fitting.uses), reusedMatrices(), seeded('tuning', fitting.seed)]
  const model = await tunable(
    encoder.transformer,
    await tuningSettings(options, encoder.settings, workshop),
    sequences,
    random
  )
  const uses = mappedToUnit(model.pooled, head.useStandard, model.graph.parameter(USE_MAP, head.useMap))
  const weights = await fineTune(
    {
      name: 'best',
      loss: candidateLoss(uses, model.graph.input('senses', ['senses', head.useMap.shape[0]!])),
      batches: range(options.passes).flatMap(() =>
        shuffled(batchesByLength(shuffled(lessons, random), options.batch), random)
      ),
      checks: batchesByLength(checks, options.batch),
      feedsOf(batch, draw, isTraining) {
        const { feeds, order } = model.feedsOf(batch, isTraining ? draw : undefined)
        const { senses, tables } = candidateTables(
          lexicon,
          order.map((index) => all[index]!),
          counts,
          matrix,
          { isCounted: isTraining }
        )
        return { ...feeds, ...tables, senses: stack(senses.map(({ synset }) => synsets.get(synset)!)) }
      }
    },
    fitting,
    options,
    workshop
  )
  return model.tuningOf(weights)
}
