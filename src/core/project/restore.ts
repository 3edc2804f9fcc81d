import fs from 'node:fs'
import path from 'node:path'
import { explained } from '../errors.ts'
import { backupFolder, backupsOf } from './backups.ts'
import { freeName, placeFile } from './file.ts'
import { Project } from './project.ts'
import { weightsFolder } from './trainings.ts'

/** Makes a new project of a backup, the newest by default, and gives its file. `file` stays as it is, so no later work is lost. */
export function restoreBackup(file: string, name?: string): string {
  const backup = backupsOf(file).find((known) => name === undefined || known.name === path.basename(name))
  if (!backup) throw new Error(`${file} has no backup${name ? ` ${name}` : 's'}.`)
  const source = path.join(backupFolder(file), backup.name)
  try {
    Project.copyOf(source).close()
  } catch (cause) {
    throw new Error(`The backup ${backup.name} cannot be restored. ${explained(cause).message}`, { cause })
  }
  const restored = freeName(`${file.replace(/\.troponym$/, '')}-restored-${backup.time.slice(0, 10)}`)
  if (fs.existsSync(weightsFolder(file)))
    fs.cpSync(weightsFolder(file), weightsFolder(restored), { recursive: true, mode: fs.constants.COPYFILE_FICLONE })
  placeFile(restored, (partial) => fs.copyFileSync(source, partial))
  return restored
}
