// Which items train, and which model may predict each.
import { leastIndex, range } from 'd3'
import { fingerprint } from '../fingerprint.ts'
import type { Item } from '../project/items.ts'
import type { Training } from '../project/trainings.ts'
import { seeded, shuffled } from '../random.ts'

export const FOLDS = 3
/** The part that learned from everything. Parts below it leave out the fold of their number. */
export const FINAL = FOLDS
export const MIN_DOCUMENTS = 10

export const isHeldOut = ({ document, isAudited }: Item): boolean => document.split !== 'train' || isAudited

/** Changes with the item's target or tag. */
export const lessonFingerprint = ({ lemma, pos, spans, tag }: Item): number =>
  fingerprint(JSON.stringify([lemma, pos, spans, tag]))

/** Whether an item trains. A copy of a dev or test sentence does not, or the model would have seen the test. */
export function trainingRule(all: readonly Item[]): (item: Item) => boolean {
  const reserved = new Set(
    all.filter(({ document }) => document.split !== 'train').map(({ sentenceKey }) => sentenceKey)
  )
  const audited = new Set(
    all.filter(({ isAudited }) => isAudited).map(({ sentenceKey, lemma }) => `${sentenceKey} ${lemma}`)
  )
  return (item) =>
    item.tag.length > 0 &&
    !reserved.has(item.sentenceKey) &&
    !(audited.size > 0 && audited.has(`${item.sentenceKey} ${item.lemma}`))
}

/** Folds of about equal size. A sentence that stands in several documents takes the fold of the first. */
export function drawFolds(items: readonly Item[], seed: number): Pick<Training, 'learned' | 'foldsBy'> {
  const foldsBy = new Set(items.map(({ document }) => document)).size >= MIN_DOCUMENTS ? 'document' : 'sentence'
  const units = Map.groupBy(items, (item) => (foldsBy === 'document' ? item.document.id : item.sentenceKey))
  const sizes = range(FOLDS).map(() => 0)
  const bySentence = new Map<number, number>()
  for (const unit of shuffled(units.values(), seeded('folds', seed))) {
    const fold = leastIndex(sizes)!
    sizes[fold]! += unit.length
    for (const { sentenceKey } of unit) if (!bySentence.has(sentenceKey)) bySentence.set(sentenceKey, fold)
  }
  return {
    foldsBy,
    learned: new Map(
      items.map((item) => [item.row, { fold: bySentence.get(item.sentenceKey)!, fingerprint: lessonFingerprint(item) }])
    )
  }
}

export interface LemmaPlan {
  /** What the refit learns, each with the fold that must not. */
  lessons: { item: Item; fold: number }[]
  /** For each of the lemma's items, the part that predicts it. */
  parts: number[]
}

/** Plans one lemma at a time, from that lemma's items alone, so that no change to another lemma can move its predictions. */
export function planner(training: Training, all: readonly Item[]): (items: readonly Item[]) => LemmaPlan {
  const trains = trainingRule(all)
  const [bySentence, byDocument] = [new Map<number, number>(), new Map<number, number>()]
  for (const [row, { fold }] of training.learned) {
    const { sentenceKey, document } = all[row - 1]!
    bySentence.set(sentenceKey, fold)
    if (training.foldsBy === 'document') byDocument.set(document.id, fold)
  }
  const newFold = ({ document, sentenceKey }: Item) =>
    byDocument.get(document.id) ??
    fingerprint(`${training.seed} ${training.foldsBy === 'document' ? document.name : sentenceKey}`) % FOLDS

  return (items) => {
    // The sentences that the final model has learned from, or is about to.
    const folds = new Map<number, number>()
    const lessons: LemmaPlan['lessons'] = []
    for (const item of items) {
      const [learned, doesTrain] = [training.learned.get(item.row), trains(item)]
      if (!learned && !doesTrain) continue
      const fold = folds.get(item.sentenceKey) ?? bySentence.get(item.sentenceKey) ?? newFold(item)
      folds.set(item.sentenceKey, fold)
      if (doesTrain && (item.status === 'judged' || learned?.fingerprint !== lessonFingerprint(item)))
        lessons.push({ item, fold })
    }
    return { lessons, parts: items.map(({ sentenceKey }) => folds.get(sentenceKey) ?? FINAL) }
  }
}
