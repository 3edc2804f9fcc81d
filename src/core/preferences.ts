// The user's settings, which the window and the command line share.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import envPaths from 'env-paths'
import { z } from 'zod'
import { damaged } from './cache.ts'
import { CarbonFactors } from './energy/carbon.ts'
import { writeWhole } from './files.ts'
import type { Project } from './project/project.ts'

const Preferences = z.object({
  annotator: z
    .string()
    .trim()
    .min(1)
    .catch(() => os.userInfo().username),
  device: z.string().catch('auto'),
  carbon: CarbonFactors.catch(() => CarbonFactors.parse({})),
  /** Project files, the last opened first. */
  recent: z.array(z.string()).catch([])
})
export type Preferences = z.infer<typeof Preferences>

export const configFolder = (): string => process.env.TROPONYM_CONFIG || envPaths('troponym', { suffix: '' }).config

const file = () => path.join(configFolder(), 'settings.json')

export function preferences(): Preferences {
  const text = fs.existsSync(file()) ? fs.readFileSync(file(), 'utf8') : '{}'
  try {
    return Preferences.parse(JSON.parse(text))
  } catch (cause) {
    // The defaults would put another name on the user's judgements.
    throw damaged(file(), cause, '. Delete it, and enter your settings again')
  }
}

export function setPreferences(changes: Partial<Preferences>): void {
  writeWhole(file(), JSON.stringify({ ...preferences(), ...changes }, null, 2))
}

/** A task file belongs to the colleague that it was made for. */
export const annotatorOf = (project: Project): string => project.setting('task')?.annotator ?? preferences().annotator
