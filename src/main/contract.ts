// The one contract between the window and the other processes. Its types follow from the tables of handlers.
import type { Progress } from '../core/job.ts'
import type { JOBS } from './services/jobs.ts'
import type { LOOKUP } from './services/lookup.ts'
import type { SHELL } from './services/shell.ts'
import type { STORE } from './services/store.ts'

/** A table as its caller sees it: without the first argument, which its process supplies. */
type Remote<Table> = {
  [Name in keyof Table]: Table[Name] extends (context: never, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never
}

export interface Services {
  /** The main process: dialogs, files and the open project. */
  shell: Remote<typeof SHELL>
  /** Quick reads and all of an annotator's writes. It never runs a model. */
  store: Remote<typeof STORE>
  /** Short work that may need a model. */
  lookup: Remote<typeof LOOKUP>
  /** Long work, each in a process of its own. */
  jobs: Remote<typeof JOBS>
}
export type Service = keyof Services

export interface RunningJob {
  id: number
  name: keyof Services['jobs']
  progress: Progress | null
}

export type AppEvent =
  | { kind: 'project' }
  | { kind: 'changed' }
  | { kind: 'jobs'; jobs: RunningJob[] }
  | { kind: 'failure'; message: string }
  | { kind: 'menu'; choice: 'new' | 'settings' | 'keys' }
  /** `problem` is why the project cannot be used. */
  | { kind: 'backups'; file: string; problem?: string }

/** Errors cross as values, since Electron would put its own words before the message. */
export type Reply = { result: unknown } | { error: string; isCancelled: boolean }

export interface Bridge {
  call(service: Service, method: string, args: unknown[]): Promise<Reply>
  listen(listener: (event: AppEvent) => void): void
  pathOf(file: File): string
}

/** Between the main process and a worker. */
export interface WorkerSide {
  call(method: string, args: unknown[]): Promise<Reply>
  close(): Promise<void>
}
export interface MainSide {
  progress(progress: Progress): void
  changed(): void
}
