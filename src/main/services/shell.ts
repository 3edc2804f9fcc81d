import fs from 'node:fs'
import path from 'node:path'
import { app, clipboard, dialog } from 'electron'
import { cacheSize, clearCache } from '../../core/cache.ts'
import { writeWhole } from '../../core/files.ts'
import { type Preferences, preferences, setPreferences } from '../../core/preferences.ts'
import { backupsOf } from '../../core/project/backups.ts'
import { freeName } from '../../core/project/file.ts'
import { type Cell, examplesAsLatex, examplesAsText, tableAsCsv, tableAsLatex } from '../../core/report/for-paper.ts'
import type { Quote } from '../../core/views/concordance.ts'
import { refuseToReplace } from '../../core/result-file.ts'
import { Cancelled } from '../dispatch.ts'
import { openProject, type Shell } from '../projects.ts'

const folderOf = (project: string | null) => (project ? path.dirname(project) : app.getPath('documents'))

async function choose(
  { window, workers }: Shell,
  kind: 'file' | 'files' | 'folder',
  title: string,
  extensions?: string[]
): Promise<string[]> {
  const properties = {
    file: ['openFile'],
    files: ['openFile', 'multiSelections'],
    folder: ['openDirectory', 'createDirectory']
  } as const
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    defaultPath: folderOf(workers.file),
    properties: [...properties[kind]],
    filters: extensions && [{ name: title, extensions }]
  })
  if (filePaths.length === 0) throw new Cancelled()
  return filePaths
}

async function chooseSave({ window, workers }: Shell, name: string): Promise<string> {
  const folder = folderOf(workers.file)
  const [defaultPath, extension] = [path.join(folder, name.replace(/[^\p{L}\p{N}._ -]+/gu, '-')), path.extname(name)]
  const { filePath } = await dialog.showSaveDialog(window, {
    defaultPath,
    filters: [{ name: extension, extensions: [extension.slice(1)] }],
    properties: ['showOverwriteConfirmation']
  })
  if (!filePath) throw new Cancelled()
  // Adding an ending to a name must not replace a file that the dialog never asked about.
  return path.extname(filePath) || fs.existsSync(filePath + extension) ? filePath : filePath + extension
}

async function save(shell: Shell, name: string, contents: string | Uint8Array): Promise<string> {
  const file = await chooseSave(shell, name)
  refuseToReplace(file)
  writeWhole(file, contents)
  return file
}

export const SHELL = {
  state({ workers }: Shell) {
    const { recent, ...others } = preferences()
    return { ...others, file: workers.file, jobs: workers.jobs, recent: recent.filter((file) => fs.existsSync(file)) }
  },
  setPreferences: (_: Shell, changes: Partial<Preferences>) => setPreferences(changes),
  openProject,
  choose,
  chooseSave,
  /** A name in the user's documents that no file has yet. */
  freshPath: (_: Shell, name: string) => freeName(path.join(app.getPath('documents'), 'Troponym', path.basename(name))),
  backups: (_: Shell, file: string) => backupsOf(file),
  cancel: ({ workers }: Shell, job: number) => workers.cancel(job),
  save,
  saveTable: (shell: Shell, name: string, kind: 'csv' | 'tex', rows: Cell[][]) =>
    save(shell, `${name}.${kind}`, (kind === 'csv' ? tableAsCsv : tableAsLatex)(rows)),
  saveExamples: (shell: Shell, kind: 'txt' | 'tex', quotes: Quote[]) =>
    save(shell, `examples.${kind}`, (kind === 'txt' ? examplesAsText : examplesAsLatex)(quotes)),
  copyExamples: (_: Shell, quotes: Quote[]) => clipboard.writeText(examplesAsText(quotes)),
  cacheSize: (_: Shell) => cacheSize(),
  async clearCache({ workers }: Shell) {
    if (workers.jobs.length > 0) throw new Error('A job is using the cache. Let it finish, or cancel it.')
    await workers.stopLookup()
    clearCache()
  }
}
