// Opens and closes the window's project.
import path from 'node:path'
import { app, type BrowserWindow, dialog } from 'electron'
import { DAMAGED, explained } from '../core/errors.ts'
import { preferences, setPreferences } from '../core/preferences.ts'
import { backupsOf } from '../core/project/backups.ts'
import { openFile } from '../core/project/file.ts'
import type { AppEvent, RunningJob } from './contract.ts'
import { Cancelled, replying } from './dispatch.ts'
import type { Workers } from './workers.ts'

export interface Shell {
  window: BrowserWindow
  workers: Workers
  emit(event: AppEvent): void
}

/** For work that the page did not ask for, and whose failure it must still show. */
export async function attempt({ emit }: Shell, work: () => unknown): Promise<void> {
  const reply = await replying(work)
  if ('error' in reply && !reply.isCancelled) emit({ kind: 'failure', message: reply.error })
}

const LONG_JOBS: Partial<Record<RunningJob['name'], string>> = {
  import: 'An import',
  train: 'A training',
  experiment: 'An experiment',
  tag: 'A tagging',
  export: 'An export'
}

export function mayStopJobs({ window, workers }: Shell): boolean {
  const running = workers.jobs.map(({ name }) => LONG_JOBS[name]).find(Boolean)
  if (!running) return true
  const question = { message: `${running} is still running.`, detail: 'Your judgements are saved either way.' }
  return dialog.showMessageBoxSync(window, { ...question, buttons: ['Let it run', 'Stop it'], cancelId: 0 }) === 1
}

const BACKUP_CHECK_MINUTES = 10
let backupTimer: NodeJS.Timeout | undefined

function offerBackups({ emit }: Shell, file: string, problem: string): void {
  emit({ kind: 'backups', file, problem: problem === DAMAGED ? 'The project file is damaged.' : problem })
}

async function lookAfter(shell: Shell, chore: 'check' | 'backUp'): Promise<void> {
  const { workers, emit } = shell
  const { file } = workers
  const reply = await workers.doChore(chore)
  if (!('error' in reply) || reply.isCancelled) return
  if (reply.error === DAMAGED) offerBackups(shell, file!, DAMAGED)
  else emit({ kind: 'failure', message: `No backup was made. ${reply.error}` })
}

/** Null closes it. A file that cannot be opened leaves the open one as it is, and offers its backups. */
export async function openProject(shell: Shell, given: string | null): Promise<void> {
  const [{ workers, emit, window }, file] = [shell, given && path.resolve(given)]
  try {
    if (file) openFile(file).close()
  } catch (error) {
    if (backupsOf(file!).length === 0) throw error
    offerBackups(shell, file!, explained(error).message)
    throw new Cancelled()
  }
  if (!mayStopJobs(shell)) throw new Cancelled()
  clearInterval(backupTimer)
  const closed = await workers.closeProject()
  workers.file = file
  // With a full disk the list of recent projects stays as it was, and the project still opens.
  if (file) await replying(() => setPreferences({ recent: [...new Set([file, ...preferences().recent])].slice(0, 8) }))
  window.setTitle(file ? `${path.basename(file, '.troponym')} – Troponym` : 'Troponym')
  emit({ kind: 'project' })
  if (closed && 'error' in closed && closed.error !== DAMAGED)
    emit({ kind: 'failure', message: `The project that you closed got no backup. ${closed.error}` })
  if (!file) return
  app.addRecentDocument(file)
  void lookAfter(shell, 'check')
  backupTimer = setInterval(() => lookAfter(shell, 'backUp'), BACKUP_CHECK_MINUTES * 60_000)
}
