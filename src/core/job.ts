import { setImmediate } from 'node:timers/promises'

export interface Progress {
  stage: string
  done: number
  total: number
  secondsLeft: number | null
  /** The latest step's loss, while a model trains. */
  loss?: number
}

/** Long work reports to its job. Cancelling ends the process, since onnxruntime cannot be interrupted and no write is ever half done. */
export class Job {
  readonly #report: (progress: Progress) => void
  #start = { stage: '', done: 0, time: 0 }
  #reportedAt = 0

  constructor(report: (progress: Progress) => void = () => {}) {
    this.#report = report
  }

  /** For a part of the work, whose stages get its name before them. */
  within(name: string): Job {
    return new Job((progress) => this.#report({ ...progress, stage: `${name}: ${progress.stage}` }))
  }

  async progress(stage: string, done = 0, total = 0, loss?: number): Promise<void> {
    const time = performance.now()
    const isNew = stage !== this.#start.stage || done < this.#start.done
    if (isNew) this.#start = { stage, done, time }
    if (isNew || time - this.#reportedAt > 100) {
      const rate = (done - this.#start.done) / (time - this.#start.time)
      // A stage's set-up would swamp an estimate from its first few steps.
      const secondsLeft = total > 0 && done >= total / 50 && rate > 0 ? (total - done) / rate / 1000 : null
      this.#reportedAt = time
      this.#report({ stage, done, total, secondsLeft, loss })
      // onnxruntime blocks the thread, so this is the only moment at which the report can leave.
      await setImmediate()
    }
  }
}
