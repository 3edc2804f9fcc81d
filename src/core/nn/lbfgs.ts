import { addTo, dot, scaleBy } from './tensor.ts'

const MEMORY = 6

export type Objective = (point: Float32Array) => Promise<{ loss: number; gradient: Float32Array }>

/** Minimises by L-BFGS with a backtracking line search. */
export async function minimise(objective: Objective, start: Float32Array, steps: number): Promise<Float32Array> {
  const history: { move: Float32Array; change: Float32Array; curvature: number }[] = []
  let point = start
  let here = await objective(point)
  for (let step = 0; step < steps; step++) {
    const direction = scaleBy(here.gradient.slice(), -1)
    const weights = history.toReversed().map(({ move, change, curvature }) => {
      const weight = dot(move, direction) / curvature
      addTo(direction, change, -weight)
      return weight
    })
    const last = history.at(-1)
    scaleBy(
      direction,
      last ? last.curvature / dot(last.change, last.change) : 0.1 / Math.sqrt(dot(direction, direction) + 1e-12)
    )
    for (const { move, change, curvature } of history)
      addTo(direction, move, weights.pop()! - dot(change, direction) / curvature)

    const slope = dot(here.gradient, direction)
    if (slope > -1e-5 * (1 + Math.abs(here.loss))) break
    for (let length = 1; ; length /= 2) {
      if (length < 1e-4) return point
      const next = addTo(point.slice(), direction, length)
      const there = await objective(next)
      if (there.loss > here.loss + 1e-4 * length * slope) continue
      const [move, change] = [scaleBy(direction, length), addTo(there.gradient.slice(), here.gradient, -1)]
      const curvature = dot(move, change)
      if (curvature > 1e-10 && history.push({ move, change, curvature }) > MEMORY) history.shift()
      point = next
      here = there
      break
    }
  }
  return point
}
