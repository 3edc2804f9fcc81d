import { isDeepStrictEqual } from 'node:util'
import { maxIndex } from 'd3'
import { Meter } from '../energy/meter.ts'
import { sentenceKey } from '../fingerprint.ts'
import type { Job } from '../job.ts'
import { withoutHints } from '../lexicon/hints.ts'
import { synsetOf } from '../lexicon/lexicon.ts'
import type { Item, Items } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { activeRound, addRound, type Round, rounds, storedBlocks } from '../project/rounds.ts'
import { addTraining, type Recipe, storedModel, type Training, trainingOf } from '../project/trainings.ts'
import { DEFAULT_SYSTEM, parseOptions, systemFor, systemNamed } from '../systems/index.ts'
import { distinctEntries } from '../systems/space.ts'
import type { ReadyMade } from '../systems/system.ts'
import { Workshop } from '../systems/workshop.ts'
import { counted } from '../text.ts'
import { fitTemperature, scoredSample } from './calibrate.ts'
import { drawFolds, FINAL, isHeldOut, planner, trainingRule } from './folds.ts'
import { fitModels } from './full-training.ts'
import { blockOf, NO_MODEL, scoreTasks, type Task, taskOf, UNASKED } from './predict.ts'
import { hideItems, partLoader } from './stored-models.ts'
import { taggingSpeed } from './tagging-speed.ts'

export interface TrainRequest {
  /** What is not given stays as in the active round. */
  system?: string
  options?: Record<string, unknown>
  seed?: number
  full?: boolean
  /** Without them it takes a quarter of the time, and the items that it learns from get no prediction. */
  folds?: boolean
  /** Without them, an item's candidates are its lemma's senses in every part of speech. */
  hints?: boolean
  device?: string
  /** For a system that has such an option. The others take the time that they need. */
  minutes?: number
  /** Trains on these lemmas alone, to have some ready early. */
  lemmas?: string[]
  /** Why this system stands in for the one that was wanted. */
  standIn?: string
}

/** A project in which the ready-made model has learned more than this share of the items holds its training corpus. */
const COINCIDENCE = 0.02

type Choice = Pick<Recipe, 'system' | 'options' | 'seed' | 'lemmas' | 'hasFolds' | 'hasHints'>

/** The active round's choices, changed by those of the request. */
async function choose(request: TrainRequest, last: Choice | undefined, workshop: Workshop): Promise<Choice> {
  const given = request.options ?? {}
  const suits = last && Object.keys(given).every((option) => option in systemNamed(last.system).options.shape)
  const system = request.system ?? (suits ? last.system : DEFAULT_SYSTEM)
  const budget = request.minutes !== undefined &&
    'minutes' in systemNamed(system).options.shape && { minutes: request.minutes }
  const parsed = parseOptions(system, { ...(system === last?.system && last.options), ...given, ...budget })
  const options = (await systemNamed(system).pin?.(parsed, workshop)) ?? parsed
  return {
    system,
    options,
    seed: request.seed ?? last?.seed ?? 1,
    lemmas: request.lemmas,
    hasHints: request.hints ?? last?.hasHints ?? true,
    hasFolds: (request.folds ?? (system !== last?.system || last.hasFolds)) && !systemNamed(system).isCostly
  }
}

/** Whether a refit on top of the training is honest, and about as good as a new one. */
function canBuildOn(training: Training, choice: Choice, items: Items, readyMade: ReadyMade | undefined): boolean {
  const isSame = (Object.keys(choice) as (keyof Choice)[]).every((name) =>
    isDeepStrictEqual(training[name], choice[name])
  )
  if (!isSame || !systemFor(choice).refits) return false
  if (training.isForeign || training.isReadyMade !== Boolean(readyMade)) return false
  const newer = items.all.slice(training.lastItem)
  const { lexicon } = items
  const examples = distinctEntries(newer).flatMap((entry) =>
    lexicon.candidates(entry).flatMap((sense) => synsetOf(lexicon, sense).examples)
  )
  const exampleKeys = new Set(examples.map(sentenceKey))
  const learnedSentences = new Set([...training.learned.keys()].map((row) => items.at(row).sentenceKey))
  const hasSeenTest = items.all.some(
    (item) => item.document.split !== 'train' && learnedSentences.has(item.sentenceKey)
  )
  const newTags = newer.filter((item) => item.status === 'gold' && !isHeldOut(item)).length
  const isLargeImport = !readyMade && newTags > Math.max(200, training.learned.size / 4)
  return (
    !hasSeenTest && !isLargeImport && (Boolean(readyMade) || !newer.some((item) => exampleKeys.has(item.sentenceKey)))
  )
}

