import { tally } from '../../core/collections.ts'
import { runExperiment } from '../../core/experiments/index.ts'
import type { Findings } from '../../core/findings.ts'
import { fileInput } from '../../core/input.ts'
import { readLexicon } from '../../core/formats/lexicon-file.ts'
import { readNames } from '../../core/formats/regular-polysemy.ts'
import { sourceNamed } from '../../core/formats/sources.ts'
import type { Job } from '../../core/job.ts'
import { installCuda } from '../../core/nn/cuda.ts'
import { chooseDevice, probeAll } from '../../core/nn/devices.ts'
import { EncoderUnavailable } from '../../core/nn/hub.ts'
import { preferences } from '../../core/preferences.ts'
import { importAnswers } from '../../core/project/answers.ts'
import { backUp } from '../../core/project/backups.ts'
import { type ImportOptions, importSources } from '../../core/project/import.ts'
import { addNames } from '../../core/project/own-lexicon.ts'
import { Project } from '../../core/project/project.ts'
import { restoreBackup } from '../../core/project/restore.ts'
import { activeRound, roundOf } from '../../core/project/rounds.ts'
import { type Grouping, groupSenses } from '../../core/project/sense-groups.ts'
import { assign, type Assignment, mergeAll } from '../../core/project/tasks.ts'
import { claimFolder, writeFindings } from '../../core/report/findings-folder.ts'
import { report } from '../../core/report/report.ts'
import { Workshop } from '../../core/systems/workshop.ts'
import { tagStream } from '../../core/training/tag-stream.ts'
import { exportRound, openTagger } from '../../core/training/tagger.ts'
import { train, type TrainRequest } from '../../core/training/train.ts'
import { exportItems, type ExportOptions } from '../../core/views/export.ts'
import { refuseToReplace, writeResult } from '../../core/result-file.ts'
import { resumableSink, runIdentity } from '../../core/training/sinks.ts'
import { itemsOf, type Selection } from '../../core/views/outcomes.ts'
import { type Given, sourceOf } from './sources.ts'

/** The project is opened when a job first asks for it. */
interface Context {
  project: Project
  job: Job
}

export const JOBS = {
  async createProject({ job }: Context, file: string, lexiconFile?: string) {
    await job.progress('Creating the project')
    const notes: Record<string, number> = {}
    Project.create(file, lexiconFile ? await readLexicon(lexiconFile, tally(notes)) : undefined).close()
    return notes
  },
  import: ({ project, job }: Context, sources: Given[], options: ImportOptions) =>
    importSources(project, sources.map(sourceOf), options, job),
  addNames: async ({ project }: Context, file: string) => addNames(project, await readNames(fileInput(file))),
  importAnswers: ({ project }: Context, file: string, name: string) => importAnswers(project, fileInput(file), name),

  /** With no encoder at hand and no model yet, the most frequent sense stands in, so that work can start. */
  async train({ project, job }: Context, request: TrainRequest) {
    try {
      return await train(project, { device: preferences().device, ...request }, job)
    } catch (error) {
      if (!(error instanceof EncoderUnavailable) || activeRound(project)?.isStandIn === false) throw error
      return train(
        project,
        {
          system: 'mfs',
          standIn: `${error.message} Until then, the most frequent sense stands in. Retrain tries again.`
        },
        job
      )
    }
  },

  experiment: ({ project, job }: Context, name: string, options: Record<string, unknown>, file?: string) =>
    runExperiment(name, options, { project, file, job, device: preferences().device }),
  saveFindings(_: Context, findings: Findings, folder: string) {
    claimFolder(folder)
    return writeFindings(findings, folder)
  },

  async tag({ project, job }: Context, file: string, out: string) {
    refuseToReplace(out, file)
    await using workshop = new Workshop(project.lexicon, job, preferences().device)
    workshop.keepsVectors = false
    const round = activeRound(project)
    const from = round?.training ? { project, round } : undefined
    const tagger = await openTagger(workshop, from)
    const options = { pos: tagger.parts }
    return await tagStream(
      sourceNamed(file),
      tagger,
      options,
      resumableSink(out, runIdentity(file, from, options)),
      workshop
    )
  },
  export: ({ project }: Context, selection: Selection, options: ExportOptions, out: string) =>
    exportItems(project, selection, options, out),
  report: ({ project }: Context, selection: Selection, out: string) => writeResult(out, [report(project, selection)]),
  async exportRound({ project, job }: Context, round: number, out: string) {
    await using workshop = new Workshop(project.lexicon, job)
    await exportRound(project, roundOf(project, round), out, workshop)
  },
  group: ({ project }: Context, source: Grouping | { file: string }, selection: Selection) =>
    groupSenses(project, typeof source === 'string' ? source : fileInput(source.file), itemsOf(project, selection)),
  assign: ({ project }: Context, selection: Selection, assignment: Assignment, folder: string) =>
    assign(project, itemsOf(project, selection), assignment, folder),
  merge: ({ project }: Context, files: string[]) => mergeAll(project, files),
  backUp: ({ project }: Context) => backUp(project.database),
  restore: (_: Context, file: string, backup: string) => restoreBackup(file, backup),
  devices: async (_: Context) => ({ probes: await probeAll(), chosen: await chooseDevice() }),
  installCuda: ({ job }: Context) => installCuda(job)
}
