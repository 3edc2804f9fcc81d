// The entry point of every worker. Its arguments are the service to be and the project's file.
import { createBirpc } from 'birpc'
import { Job } from '../core/job.ts'
import { Project } from '../core/project/project.ts'
import { Space } from '../core/views/space.ts'
import type { MainSide, WorkerSide } from './contract.ts'
import { dispatch, replying } from './dispatch.ts'
import { JOBS } from './services/jobs.ts'
import { LOOKUP } from './services/lookup.ts'
import { STORE, writesDone } from './services/store.ts'

const [service, file] = process.argv.slice(2) as ['store' | 'lookup' | 'jobs', string]
const POLL_MILLISECONDS = 400

let [project, space]: [Project?, Space?] = []
let lastLookup: Promise<unknown> = Promise.resolve()

/** SQLite's data_version moves when another process writes: a job, or the command line. */
function watch({ database }: Project): void {
  database.pragma('busy_timeout = 20')
  const versionNow = () => database.open && database.pragma('data_version', { simple: true })
  let version = versionNow()
  setInterval(() => {
    if (version !== (version = versionNow())) void main.changed()
  }, POLL_MILLISECONDS)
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
