import { range } from 'd3'
import { type Random, shuffled } from '../../random.ts'

const [MOST_PASSES, TOLERANCE] = [60, 0.05]

/**
 * A linear SVM with squared hinge loss, by coordinate descent on its dual (Hsieh et al. 2008). An example is the list of
 * its features that are 1.
 */
export function trainSvm(
  examples: Int32Array[],
  isPositive: boolean[],
  features: number,
  cost: number,
  random: Random
): Float32Array {
  const [weights, alphas, diagonal] = [new Float32Array(features), new Float64Array(examples.length), 0.5 / cost]
  for (let pass = 0, worst = Infinity; pass < MOST_PASSES && worst > TOLERANCE; pass++) {
    worst = 0
    for (const index of shuffled(range(examples.length), random)) {
      const [own, sign, alpha] = [examples[index]!, isPositive[index] ? 1 : -1, alphas[index]!]
      let score = 0
      for (let at = 0; at < own.length; at++) score += weights[own[at]!]!
      const gradient = sign * score - 1 + diagonal * alpha
      if (alpha === 0 && gradient >= 0) continue
      worst = Math.max(worst, Math.abs(gradient))
      alphas[index] = Math.max(0, alpha - gradient / (own.length + diagonal))
      const change = sign * (alphas[index] - alpha)
      for (let at = 0; at < own.length; at++) weights[own[at]!]! += change
    }
  }
  return weights
}
