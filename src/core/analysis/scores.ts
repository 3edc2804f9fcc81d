import { cached } from '../collections.ts'
import { type Interval, type Ratio, ratioInterval, shareInterval } from './statistics.ts'

/** The benchmark's rule: an answer is right if it is any of the tag's senses, and several answers share the item's credit. */
export function creditOf(tag: readonly string[], answer: readonly string[]): number {
  let right = 0
  for (const sense of answer) if (tag.includes(sense)) right++
  return right / (answer.length || 1)
}

export interface Marked {
  document: number
  isAnswered: boolean
  credit: number
  /** The most frequent sense's credit. */
  baseline: number
}

/** In percent. */
export interface Tally {
  items: number
  unanswered: number
  errors: number
  precision: number
  recall: number
  f1: number
  baseline: number
}

export interface Score extends Tally {
  interval: Interval
}

export function tallyOf(marks: readonly Omit<Marked, 'document'>[]): Tally {
  let [answered, credit, baseline, errors] = [0, 0, 0, 0]
  for (const mark of marks) {
    if (mark.isAnswered) answered++
    if (mark.isAnswered && mark.credit < 1) errors++
    credit += mark.credit
    baseline += mark.baseline
  }
  const items = marks.length
  const percent = (part: number, whole: number) => (whole > 0 ? (100 * part) / whole : 0)
  const [precision, recall, f1] = [
    percent(credit, answered),
    percent(credit, items),
    percent(2 * credit, answered + items)
  ]
  return { items, unanswered: items - answered, errors, precision, recall, f1, baseline: percent(baseline, items) }
}

/** Per document, the two sums whose ratio is F1. */
function documentRatios(marks: readonly Marked[]): Ratio[] {
  const ratios = new Map<number, Ratio>()
  for (const { document, credit, isAnswered } of marks) {
    const ratio = cached(ratios, document, (): Ratio => [0, 0])
    ratio[0] += 2 * credit
    ratio[1] += isAnswered ? 2 : 1
  }
  return [...ratios].toSorted(([a], [b]) => a - b).map(([, ratio]) => ratio)
}

/** The interval is never narrower than that of independent items, which resampling a handful of documents could make it. */
export function scoreOf(marks: readonly Marked[]): Score {
  const tally = tallyOf(marks)
  const [low, high] = shareInterval((tally.f1 / 100) * tally.items, tally.items)
  const [from, to] = ratioInterval(documentRatios(marks)) ?? [low, high]
  return { ...tally, interval: [100 * Math.max(0, Math.min(low, from)), 100 * Math.min(1, Math.max(high, to))] }
}

export function scoreKeys(gold: ReadonlyMap<string, string[]>, answers: ReadonlyMap<string, string[]>) {
  const marks = [...gold].map(([id, tag]) => ({
    isAnswered: answers.has(id),
    credit: creditOf(tag, answers.get(id) ?? []),
    baseline: 0
  }))
  const { items, precision, recall, f1 } = tallyOf(marks)
  const lacking = (ids: Iterable<string>, other: ReadonlyMap<string, unknown>) =>
    [...ids].filter((id) => !other.has(id))
  return {
    items,
    precision,
    recall,
    f1,
    unanswered: lacking(gold.keys(), answers),
    unknown: lacking(answers.keys(), gold)
  }
}

const BINS = 10
export const binOf = (probability: number): number => Math.min(BINS - 1, Math.floor(probability * BINS))

/** Per tenth of probability: how sure the predictions were and how often right, in percent. `error` is the mean gap. */
export function calibrationOf(predictions: readonly { probability: number; credit: number }[]) {
  const sums = Array.from({ length: BINS }, (_, bin) => ({ bin, items: 0, sure: 0, right: 0 }))
  for (const { probability, credit } of predictions) {
    const own = sums[binOf(probability)]!
    own.items++
    own.sure += 100 * probability
    own.right += 100 * credit
  }
  const bins = sums
    .filter(({ items }) => items > 0)
    .map(({ bin, items, sure, right }) => ({ bin, items, sure: sure / items, right: right / items }))
  return {
    bins,
    error: sums.reduce((total, { sure, right }) => total + Math.abs(sure - right), 0) / (predictions.length || 1)
  }
}
