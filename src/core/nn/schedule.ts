// Runs a long training: within a time, with checkpoints to resume from, and keeping the best weights.
import fs from 'node:fs'
import { range } from 'd3'
import { writeWhole } from '../cache.ts'
import type { Job } from '../job.ts'
import { seeded, shuffled } from '../random.ts'
import { isOutOfMemory } from './encoder.ts'
import { Safetensors, toSafetensors } from './safetensors.ts'
import type { Sequence } from './sequences.ts'
import type { Tensor } from './tensor.ts'
import { oneCycle, type Trainer, type TrainerState } from './trainer.ts'

/** How often in a training the weights are judged and a checkpoint is written. */
const CHECKS = 5
const BEST = 'best:'

export interface Course {
  sequences: Sequence[]
  epochs: number
  /** The schedule ends with the epochs or with the time, whichever comes first. */
  minutes: number | undefined
  batchTokens: number
  peakRate: number
  seed: number
  /** Its name must change with all that makes this training what it is. */
  checkpoint: string
  open(resumed?: TrainerState): Promise<Trainer>
  step(trainer: Trainer, batch: Sequence[], rate: number, number: number): Promise<number>
  /** Higher is better. Without it, the last weights are kept. */
  judge?(weights: Map<string, Tensor>): Promise<number>
}

interface Position {
  batch: number
  seconds: number
  checks: number
  /** Before the first step, and then at each check. */
  scores: number[]
}

/** Sequences of one length go together, so that nothing is padded. */
function batchesOf({ sequences, epochs, batchTokens, seed }: Course): Sequence[][] {
  const random = seeded('batches', seed)
  return range(epochs).flatMap(() => {
    const byLength = Map.groupBy(shuffled(sequences, random), ({ ids }) => ids.length)
    const batches = [...byLength].flatMap(([length, same]) => {
      const size = Math.ceil(same.length / Math.ceil((same.length * length) / batchTokens))
      return range(0, same.length, size).map((start) => same.slice(start, start + size))
    })
    return shuffled(batches, random)
  })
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

export async function runCourse(
  course: Course,
  job: Job
): Promise<{ weights: Map<string, Tensor>; scores: number[]; steps: number; resumedAt: number }> {
  const [batches, resumed] = [batchesOf(course), readCheckpoint(course.checkpoint)]
  const trainer = await course.open(resumed?.state)
  try {
    let best = resumed?.best ?? (await trainer.weights())
    const at: Position = resumed?.position ?? {
      batch: 0,
      seconds: 0,
      checks: 0,
      scores: course.judge ? [await course.judge(best)] : []
    }
    const [start, stage] = [
      performance.now() / 1000 - at.seconds,
      resumed ? 'Fine-tuning, from a checkpoint' : 'Fine-tuning'
    ]
    const fraction = () =>
      Math.min(1, Math.max(at.batch / batches.length, at.seconds / (60 * (course.minutes ?? Infinity))))
    let mostTokens = Infinity

    async function step(batch: Sequence[]): Promise<number> {
      const tokens = batch.length * batch[0]!.ids.length
      try {
        if (tokens <= mostTokens || batch.length === 1)
          return await course.step(trainer, batch, oneCycle(course.peakRate, fraction(), 0.1), at.batch)
      } catch (error) {
        if (batch.length === 1 || !isOutOfMemory(error)) throw error
        mostTokens = tokens / 2
      }
      return ((await step(batch.slice(0, batch.length >> 1))) + (await step(batch.slice(batch.length >> 1)))) / 2
    }

    while (at.batch < batches.length && at.checks < CHECKS) {
      const loss = await step(batches[at.batch]!)
      at.batch++
      at.seconds = performance.now() / 1000 - start
      if (Math.floor(fraction() * CHECKS) > at.checks) {
        at.checks = Math.floor(fraction() * CHECKS)
        const weights = await trainer.weights()
        if (course.judge) at.scores.push(await course.judge(weights))
        if (at.scores.every((score) => score <= at.scores.at(-1)!)) best = weights
        const { steps, tensors } = await trainer.state()
        const all = [...tensors, ...[...best].map(([name, tensor]): [string, Tensor] => [BEST + name, tensor])]
        writeWhole(course.checkpoint, toSafetensors(all, { position: JSON.stringify(at), steps: String(steps) }))
      }
      await job.progress(stage, Math.round(1000 * fraction()), 1000, loss)
    }
    fs.rmSync(course.checkpoint, { force: true })
    return { weights: best, scores: at.scores, steps: at.batch, resumedAt: resumed?.state.steps ?? 0 }
  } finally {
    await trainer.close()
  }
}