export async function train(project: Project, request: TrainRequest, job: Job): Promise<Round> {
  using meter = new Meter()
  const items = project.items()
  const { lexicon, moment } = items
  const all = [...items.all]
  const lists = [...items.byEntry.values()].filter(
    ([item]) => lexicon.candidates(item!).length > 0 && (request.lemmas?.includes(item!.lemma) ?? true)
  )
  if (lists.length === 0) throw new Error('The project has no items to train on or predict. Import a corpus first.')
  await using workshop = new Workshop(lexicon, job, request.device)
  // A device that was named is checked even if the work turns out to need none.
  if (request.device && request.device !== 'auto') await workshop.device()

  const previous = activeRound(project)
  const last = [...rounds(project), previous].findLast((round) => round?.training && !round.isStandIn)
  const earlier = last && { id: last.training!, training: trainingOf(project, last.training!) }
  const choice = await choose(request, earlier?.training, workshop)
  const system = systemFor(choice)
  if (!choice.hasHints) workshop.lexicon = withoutHints(lexicon)
  const wanted = lists.flat()
  const offered = system.readyMade?.(
    lists.map(([item]) => item!),
    choice.options,
    workshop
  )
  const known = new Set(offered ? wanted.filter((item) => offered.hasLearned(item.sentenceKey, item)) : [])
  const readyMade = known.size > COINCIDENCE * wanted.length ? undefined : offered
  const trainItems = wanted.filter(trainingRule(all)).toSorted((a, b) => a.row - b.row)

  const base = earlier && !request.full && canBuildOn(earlier.training, choice, items, readyMade) ? earlier : undefined
  const training: Training = base?.training ?? {
    ...choice,
    ...drawFolds(trainItems, choice.seed),
    ...(readyMade && { learned: new Map() }),
    lastItem: moment.lastItem,
    temperature: 1,
    isReadyMade: Boolean(readyMade),
    parts: [...new Set((trainItems.length > 0 ? trainItems : wanted).map(({ pos }) => pos))]
  }
  hideItems(workshop, all, training.lastItem)

  const plan = planner(training, all)
  // What is costly to train and cannot be refitted is costly to ask too, so it is asked only what will be scored.
  const isSparing = system.isCostly && !system.refits && wanted.some(isHeldOut)
  const partFor = (item: Item, part: number) =>
    readyMade && known.has(item) ? NO_MODEL : isSparing && !isHeldOut(item) ? UNASKED : part
  const tasks = lists.map((list): Task => {
    const { lessons, parts } = plan(list)
    return taskOf(list, { lessons, parts: parts.map((part, at) => partFor(list[at]!, part)) }, workshop)
  })
  const stored = base ? storedBlocks(project, base.id) : new Map<number, number>()
  const open = tasks.filter(({ fingerprint }) => !stored.has(fingerprint))

  const fitted = base || readyMade ? undefined : await fitModels(project, training, wanted, trainItems, workshop)
  const models = fitted?.models ?? (readyMade && new Map([[FINAL, readyMade.bytes]]))
  // A training that learned from no item has no folds, and its one model is out of sample for all.
  const bytesOf = (part: number) => {
    const own = training.learned.size === 0 ? FINAL : part
    return base ? storedModel(project, base.id, own) : models!.get(own)
  }
  const modelOf = partLoader(training, bytesOf, workshop)
  const scores = await scoreTasks(project, open, modelOf, workshop)
  let itemsPerSecond = last?.itemsPerSecond
  if (!base) {
    const final = (await modelOf(FINAL))!
    const heldOut = fitted?.held.length
      ? await scoredSample(project, fitted.held, final)
      : trainItems.flatMap((item) => (scores.has(item.row) ? [[item, scores.get(item.row)!] as const] : []))
    const marks = heldOut.map(([item, own]) => ({
      scores: own,
      isRight: item.tag.includes(workshop.lexicon.candidates(item)[maxIndex(own)]!.id)
    }))
    training.temperature = fitTemperature(marks) ?? readyMade?.temperature ?? 1
    const predicted = wanted.filter(({ row }) => scores.has(row))
    itemsPerSecond = await taggingSpeed(project, predicted.length > 0 ? predicted : wanted, final, workshop)
  }

  await job.progress('Saving')
  const blocks = tasks.map(
    (task) => stored.get(task.fingerprint) ?? blockOf(task, scores, training.temperature, workshop)
  )
  const isJudged = ({ status }: Item) => status === 'judged'
  const judged = trainItems.filter(isJudged).length
  const device = (await workshop.usedDevice()) ?? { provider: 'cpu' as const, reason: 'This work needs no more.' }
  const remarks = [
    request.standIn,
    readyMade && 'It starts from the ready-made model.',
    readyMade &&
      known.size > 0 &&
      `That model has learned ${counted(known.size, 'item')} of this project, so the lexicon's order predicts them.`,
    !choice.hasFolds &&
      !readyMade &&
      `${system.isCostly ? 'Folds would be too costly for this system' : 'It was trained without folds'}, so it predicts only ${isSparing ? 'dev and test' : 'dev, test and untagged'} items, and none that it learned from.`,
    !choice.hasHints && "It had no part-of-speech hints, so it chose among all of a word's senses.",
    choice.lemmas && `It covers only ${choice.lemmas.join(', ')}.`,
    ...workshop.remarks
  ]
  const cost = await meter.read(workshop)
  return project.write(() => {
    const round = addRound(
      project,
      {
        training: base?.id ?? addTraining(project, training, models!),
        kind: base ? 'retraining' : 'full',
        system: choice.system,
        options: choice.options,
        seed: choice.seed,
        moment,
        time: new Date().toISOString(),
        ...cost,
        device,
        itemsPerSecond,
        previous: previous?.id ?? null,
        counts: { learned: trainItems.length, judged, leftOut: wanted.filter(isJudged).length - judged },
        remark: remarks.filter(Boolean).join(' ') || null,
        isStandIn: request.standIn !== undefined
      },
      blocks
    )
    project.set('activeRound', round.id)
    return round
  })
}
