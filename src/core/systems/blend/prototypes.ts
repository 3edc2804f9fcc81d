import { addTo, scaleBy } from '../../nn/tensor.ts'

/** Per synset, the sum of its uses over their count plus one. The one keeps a lone use from speaking too loudly. */
export class Prototypes {
  readonly #width: number
  readonly #sums = new Map<string, { sum: Float32Array; count: number }>()

  constructor(width: number) {
    this.#width = width
  }

  /** A weight of −1 takes a use out again. */
  add(synsets: readonly string[], vector: Float32Array, weight = 1): void {
    for (const synset of synsets) {
      if (!this.#sums.has(synset)) this.#sums.set(synset, { sum: new Float32Array(this.#width), count: 0 })
      const entry = this.#sums.get(synset)!
      addTo(entry.sum, vector, weight)
      entry.count += weight
    }
  }

  of(synset: string, into: Float32Array = new Float32Array(this.#width)): Float32Array {
    const entry = this.#sums.get(synset)
    if (!entry?.count) return into.fill(0)
    into.set(entry.sum)
    return scaleBy(into, 1 / (entry.count + 1))
  }
}
