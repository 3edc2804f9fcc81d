// A rough idea of what a job will take, before it starts.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { sum } from 'd3'
import { type Energy, estimatedEnergy } from '../energy/carbon.ts'
import { preferences } from '../preferences.ts'
import type { Project } from '../project/project.ts'
import { activeRound, rounds } from '../project/rounds.ts'
import { trainingOf } from '../project/trainings.ts'
import { CPU_MINUTES } from '../systems/fine-tuning.ts'
import { DEFAULT_SYSTEM, systemNamed } from '../systems/index.ts'
import { FOLDS, isHeldOut } from './folds.ts'
import type { TrainRequest } from './train.ts'

export interface Forecast {
  seconds: number
  energy: Energy
}

/** In running text, per target. */
const BYTES_PER_VERB = 50
const [READY_MADE_ITEMS_PER_SECOND, ALL_WORDS_FACTOR] = [250, 3.5]

/** Paces were measured on 2 cores, and more help less than in proportion. */
const onThisComputer = (seconds: number) => seconds / (os.availableParallelism() / 2) ** 0.7

function forecastOf(seconds: number): Forecast {
  return { seconds, energy: estimatedEnergy(seconds * os.availableParallelism(), preferences().carbon) }
}

export function forecastTraining(project: Project, request: TrainRequest): Forecast {
  const [{ all }, earlier, active] = [
    project.items(),
    rounds(project).filter(({ training }) => training),
    activeRound(project)
  ]
  const name = request.system ?? (active?.training && !active.isStandIn ? active.system : DEFAULT_SYSTEM)
  const { pace, refits, isCostly, options } = systemNamed(name)
  const last = earlier.findLast(({ system }) => system === name)
  const settings = { ...last?.options, ...request.options }
  const encoded = earlier.findLast(
    (round) =>
      round.options.encoder &&
      (settings.encoder ? round.options.encoder === settings.encoder : round.system === DEFAULT_SYSTEM)
  )
  const encoding = ((pace?.encode ?? 0) * (all.length - (encoded?.moment.lastItem ?? 0))) / 1000
  const isSame = Object.entries(request.options ?? {}).every(
    ([option, value]) => value === undefined || String(value) === String(last?.options[option])
  )
  if (refits && last && last.id === active?.id && isSame && !request.full && all.length < 1.25 * last.moment.lastItem)
    return forecastOf(onThisComputer(encoding + 5))

  const hasFolds = !isCostly && (request.folds ?? (last ? trainingOf(project, last.training!).hasFolds : true))
  const fitting = onThisComputer(
    ((hasFolds ? FOLDS : 1) *
      (pace?.fit ?? 0) *
      sum(all, ({ tag, document }) => Number(tag.length > 0 && document.split === 'train'))) /
      1000
  )
  const budget = 'minutes' in options.shape ? 60 * Number(settings.minutes ?? CPU_MINUTES) : Infinity
  const asked = sum(all, (item) => Number(isHeldOut(item))) || sum(all, ({ tag }) => Number(tag.length === 0))
  const scoring = ((pace?.score ?? 0) * asked) / 1000
  return forecastOf(onThisComputer(encoding + scoring) + Math.min(fitting, budget))
}

export function forecastTagging(project: Project, source: string): Forecast {
  const files = fs.statSync(source).isDirectory()
    ? fs.readdirSync(source, { recursive: true, encoding: 'utf8' }).map((name) => path.join(source, name))
    : [source]
  const round = activeRound(project)
  const isAllWords = round?.training && trainingOf(project, round.training).parts.length > 1
  const targets = ((isAllWords ? ALL_WORDS_FACTOR : 1) * sum(files, (file) => fs.statSync(file).size)) / BYTES_PER_VERB
  return forecastOf(
    round?.itemsPerSecond ? targets / round.itemsPerSecond : onThisComputer(targets / READY_MADE_ITEMS_PER_SECOND)
  )
}
