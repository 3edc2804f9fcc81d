import { max, sum } from 'd3'

/** With fewer held-out predictions than this, a fitted temperature would be noise. */
const ENOUGH = 200

export function toProbabilities(scores: Float32Array, temperature: number): Float32Array {
  const peak = max(scores)!
  const weights = scores.map((score) => Math.exp((score - peak) / temperature))
  const whole = sum(weights)
  return weights.map((weight) => weight / whole)
}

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
