import { z } from 'zod'
import type { Sense } from '../lexicon/lexicon.ts'
import type { System } from './system.ts'

export function countSenses(uses: Iterable<{ senses: readonly string[] }>): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { senses } of uses) for (const sense of senses) counts.set(sense, (counts.get(sense) ?? 0) + 1)
  return counts
}

/** The lexicon's order breaks ties, and never outweighs a use. */
export const frequencyScore = (count: number, { number }: Sense): number => Math.log(count + 1 / (number + 1))

export const countsOf = (bytes: Uint8Array) => new Map<string, number>(JSON.parse(new TextDecoder().decode(bytes)))

export const mfs: System<object> = {
  description: 'The most frequent sense in the train tags, else the first in the lexicon',
  options: z.object({}),
  fit: async ({ uses }) => Buffer.from(JSON.stringify([...countSenses(uses)])),
  async load(bytes, _, workshop) {
    const counts = countsOf(bytes)
    return {
      score: async (uses) =>
        uses.map((use) =>
          Float32Array.from(workshop.lexicon.candidates(use), (sense) =>
            frequencyScore(counts.get(sense.id) ?? 0, sense)
          )
        ),
      save: () => bytes
    }
  }
}
