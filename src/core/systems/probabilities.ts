import { max, sum } from 'd3'

export function toProbabilities(scores: Float32Array, temperature: number): Float32Array {
  const peak = max(scores)!
  const weights = scores.map((score) => Math.exp((score - peak) / temperature))
  const whole = sum(weights)
  return weights.map((weight) => weight / whole)
}
