import type { z } from 'zod'
import type { Job } from '../job.ts'
import type { Project } from '../project/project.ts'
import type { Findings } from '../findings.ts'

export interface Bench {
  project: Project
  job: Job
  device?: string
}

/** `Input` is a project's bench, or that of an experiment on a file. */
export interface Experiment<Options = Record<string, unknown>, Input = Bench> {
  description: string
  /** What its file is, if it reads one in place of a project. */
  reads?: string
  /** Its fields become options of `experiment NAME` and of the window's form. */
  options: z.ZodType<Options> & Pick<z.ZodObject, 'shape'>
  run(options: Options, input: Input): Promise<Findings>
}

export type FileBench = Omit<Bench, 'project'> & { file: string }

/** For an option that lists names with commas. */
export const namesIn = (list = ''): string[] =>
  list
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean)
