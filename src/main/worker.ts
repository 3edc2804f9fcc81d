// The entry point of every worker. Its arguments are the service to be and the project's file.
import { createBirpc } from 'birpc'
import { Job } from '../core/job.ts'
import { Project } from '../core/project/project.ts'
import { Space } from '../core/views/space.ts'
import type { MainSide, WorkerSide } from './contract.ts'
import { dispatch, replying } from './dispatch.ts'
import { CHORES } from './services/chores.ts'
import { JOBS } from './services/jobs.ts'
import { LOOKUP } from './services/lookup.ts'
import { STORE, writesDone } from './services/store.ts'

const [service, file] = process.argv.slice(2) as ['store' | 'lookup' | 'jobs' | 'chores', string]
const [POLL_MILLISECONDS, CHECKPOINT_MILLISECONDS] = [400, 2000]

let [project, space]: [Project?, Space?] = []
let lastLookup: Promise<unknown> = Promise.resolve()

/** A failure of the disk is for the user's next call to report. */
const repeat = (work: () => unknown, milliseconds: number) => setInterval(() => void replying(work), milliseconds)

function watch({ database }: Project): void {
  database.pragma('busy_timeout = 20')
  // It moves when another process writes: a job, or the command line.
  const versionNow = () => database.pragma('data_version', { simple: true })
  let version = versionNow()
  repeat(() => version !== (version = versionNow()) && main.changed(), POLL_MILLISECONDS)
  // Work then stands in the file itself and not only in its journal, in case it is mailed while it is open.
  repeat(() => database.pragma('wal_checkpoint(PASSIVE)'), CHECKPOINT_MILLISECONDS)
}

const context = {
  get project() {
    if (project) return project
    project = new Project(file)
    if (service === 'store') watch(project)
    return project
  },
  get space() {
    return (space ??= new Space(this.project))
  },
  job: new Job((progress) => void main.progress(progress))
}

const CALLS = {
  store: (method: string, args: unknown[]) => dispatch(STORE, method, context.project, args),
  jobs: (method: string, args: unknown[]) => dispatch(JOBS, method, context, args),
  chores: (method: string, args: unknown[]) => dispatch(CHORES, method, context.project, args),
  // One at a time, since they share the models' sessions.
  lookup: (method: string, args: unknown[]) =>
    (lastLookup = lastLookup.catch(() => {}).then(() => dispatch(LOOKUP, method, context, args)))
}

const main = createBirpc<MainSide, WorkerSide>(
  {
    call: (method, args) => replying(() => CALLS[service](method, args)),
    async close() {
      await writesDone()
      project?.close()
    }
  },
  {
    post: (message) => process.parentPort.postMessage(message),
    on: (receive) => process.parentPort.on('message', ({ data }) => receive(data)),
    eventNames: ['progress', 'changed']
  }
)
