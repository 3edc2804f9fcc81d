// What the systems that train an encoder have in common: their options, and the course with its checks.
import { hash } from 'node:crypto'
import { mean } from 'd3'
import { z } from 'zod'
import { cachePath } from '../cache.ts'
import type { EncoderSettings } from '../nn/encoder.ts'
import type { Value } from '../nn/graph.ts'
import { runCourse } from '../nn/schedule.ts'
import { type Feeds, Session } from '../nn/session.ts'
import type { Tensor } from '../nn/tensor.ts'
import { Trainer } from '../nn/trainer.ts'
import type { TuningSettings } from '../nn/tuning.ts'
import { type Random, seeded } from '../random.ts'
import { counted } from '../text.ts'
import { type EncoderOptions, pinEncoder } from './encoder-options.ts'
import type { Workshop } from './workshop.ts'

const RATES = { upper: 1e-4, lora: 5e-4, full: 3e-5 }
const LARGE = 'FacebookAI/roberta-large'
/** A whole schedule would take a CPU many hours. */
export const CPU_MINUTES = 20

export const tuningOptions = (usual: { layers: number; passes: number }) => ({
  tune: z.enum(['upper', 'lora', 'full']).default('upper').describe("which of the encoder's weights train"),
  layers: z.coerce.number().int().min(1).default(usual.layers).describe('how many layers count as upper'),
  rank: z.coerce.number().int().min(1).max(256).default(8).describe("of LoRA's additions"),
  rate: z.coerce
    .number()
    .positive()
    .optional()
    .describe('the peak learning rate: 0.0001 for upper, 0.0005 for lora, 0.00003 for full'),
  passes: z.coerce
    .number()
    .int()
    .min(0)
    .max(1000)
    .default(usual.passes)
    .describe('of the fine-tuning over the training uses'),
  batch: z.coerce.number().int().min(16).max(16384).default(1536).describe('about how many tokens a step takes'),
  minutes: z.coerce.number().positive().optional().describe('the most that the fine-tuning may take')
})
export type TuningOptions = EncoderOptions & z.infer<z.ZodObject<ReturnType<typeof tuningOptions>>>

/** A GPU gets a large encoder and the whole schedule. The CPU gets `small`, and a budget. */
export function pinToDevice(small: string, large = LARGE) {
  return async <Options extends EncoderOptions & { minutes?: number }>(
    options: Options,
    workshop: Workshop
  ): Promise<Options> =>
    (await workshop.device()).provider === 'cpu'
      ? pinEncoder(small)({ ...options, minutes: options.minutes ?? CPU_MINUTES }, workshop)
      : pinEncoder(large)(options, workshop)
}

export async function tuningSettings(
  { tune, layers: upper, rank }: TuningOptions,
  { layers, precision }: EncoderSettings,
  workshop: Workshop
): Promise<TuningSettings> {
  return {
    layers,
    from: { upper: Math.max(1, layers.at(-1)! - upper + 1), lora: 1, full: 0 }[tune],
    rank: tune === 'lora' ? rank : 0,
    dropout: 0.1,
    isFrozenInt8: precision === 'int8' && (await workshop.device()).provider === 'cpu'
  }
}

export interface Task<Lesson> {
  /** Tells this system's checkpoints from another's. */
  name: string
  loss: Value
  /** Of all passes. */
  batches: Lesson[][]
  /** Held-out batches, on which the weights to keep are chosen. */
  checks: Lesson[][]
  /** `isTraining` is false for a check, which has no dropout. */
  feedsOf(batch: Lesson[], random: Random, isTraining: boolean): Feeds
}

export async function fineTune<Lesson>(
  { name, loss, batches, checks, feedsOf }: Task<Lesson>,
  /** What it learns from and is checked on. A checkpoint serves only a training on the same. */
  { uses, validation, seed }: { uses: unknown[]; validation: unknown[]; seed: number },
  options: TuningOptions,
  workshop: Workshop
): Promise<Map<string, Tensor>> {
  const { provider } = await workshop.device()
  const judging = checks.length > 0 ? await Session.of(loss.graph, { loss }, provider) : undefined
  async function judge(weights: Map<string, Tensor>): Promise<number> {
    const losses: number[] = []
    for (const [number, batch] of checks.entries()) {
      const feeds = { ...feedsOf(batch, seeded('check', seed, number), false), ...Object.fromEntries(weights) }
      losses.push((await judging!.run(feeds)).loss!.data[0]!)
    }
    return mean(losses)!
  }
  try {
    const { weights, losses, steps, resumedAt } = await runCourse(
      {
        batches,
        minutes: options.minutes,
        peakRate: options.rate ?? RATES[options.tune],
        checkpoint: cachePath(
          'checkpoints',
          `${hash('sha256', JSON.stringify([name, uses, validation, seed, options]))}.safetensors`
        ),
        open: (resumed) => Trainer.create(loss, provider, { weightDecay: 0.01, clip: 1, large: true }, resumed),
        step: (trainer, batch, rate, number) => trainer.step(feedsOf(batch, seeded('step', seed, number), true), rate),
        judge: judging && judge
      },
      workshop.job
    )
    workshop.remarks.push(
      `It fine-tuned for ${counted(steps, 'step')} of ${batches.length.toLocaleString('en')}${resumedAt > 0 ? `, going on from step ${resumedAt} of an earlier run` : ''}.`
    )
    if (losses.length > 0)
      workshop.remarks.push(
        `Its loss on held-out items was ${losses.map((one) => one.toFixed(3)).join(', ')}, from the start on; the best weights were kept.`
      )
    return weights
  } finally {
    await judging?.close()
  }
}
