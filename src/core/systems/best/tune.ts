// Trains the encoder to bring each use nearer to its sense's vector, which stays where `blend` put it.
import { maxIndex, sum } from 'd3'
import type { Encoder } from '../../nn/encoder.ts'
import { toOnnx } from '../../nn/onnx.ts'
import { divide, matmul, normalise, subtract } from '../../nn/ops.ts'
import { type Course, runCourse } from '../../nn/schedule.ts'
import { type Sequence, toSequences } from '../../nn/sequences.ts'
import { Session } from '../../nn/session.ts'
import { dot, reusedMatrices, row, stack, type Tensor, vector } from '../../nn/tensor.ts'
import { Trainer } from '../../nn/trainer.ts'
import { tunable, type TuningSettings } from '../../nn/tuning.ts'
import { seeded } from '../../random.ts'
import { counted } from '../../text.ts'
import { candidateLoss, candidateTables } from '../blend/head.ts'
import type { Head } from '../blend/model.ts'
import { countSenses } from '../mfs.ts'
import type { Fitting } from '../system.ts'
import type { Workshop } from '../workshop.ts'

export const USE_MAP = 'useMap'

interface Start {
  encoder: Encoder
  head: Head
  synsets: Map<string, Float32Array>
}
type Plan = Pick<Course, 'epochs' | 'minutes' | 'batchTokens' | 'peakRate' | 'checkpoint'> &
  Pick<TuningSettings, 'from' | 'rank'>

export async function tune(
  { encoder, head, synsets }: Start,
  { uses, validation, seed }: Fitting,
  plan: Plan,
  workshop: Workshop
): Promise<Map<string, Tensor>> {
  const { lexicon } = workshop
  const { provider } = await workshop.device()
  const isAmbiguous = (use: (typeof uses)[number]) => lexicon.candidates(use).length > 1
  const [lessons, checks] = [uses.filter(isAmbiguous), validation.filter(isAmbiguous)]
  const [sequences, checked] = [toSequences(encoder.transformer, lessons), toSequences(encoder.transformer, checks)]
  const [counts, matrix] = [countSenses(uses), reusedMatrices()]

  async function build(dropout: number) {
    const settings = {
      ...plan,
      layers: encoder.settings.layers,
      dropout,
      isFrozenInt8: provider === 'cpu' && encoder.settings.precision === 'int8'
    }
    const model = await tunable(encoder.transformer, settings, [...sequences, ...checked], seeded('tuning', seed))
    const [mean, deviation] = [0, 1].map((index) => model.graph.constant(vector(row(head.useStandard, index))))
    const mapped = matmul(
      divide(subtract(model.pooled, mean!), deviation!),
      model.graph.parameter(USE_MAP, head.useMap),
      { flipB: true }
    )
    return { ...model, vectors: normalise(mapped) }
  }
  const [training, judging] = [await build(0.1), await build(0)]
  const loss = candidateLoss(training.vectors, training.graph.input('senses', ['senses', head.useMap.shape[0]!]))
  const session = await Session.load(toOnnx(judging.graph, { vectors: judging.vectors }), provider)

  async function judge(weights: Map<string, Tensor>): Promise<number> {
    let right = 0
    for (const same of Map.groupBy(checked, ({ ids }) => ids.length).values()) {
      while (same.length > 0) {
        const { feeds, order } = judging.feedsOf(
          same.splice(0, Math.ceil(plan.batchTokens / same[0]!.ids.length)),
          seeded(seed)
        )
        const { vectors } = await session.run({ ...feeds, ...Object.fromEntries(weights) })
        right += sum(order, (index, place) => {
          const candidates = lexicon.candidates(checks[index]!)
          const best = maxIndex(candidates, ({ synset }) => dot(row(vectors!, place), synsets.get(synset)!))
          return Number(checks[index]!.senses.includes(candidates[best]!.id))
        })
      }
    }
    return right / checks.length
  }

  function step(trainer: Trainer, batch: Sequence[], rate: number, number: number): Promise<number> {
    const { feeds, order } = training.feedsOf(batch, seeded('step', seed, number))
    const { synsets: columns, tables } = candidateTables(
      lexicon,
      order.map((index) => lessons[index]!),
      counts,
      matrix
    )
    return trainer.step({ ...feeds, ...tables, senses: stack(columns.map((id) => synsets.get(id)!)) }, rate)
  }

  try {
    const open: Course['open'] = (resumed) =>
      Trainer.create(loss, provider, { weightDecay: 0.01, clip: 1, large: true }, resumed)
    const { weights, scores, steps, resumedAt } = await runCourse(
      { ...plan, sequences, seed, open, step, judge: checks.length > 0 ? judge : undefined },
      workshop.job
    )
    workshop.remarks.push(
      `It fine-tuned for ${counted(steps, 'step')}${resumedAt > 0 ? `, going on from step ${resumedAt} of an earlier run` : ''}.`
    )
    if (scores.length > 0) {
      workshop.remarks.push(
        `On ${counted(checks.length, 'held-out item')} it scored ${scores.map((score) => (100 * score).toFixed(1)).join(', ')}, from the start on; the best weights were kept.`
      )
    }
    return training.tuningOf(weights)
  } finally {
    await session.close()
  }
}
