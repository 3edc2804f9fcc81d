// Agreement on nominal categories. A unit holds the categories that two or more annotators gave one item.
import { sum } from 'd3'
import { cached } from '../collections.ts'

export type Unit = readonly string[]

function shares(weighted: Iterable<[category: string, weight: number]>): Map<string, number> {
  const totals = new Map<string, number>()
  for (const [category, weight] of weighted) totals.set(category, (totals.get(category) ?? 0) + weight)
  return totals
}

/** The share of a unit's pairs of annotators that agree. */
function pairAgreement(unit: Unit): number {
  return (
    sum(unit, (category) => unit.filter((other) => other === category).length - 1) / (unit.length * (unit.length - 1))
  )
}

const beyondChance = (observed: number, expected: number) => (observed - expected) / (1 - expected)

export const rawAgreement = (units: readonly Unit[]): number => sum(units, pairAgreement) / units.length

/** Each item weighs the same, however many judged it. NaN if only one category was ever used. */
export function fleissKappa(units: readonly Unit[]): number {
  const totals = shares(units.flatMap((unit) => unit.map((category): [string, number] => [category, 1 / unit.length])))
  return totals.size < 2
    ? NaN
    : beyondChance(
        rawAgreement(units),
        sum(totals.values(), (total) => (total / units.length) ** 2)
      )
}

export function krippendorffAlpha(units: readonly Unit[]): number {
  const count = sum(units, ({ length }) => length)
  const totals = shares(units.flat().map((category) => [category, 1]))
  const observed = sum(units, (unit) => unit.length * pairAgreement(unit)) / count
  return totals.size < 2
    ? NaN
    : beyondChance(observed, sum(totals.values(), (total) => total * (total - 1)) / (count * (count - 1)))
}

/** Each unit is the first annotator's category, then the second's. */
export function cohenKappa(units: readonly Unit[]): number {
  const [totals, { length }] = [new Map<string, [first: number, second: number]>(), units]
  const totalsOf = (category: string) => cached(totals, category, (): [number, number] => [0, 0])
  let agreeing = 0
  for (const unit of units) {
    totalsOf(unit[0]!)[0]++
    totalsOf(unit[1]!)[1]++
    if (unit[0] === unit[1]) agreeing++
  }
  return beyondChance(agreeing / length, sum(totals.values(), ([first, second]) => first * second) / length ** 2)
}
