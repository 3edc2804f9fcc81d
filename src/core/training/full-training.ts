// Fits a full training's models.
import { isDeepStrictEqual } from 'node:util'
import { range } from 'd3'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { usesOf } from '../project/texts.ts'
import { storedModel, type Training, trainingOf } from '../project/trainings.ts'
import { rounds } from '../project/rounds.ts'
import { duration } from '../wording.ts'
import { seeded, shuffled } from '../random.ts'
import { systemFor, systemNamed } from '../systems/index.ts'
import { distinctEntries } from '../systems/space.ts'
import type { Workshop } from '../systems/workshop.ts'
import { FINAL, FOLDS } from './folds.ts'
import { taggedUses } from './predict.ts'

/** A checkpoint is chosen on at most this many items, and on at most a twentieth of the train items. */
const VALIDATION_ITEMS = 2000
/** On fewer, the choice would be chance, and the last checkpoint is kept. */
const FEWEST_VALIDATION_ITEMS = 50

function validationItems(wanted: Item[], trainItems: Item[], { seed, foldsBy }: Training): Item[] {
  const dev = wanted.filter(({ document, tag }) => document.split === 'dev' && tag.length > 0)
  if (dev.length > 0) return shuffled(dev, seeded('validation', seed)).slice(0, VALIDATION_ITEMS)
  const units = Map.groupBy(trainItems, (item) => (foldsBy === 'document' ? item.document.id : item.sentenceKey))
  let room = Math.min(VALIDATION_ITEMS, trainItems.length / 20)
  const held = shuffled(units.values(), seeded('validation', seed))
    .filter(({ length }) => length <= room && (room -= length) >= 0)
    .flat()
  return held.length >= FEWEST_VALIDATION_ITEMS ? held : []
}

/** With the same tags, dev items and seed, the earlier model held out the same items, so it has seen nothing that this one may not. */
function startFor(project: Project, training: Training, workshop: Workshop): Uint8Array | undefined {
  const round = rounds(project).findLast(({ system, training: id }) => {
    const earlier = id && system === systemNamed(training.system).startsFrom && trainingOf(project, id)
    const marks = ({ learned, seed, lastItem, hasHints, options }: Training) => [
      learned,
      seed,
      lastItem,
      hasHints,
      options.revision
    ]
    return earlier && !earlier.isForeign && isDeepStrictEqual(marks(earlier), marks(training))
  })
  if (!round) return undefined
  workshop.remarks.push(`It went on from round ${round.id} (${round.system}), which took ${duration(round.seconds)}.`)
  return storedModel(project, round.training!, FINAL)
}

/** `models` are by part, and have not learned from `held`. `wanted` are all the items that will be predicted, and `trainItems` those of them that train. */
export async function fitModels(
  project: Project,
  training: Training,
  wanted: Item[],
  trainItems: Item[],
  workshop: Workshop
): Promise<{ models: Map<number, Uint8Array>; held: Item[] }> {
  const { options, seed, hasFolds, learned } = training
  const system = systemFor(training)
  await system.prepare?.(usesOf(project, wanted), options, workshop)
  const held = system.isCostly ? validationItems(wanted, trainItems, training) : []
  const heldSentences = new Set(held.map(({ sentenceKey }) => sentenceKey))
  const items = trainItems.filter(({ sentenceKey }) => !heldSentences.has(sentenceKey))
  const [uses, validation] = [taggedUses(project, items), taggedUses(project, held)]
  const entries = distinctEntries(uses.length > 0 ? uses : wanted)
  const parts = [...(hasFolds && uses.length > 0 ? range(FOLDS) : []), FINAL]
  const [models, start] = [new Map<number, Uint8Array>(), startFor(project, training, workshop)]
  for (const [index, part] of parts.entries()) {
    const own = uses.filter((_, at) => learned.get(items[at]!.row)!.fold !== part)
    const stage = parts.length > 1 ? `Training model ${index + 1} of ${parts.length}` : 'Training'
    models.set(part, await system.fit({ uses: own, validation, entries, start, seed, stage }, options, workshop))
  }
  return { models, held }
}
