// Exact t-SNE (van der Maaten and Hinton 2008). It takes time in the square of the points, so callers sample.
import { randomNormal } from 'd3'
import { seeded } from '../random.ts'

const [STEPS, EXAGGERATED_STEPS, EXAGGERATION] = [300, 80, 8]

/** Each point's Gaussian neighbourhood at the wanted perplexity, made symmetric. [n · n] */
function affinities(distances: readonly Float32Array[], perplexity: number): Float32Array {
  const n = distances.length
  const joint = new Float32Array(n * n)
  const weights = new Float64Array(n)
  distances.forEach((own, i) => {
    const nearest = own.reduce((least, distance, j) => (j === i ? least : Math.min(least, distance)), Infinity)
    let [low, high, total] = [1e-2, 1e5, 0]
    for (let search = 0; search < 12; search++) {
      const sharpness = Math.sqrt(low * high)
      let spread = (total = 0)
      for (let j = 0; j < n; j++) {
        const scaled = sharpness * (own[j]! - nearest)
        total += weights[j] = j === i ? 0 : Math.exp(-scaled)
        spread += scaled * weights[j]!
      }
      if (Math.log(total) + spread / total > Math.log(perplexity)) low = sharpness
      else high = sharpness
    }
    for (let j = 0; j < n; j++) {
      joint[i * n + j]! += weights[j]! / total / (2 * n)
      joint[j * n + i]! += weights[j]! / total / (2 * n)
    }
  })
  return joint
}

/** From squared distances to [x0, y0, x1, y1, …]. */
export function tsne(distances: readonly Float32Array[], seed: number): Float64Array {
  const n = distances.length
  const points = Float64Array.from({ length: 2 * n }, randomNormal.source(seeded('tsne', seed))(0, 1e-4))
  if (n < 2) return points
  const joint = affinities(distances, Math.max(1.5, Math.min(30, (n - 1) / 3)))
  const [velocity, pull, push] = [0, 0, 0].map(() => new Float64Array(2 * n)) as [
    Float64Array,
    Float64Array,
    Float64Array
  ]
  const gains = new Float64Array(2 * n).fill(1)
  const rate = n / EXAGGERATION / 2
  for (let step = 0; step < STEPS; step++) {
    pull.fill(0)
    push.fill(0)
    let total = 0
    for (let i = 0; i < n; i++) {
      for (let j = i + 1; j < n; j++) {
        const dx = points[2 * i]! - points[2 * j]!
        const dy = points[2 * i + 1]! - points[2 * j + 1]!
        const closeness = 1 / (1 + dx * dx + dy * dy)
        const attraction = joint[i * n + j]! * closeness
        const repulsion = closeness * closeness
        total += 2 * closeness
        pull[2 * i]! += attraction * dx
        pull[2 * j]! -= attraction * dx
        pull[2 * i + 1]! += attraction * dy
        pull[2 * j + 1]! -= attraction * dy
        push[2 * i]! += repulsion * dx
        push[2 * j]! -= repulsion * dx
        push[2 * i + 1]! += repulsion * dy
        push[2 * j + 1]! -= repulsion * dy
      }
    }
    const isEarly = step < EXAGGERATED_STEPS
    for (let k = 0; k < 2 * n; k++) {
      const gradient = 4 * ((isEarly ? EXAGGERATION : 1) * pull[k]! - push[k]! / total)
      gains[k] = gradient * velocity[k]! < 0 ? gains[k]! + 0.2 : Math.max(0.01, gains[k]! * 0.8)
      velocity[k] = (isEarly ? 0.5 : 0.8) * velocity[k]! - rate * gains[k]! * gradient
      points[k]! += velocity[k]!
    }
  }
  return points
}
