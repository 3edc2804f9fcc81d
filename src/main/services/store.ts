import { setTimeout } from 'node:timers/promises'
import { describeExperiments } from '../../core/experiments/index.ts'
import { complementsOf } from '../../core/formats/english-targets.ts'
import { FORMATS } from '../../core/formats/index.ts'
import { type Entry, entryKey, usualPos } from '../../core/lexicon/lexicon.ts'
import { annotatorOf } from '../../core/preferences.ts'
import { type Audit, drawAudit } from '../../core/project/audits.ts'
import { setDraft } from '../../core/project/drafts.ts'
import { holdOut } from '../../core/project/hold-out.ts'
import { addTarget, changeTarget, judge, setField } from '../../core/project/judge.ts'
import { batches, step, toggleBatch } from '../../core/project/log.ts'
import { addSense } from '../../core/project/own-lexicon.ts'
import type { Project } from '../../core/project/project.ts'
import { activateRound, deleteRound, rounds } from '../../core/project/rounds.ts'
import { mergeSenses, senseGroups, separateSenses } from '../../core/project/sense-groups.ts'
import { setSenseNote } from '../../core/project/sense-notes.ts'
import { deleteSnapshot, snapshots, takeSnapshot } from '../../core/project/snapshots.ts'
import type { Rule, Target, Verdict } from '../../core/project/types.ts'
import { describeSystems } from '../../core/systems/index.ts'
import { forecastTagging, forecastTraining } from '../../core/training/forecast.ts'
import { agreement } from '../../core/views/agreement.ts'
import { auditResults } from '../../core/views/audit-results.ts'
import { compareRounds, scoredRounds } from '../../core/views/compare.ts'
import { concordance, crossTable, lines, quoteOf } from '../../core/views/concordance.ts'
import { contrast, relationBetween } from '../../core/views/contrast.ts'
import { slices } from '../../core/views/evaluate.ts'
import { leaderboard } from '../../core/views/leaderboard.ts'
import { neighbourhood } from '../../core/views/neighbourhood.ts'
import { itemsOf, type Selection } from '../../core/views/outcomes.ts'
import { overview } from '../../core/views/overview.ts'
import { type QueueName, queueOf } from '../../core/views/queues.ts'
import { lemmaChoices, reviewItem } from '../../core/views/review.ts'
import { search } from '../../core/views/search.ts'
import { annotatedSenses, lemmaView } from '../../core/views/senses.ts'
import { fieldValues, referenceSplit, summary } from '../../core/views/summary.ts'

let lastWrite: Promise<unknown> = Promise.resolve()

/** Writes keep their order. While another process holds the file they wait without blocking, so that reading goes on. */
function writing<Args extends unknown[], Result>(write: (project: Project, ...args: Args) => Result) {
  return (project: Project, ...args: Args): Promise<Result> => {
    const attempt = async (): Promise<Result> => {
      try {
        return write(project, ...args)
      } catch (error) {
        if (!String((error as { code?: string }).code).startsWith('SQLITE_BUSY')) throw error
        return setTimeout(50).then(attempt)
      }
    }
    return (lastWrite = lastWrite.then(attempt, attempt))
  }
}

export const writesDone = (): Promise<unknown> => lastWrite.catch(() => {})

const placeKey = (project: Project, queue: string) => `${annotatorOf(project)} ${queue}`

export const STORE = {
  summary: (project: Project) => ({
    ...summary(project),
    annotator: annotatorOf(project),
    hasNames: Boolean(project.sql("SELECT 1 FROM synsets WHERE id LIKE '%*%#%'").get()),
    referenceSplit: referenceSplit(project)
  }),
  /** Does in idle time what would make a view slow the first time. It pauses, so that other calls get in between. */
  async warmUp(project: Project) {
    const steps: (() => unknown)[] = [
      () => queueOf(project, 'suspects', {}, ''),
      () => scoredRounds(project, {}),
      () => complementsOf('We warm up.', 7),
      () => search(project, 'warm')
    ]
    for (const work of steps) await setTimeout(50).then(work)
  },
  overview,
  usualPos: (project: Project) => usualPos(project.lexicon),
  slices: (project: Project, selection: Selection, facet: string) => slices(project, selection, facet).slice(0, 500),
  concordance,
  lines,
  quotes: (project: Project, rows: number[]) => rows.map((row) => quoteOf(project, project.items().at(row))),
  crossTable,
  fieldValues,
  search,
  lemmaView,
  senses: (project: Project, entry: Entry) => annotatedSenses(project, entry),
  /** None unless all the rows have one lemma. */
  sharedSenses(project: Project, rows: number[]) {
    const items = project.items()
    return new Set(rows.map((row) => entryKey(items.at(row)))).size === 1
      ? annotatedSenses(project, items.at(rows[0]!))
      : []
  },
  writtenFormats: (_: Project) =>
    [...FORMATS]
      .filter(([, { write }]) => write)
      .map(([name, { description, extensions }]) => ({ name, description, extension: extensions[0]! })),
  neighbourhood,
  contrast,
  relationBetween,
  groupCount: (project: Project) => new Set(senseGroups(project).values()).size,
  queue(project: Project, name: QueueName, selection: Selection, key: string) {
    const { items, isTest } = queueOf(project, name, selection, annotatorOf(project))
    const rows = Int32Array.from(items, ({ row }) => row)
    return { rows, isTest, place: project.setting('places')[placeKey(project, key)]?.find((row) => rows.includes(row)) }
  },
  item: (project: Project, row: number, isBlind: boolean) => reviewItem(project, row, annotatorOf(project), isBlind),
  lemmaChoices,
  rounds,
  scoredRounds,
  compareRounds,
  systems: (_: Project) => describeSystems(),
  leaderboard,
  forecastTraining,
  forecastTagging,
  experiments: (project: Project) =>
    describeExperiments().map((one) => ({ ...one, findings: project.setting('findings')[one.name] })),
  snapshots,
  auditResults,
  agreement,
  batches,

  judge: writing((project, rows: number[], verdict: Partial<Verdict>) =>
    judge(
      project,
      annotatorOf(project),
      rows.map((row) => [row, verdict])
    )
  ),
  setDraft: writing((project, row: number, note: string) => setDraft(project, annotatorOf(project), row, note)),
  step: writing((project, direction: 'undo' | 'redo') => step(project, direction, annotatorOf(project))),
  setField: writing((project, rows: number[], name: string, value: string) =>
    setField(project, annotatorOf(project), rows, name, value)
  ),
  changeTarget: writing((project, row: number, target: Target) =>
    changeTarget(project, annotatorOf(project), row, target)
  ),
  addTarget: writing(addTarget),
  setPlace: writing((project, key: string, rows: number[]) =>
    project.set('places', { ...project.setting('places'), [placeKey(project, key)]: rows })
  ),
  setSenseNote: writing(setSenseNote),
  addSense: writing(addSense),
  mergeSenses: writing(mergeSenses),
  separateSenses: writing(separateSenses),
  activateRound: writing(activateRound),
  deleteRound: writing(deleteRound),
  takeSnapshot: writing(takeSnapshot),
  deleteSnapshot: writing(deleteSnapshot),
  drawAudit: writing((project, selection: Selection, kind: Audit['kind'], size: number, seed: number) =>
    drawAudit(project, itemsOf(project, selection), { kind, size, seed })
  ),
  holdOut: writing((project, share: number, seed: number) => holdOut(project, project.items().all, share, seed)),
  toggleBatch: writing((project, batch: number) => toggleBatch(project, batch, annotatorOf(project))),
  setRule: writing((project, rule: Rule) => project.revise(() => project.set('rule', rule)))
}
