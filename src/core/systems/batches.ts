// Batches of tagged uses, for the systems that learn by a softmax over the candidates.
import { inBatches } from '../collections.ts'
import type { Entry, Lexicon, Sense } from '../lexicon/lexicon.ts'
import { RULED_OUT } from '../nn/ops.ts'
import { type reusedMatrices, scalar } from '../nn/tensor.ts'
import { type Random, shuffled } from '../random.ts'
import type { TaggedUse } from './system.ts'

const USES_PER_SENSE = 200
const MIN_STEPS = 48

export type Matrices = ReturnType<typeof reusedMatrices>

export const isAmbiguous = (lexicon: Lexicon) => (entry: Entry) => lexicon.candidates(entry).length > 1

/** One epoch's uses in a random order, with about `most` of a sense at most, so that the time does not all go to "be". */
export function drawUses<Lesson extends TaggedUse>(
  lessons: Lesson[],
  counts: Map<string, number>,
  random: Random,
  most = USES_PER_SENSE
) {
  return shuffled(
    lessons.filter(({ senses }) => random() * counts.get(senses[0]!)! < most),
    random
  )
}

/** A small corpus gets smaller batches and more epochs. */
export function batchesOf<Lesson extends TaggedUse>(
  lessons: Lesson[],
  counts: Map<string, number>,
  { epochs, size }: { epochs: number; size: number },
  random: Random
): Lesson[][] {
  const batches: Lesson[][] = []
  for (let epoch = 0; lessons.length > 1 && (epoch < epochs || batches.length < MIN_STEPS); epoch++)
    batches.push(...inBatches(drawUses(lessons, counts, random), Math.min(size, Math.ceil(lessons.length / 16))))
  return batches
}

export const logFrequency = (count: number, { number }: Sense): number => Math.log(count + 1 / number)

/**
 * The batch's candidates, and two tables [uses, senses] to add to their scores: `right` rules out all but the tag, and
 * `prior` all but the candidates. It also gives away `weight` times their log frequency, so that a model has no need to
 * learn that. `isCounted` tells that the batch is in `counts`, and must be taken out.
 */
export function candidateTables(
  lexicon: Lexicon,
  batch: TaggedUse[],
  counts: Map<string, number>,
  matrix: Matrices,
  { weight = 0.5, isCounted = true, keyOf = (sense: Sense) => sense.synset } = {}
) {
  const senses = [
    ...new Map(batch.flatMap((lesson) => lexicon.candidates(lesson).map((sense) => [keyOf(sense), sense]))).values()
  ]
  const columns = new Map(senses.map((sense, column) => [keyOf(sense), column]))
  const [prior, right] = [matrix('prior', batch.length, senses.length), matrix('right', batch.length, senses.length)]
  prior.data.fill(RULED_OUT)
  right.data.fill(RULED_OUT)
  batch.forEach((lesson, index) => {
    for (const sense of lexicon.candidates(lesson)) {
      const [cell, isRight] = [index * senses.length + columns.get(keyOf(sense))!, lesson.senses.includes(sense.id)]
      const count = (counts.get(sense.id) ?? 0) - Number(isRight && isCounted)
      prior.data[cell] = weight * logFrequency(Math.min(count, USES_PER_SENSE), sense)
      if (isRight) right.data[cell] = 0
    }
  })
  return { senses, tables: { prior, right, share: scalar(1 / batch.length) } }
}
