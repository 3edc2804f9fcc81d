import { range } from 'd3'

/** The map's value for the key, which `make` gives the first time. */
export function cached<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>
): Value {
  let value = map.get(key)
  if (value === undefined) map.set(key, (value = make()))
  return value
}

export const inBatches = <T>(values: T[], size: number): T[][] =>
  range(0, values.length, size).map((start) => values.slice(start, start + size))

/** Gives the function that adds to a count by its name. */
export const tally =
  (counts: Record<string, number>) =>
  (name: string, count = 1) => {
    if (count > 0) counts[name] = (counts[name] ?? 0) + count
  }
