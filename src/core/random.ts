import { createHash } from 'node:crypto'
import { randomLcg, shuffler } from 'd3'

export type Random = () => number

/** A stream of numbers in [0, 1). The same parts give the same stream, and near seeds give unrelated ones. */
export function seeded(...parts: (string | number)[]): Random {
  return randomLcg(createHash('sha256').update(parts.join('\0')).digest().readUInt32LE() / 2 ** 32)
}

export function shuffled<T>(values: Iterable<T>, random: Random): T[] {
  return shuffler(random)([...values])
}

export function pick<T>(values: readonly T[], random: Random): T {
  return values[Math.floor(random() * values.length)]!
}
