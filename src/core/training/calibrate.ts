import { max, sum } from 'd3'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { usesOf } from '../project/texts.ts'
import { seeded, shuffled } from '../random.ts'
import { isAmbiguous } from '../systems/batches.ts'
import { toProbabilities } from '../systems/probabilities.ts'
import type { Model } from '../systems/system.ts'

/** With fewer held-out predictions than this, a fitted temperature would be noise. */
const ENOUGH = 200

/** The temperature at which the predictions are, on average, as sure as they are right. It changes no prediction. */
export function fitTemperature(heldOut: { scores: Float32Array; isRight: boolean }[]): number | undefined {
  const ambiguous = heldOut.filter(({ scores }) => scores.length > 1)
  if (ambiguous.length < ENOUGH) return undefined
  const sample = ambiguous.filter((_, index) => index % Math.ceil(ambiguous.length / 30_000) === 0)
  const right = sum(sample, ({ isRight }) => Number(isRight))
  let [low, high] = [0.25, 8]
  while (high / low > 1.002) {
    const middle = Math.sqrt(low * high)
    if (sum(sample, ({ scores }) => max(toProbabilities(scores, middle))) > right) low = middle
    else high = middle
  }
  return low
}

/** For a system with no folds. Its predictions are costly, so it makes just enough. */
export async function scoredSample(project: Project, held: Item[], model: Model) {
  const items = shuffled(held.filter(isAmbiguous(project.lexicon)), seeded('calibration')).slice(0, ENOUGH)
  return (await model.score(usesOf(project, items))).map((scores, at) => [items[at]!, scores] as const)
}
