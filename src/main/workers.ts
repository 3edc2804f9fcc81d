// Starts the workers, passes calls to them, and starts one anew if it dies.
import os from 'node:os'
import path from 'node:path'
import { createBirpc } from 'birpc'
import { utilityProcess } from 'electron'
import type { Progress } from '../core/job.ts'
import type { AppEvent, MainSide, Reply, RunningJob, Service, WorkerSide } from './contract.ts'
import { Cancelled, relaying, replying } from './dispatch.ts'
import type { CHORES } from './services/chores.ts'

type Kind = Exclude<Service, 'shell'>

const DIED =
  'The process that did this work stopped, perhaps for lack of memory. Nothing that was saved is lost. Try again.'

function start(kind: Kind | 'chores', file: string, listener: MainSide) {
  const child = utilityProcess.fork(path.join(import.meta.dirname, 'worker.js'), [kind, file], {
    serviceName: `Troponym ${kind}`
  })
  const remote = createBirpc<WorkerSide, MainSide>(listener, {
    post: (message) => child.postMessage(message),
    on: (receive) => child.on('message', receive),
    timeout: -1
  })
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve())).then(() =>
    remote.$close(new Error(DIED))
  )
  const spawned = new Promise<void>((resolve) => child.once('spawn', resolve))
  // The next item goes before a lookup, and that before a job.
  const { PRIORITY_LOW, PRIORITY_BELOW_NORMAL } = os.constants.priority
  if (kind !== 'store')
    void replying(() =>
      spawned.then(() => os.setPriority(child.pid!, kind === 'lookup' ? PRIORITY_BELOW_NORMAL : PRIORITY_LOW))
    )
  async function kill(reason: Error): Promise<void> {
    remote.$close(reason)
    await Promise.race([spawned, exited])
    child.kill()
    await exited
  }
  return {
    remote,
    exited,
    kill,
    close: () =>
      remote
        .close()
        .catch(() => {})
        .then(() => kill(new Cancelled()))
  }
}
type Worker = ReturnType<typeof start>

export class Workers {
  /** The open project. */
  file: string | null = null
  readonly #emit: (event: AppEvent) => void
  readonly #lasting = new Map<Kind, Worker>()
  readonly #jobs = new Map<RunningJob, Worker>()
  readonly #chores = new Set<Worker>()
  #jobCount = 0

  constructor(emit: (event: AppEvent) => void) {
    this.#emit = emit
  }

  get jobs(): RunningJob[] {
    return [...this.#jobs.keys()]
  }

  call(kind: Kind, method: string, args: unknown[]): Promise<Reply> {
    if (kind === 'jobs') return this.#runJob(method as RunningJob['name'], args)
    if (!this.file) throw new Cancelled()
    if (!this.#lasting.has(kind)) {
      const worker = start(kind, this.file, { progress() {}, changed: () => this.#emit({ kind: 'changed' }) })
      this.#lasting.set(kind, worker)
      void worker.exited.then(() => this.#lasting.get(kind) === worker && this.#lasting.delete(kind))
    }
    return this.#lasting.get(kind)!.remote.call(method, args)
  }

  async cancel(id: number): Promise<void> {
    for (const [job, worker] of this.#jobs) if (job.id === id) await worker.kill(new Cancelled())
  }

  async stopLookup(): Promise<void> {
    await this.#lasting.get('lookup')?.kill(new Cancelled())
  }

  async doChore(name: keyof typeof CHORES, file = this.file!): Promise<Reply> {
    const worker = start('chores', file, { progress() {}, changed() {} })
    this.#chores.add(worker)
    const reply = await relaying(() => worker.remote.call(name, []))
    await worker.close()
    this.#chores.delete(worker)
    return reply
  }

  /** The backup, whose outcome it gives, is the last to close the project. That folds the journal in, and leaves one file. */
  async closeProject(): Promise<Reply | undefined> {
    const { file } = this
    this.file = null
    const others = [this.#lasting.get('lookup'), ...this.#jobs.values(), ...this.#chores]
    await Promise.all(others.map((worker) => worker?.kill(new Cancelled())))
    await this.#lasting.get('store')?.close()
    this.#lasting.clear()
    return file ? this.doChore('backUpAtClose', file) : undefined
  }

  async #runJob(name: RunningJob['name'], args: unknown[]): Promise<Reply> {
    if (name === 'train' && this.jobs.some((job) => job.name === name))
      throw new Error('A training is running already.')
    const job: RunningJob = { id: ++this.#jobCount, name, progress: null }
    const announce = () => this.#emit({ kind: 'jobs', jobs: this.jobs })
    const progress = (latest: Progress) => {
      job.progress = latest
      announce()
    }
    const worker = start('jobs', this.file ?? '', { progress, changed() {} })
    this.#jobs.set(job, worker)
    announce()
    try {
      return await worker.remote.call(name, args)
    } finally {
      await worker.close()
      this.#jobs.delete(job)
      announce()
    }
  }
}
