// Runs a long training: within a time, with checkpoints to resume from, and keeping the best weights.
import fs from 'node:fs'
import { writeWhole } from '../files.ts'
import type { Job } from '../job.ts'
import { isOutOfMemory } from './encoder.ts'
import { Safetensors, toSafetensors } from './safetensors.ts'
import type { Tensor } from './tensor.ts'
import { oneCycle, type Trainer, type TrainerState } from './trainer.ts'

/** How often in a training the weights are judged and a checkpoint is written. */
const CHECKS = 5
const BEST = 'best:'

export interface Course<Lesson> {
  /** Of all epochs. */
  batches: Lesson[][]
  /** The schedule ends with the batches or with the time, whichever comes first. */
  minutes: number | undefined
  peakRate: number
  /** Its name must change with all that makes this training what it is. */
  checkpoint: string
  open(resumed?: TrainerState): Promise<Trainer>
  step(trainer: Trainer, batch: Lesson[], rate: number, number: number): Promise<number>
  /** A loss on held-out data. Without it, the last weights are kept. */
  judge?(weights: Map<string, Tensor>): Promise<number>
}

interface Position {
  batch: number
  seconds: number
  checks: number
  /** Before the first step, and then at each check. */
  losses: number[]
}

function readCheckpoint(file: string) {
  if (!fs.existsSync(file)) return undefined
  const saved = Safetensors.open(file)
  const { best = [], state = [] } = Object.groupBy(saved.all(), ([name]) => (name.startsWith(BEST) ? 'best' : 'state'))
  return {
    position: JSON.parse(saved.metadata.position!) as Position,
    state: { steps: Number(saved.metadata.steps), tensors: new Map(state) },
    best: new Map(best.map(([name, tensor]) => [name.slice(BEST.length), tensor]))
  }
}

export async function runCourse<Lesson>(
  course: Course<Lesson>,
  job: Job
): Promise<{ weights: Map<string, Tensor>; losses: number[]; steps: number; resumedAt: number }> {
  const [{ batches }, resumed] = [course, readCheckpoint(course.checkpoint)]
  const trainer = await course.open(resumed?.state)
  try {
    let best = resumed?.best ?? (await trainer.weights())
    const at: Position = resumed?.position ?? {
      batch: 0,
      seconds: 0,
      checks: 0,
      losses: course.judge ? [await course.judge(best)] : []
    }
    const [start, stage] = [
      performance.now() / 1000 - at.seconds,
      resumed ? 'Fine-tuning, from a checkpoint' : 'Fine-tuning'
    ]
    const fraction = () =>
      Math.min(1, Math.max(at.batch / batches.length, at.seconds / (60 * (course.minutes ?? Infinity))))
    /** Into how many parts a batch is cut. It doubles when the memory runs out. */
    let parts = 1

    async function step(batch: Lesson[], cut = 1): Promise<number> {
      try {
        if (cut >= parts || batch.length === 1)
          return await course.step(trainer, batch, oneCycle(course.peakRate, fraction(), 0.1), at.batch)
      } catch (error) {
        if (batch.length === 1 || !isOutOfMemory(error)) throw error
        parts = 2 * cut
      }
      const half = batch.length >> 1
      return ((await step(batch.slice(0, half), 2 * cut)) + (await step(batch.slice(half), 2 * cut))) / 2
    }

    while (at.batch < batches.length && at.checks < CHECKS) {
      const loss = await step(batches[at.batch]!)
      at.batch++
      at.seconds = performance.now() / 1000 - start
      if (Math.floor(fraction() * CHECKS) > at.checks) {
        at.checks = Math.floor(fraction() * CHECKS)
        const weights = await trainer.weights()
        if (course.judge) at.losses.push(await course.judge(weights))
        if (at.losses.every((loss) => loss >= at.losses.at(-1)!)) best = weights
        const { steps, tensors } = await trainer.state()
        const all = [...tensors, ...[...best].map(([name, tensor]): [string, Tensor] => [BEST + name, tensor])]
        writeWhole(course.checkpoint, toSafetensors(all, { position: JSON.stringify(at), steps: String(steps) }))
      }
      await job.progress(stage, Math.round(1000 * fraction()), 1000, loss)
    }
    fs.rmSync(course.checkpoint, { force: true })
    return { weights: best, losses: at.losses, steps: at.batch, resumedAt: resumed?.state.steps ?? 0 }
  } finally {
    await trainer.close()
  }
}
