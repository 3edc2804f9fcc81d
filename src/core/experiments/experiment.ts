import type { z } from 'zod'
import type { Job } from '../job.ts'
import type { Project } from '../project/project.ts'
import type { Findings } from '../findings.ts'

export interface Bench {
  project: Project
  job: Job
  device?: string
}

export interface Experiment<Options = Record<string, unknown>> {
  description: string
  /** Its fields become options of `experiment NAME` and of the window's form. */
  options: z.ZodType<Options> & Pick<z.ZodObject, 'shape'>
  run(options: Options, bench: Bench): Promise<Findings>
}

/** For an option that lists names with commas. */
export const namesIn = (list = ''): string[] =>
  list
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean)
