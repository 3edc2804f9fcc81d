import { quantileSorted, sum } from 'd3'
import { seeded } from '../random.ts'

export type Interval = [low: number, high: number]

const Z95 = 1.96
const RESAMPLES = 1000
/** With more clusters than this, resampling is slow and its result is the normal one. */
const MANY = 1500

/** The 95% interval of a statistic, by drawing whole clusters with replacement. It is seeded, so it never flickers. */
export function resampled<Cluster>(
  clusters: readonly Cluster[],
  statistic: (sample: Cluster[]) => number,
  resamples = RESAMPLES
): Interval | null {
  if (clusters.length < 2) return null
  const random = seeded('resample')
  const values = Float64Array.from({ length: resamples }, () =>
    statistic(clusters.map(() => clusters[Math.floor(random() * clusters.length)]!))
  )
  const sorted = Array.from(values.filter(Number.isFinite).toSorted())
  return sorted.length > 0 ? [quantileSorted(sorted, 0.025)!, quantileSorted(sorted, 0.975)!] : null
}

export type Ratio = [part: number, whole: number]

function ratioOf(ratios: readonly Ratio[]): number {
  let [parts, wholes] = [0, 0]
  for (const ratio of ratios) {
    parts += ratio[0]
    wholes += ratio[1]
  }
  return parts / wholes
}

/** Of the sum of the parts over the sum of the wholes, with a ratio per document. */
export function ratioInterval(documents: readonly Ratio[]): Interval | null {
  if (documents.length <= MANY) return resampled(documents, ratioOf)
  const ratio = ratioOf(documents)
  const error =
    Math.sqrt(sum(documents, ([part, whole]) => (part - ratio * whole) ** 2)) / sum(documents, ([, whole]) => whole)
  return [ratio - Z95 * error, ratio + Z95 * error]
}

/** Wilson's interval, for a share in a simple random sample. */
export function shareInterval(hits: number, count: number): Interval {
  const centre = (hits + Z95 ** 2 / 2) / (count + Z95 ** 2)
  const half = (Z95 * Math.sqrt((hits * (count - hits)) / (count || 1) + Z95 ** 2 / 4)) / (count + Z95 ** 2)
  return [Math.max(0, centre - half), Math.min(1, centre + half)]
}

/** Two-sided p for "neither is better", by flipping the sign of each document's difference at random. */
export function pairedTest(differences: readonly number[]): number {
  const changed = differences.filter((difference) => difference !== 0)
  const [observed, random] = [Math.abs(sum(changed)), seeded('paired')]
  const flips = Math.max(199, Math.min(9999, Math.floor(3e6 / (changed.length + 1))))
  let asLarge = 0
  for (let flip = 0; flip < flips; flip++) {
    let total = 0
    for (const difference of changed) total += random() < 0.5 ? difference : -difference
    if (Math.abs(total) >= observed - 1e-9) asLarge++
  }
  return (asLarge + 1) / (flips + 1)
}
