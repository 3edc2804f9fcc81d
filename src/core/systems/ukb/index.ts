import { range, sum } from 'd3'
import { z } from 'zod'
import { type Entry, entryKey } from '../../lexicon/lexicon.ts'
import { contentWords } from '../../lexicon/words.ts'
import { countsOf, mfs } from '../mfs.ts'
import type { System } from '../system.ts'
import { graphOf } from './graph.ts'

const CONTEXT_WORDS = 20

export const ukb: System<object> = {
  description: "Personalised PageRank over the lexicon's graph, once per target, seeded by the words around it",
  paper: { authors: 'Agirre and Soroa 2009', all: 67.3 },
  options: z.object({}),
  isCostly: true,
  fit: mfs.fit,
  async load(bytes, _, workshop) {
    const { lexicon } = workshop
    await workshop.job.progress('Building the graph')
    const { nodes, pageRank } = await workshop.once('sense graph', async () => graphOf(lexicon))
    const counts = countsOf(bytes)
    /** Each sense's node with its share of the lemma's uses. */
    function sharesOf(entry: Entry): [node: number, share: number][] {
      const senses = workshop.lexicon.candidates(entry)
      const weights = senses.map(({ id, number }) => (counts.get(id) ?? 0) + 1 / number)
      return senses.map(({ synset }, at) => [nodes.get(synset)!, weights[at]! / sum(weights)])
    }
    return {
      async score(uses) {
        const scores: Float32Array[] = []
        for (const same of Map.groupBy(range(uses.length), (index) => entryKey(uses[index]!)).values()) {
          const shares = sharesOf(uses[same[0]!]!)
          const targets = shares.length > 1 ? shares.map(([node]) => [node, pageRank.push([[node, 1]])] as const) : []
          for (const index of same) {
            const use = uses[index]!
            const others = contentWords(lexicon, use, CONTEXT_WORDS).filter(({ entry }) => entry.lemma !== use.lemma)
            const seeds = others.flatMap(({ entry }) =>
              sharesOf(entry).map(([node, share]): [number, number] => [node, share / others.length])
            )
            const ranks = targets.length > 0 ? pageRank.ranks(pageRank.push(seeds), targets) : [1]
            scores[index] = Float32Array.from(shares, ([, share], at) => Math.log(share * (ranks[at]! + 1e-12)))
          }
        }
        return scores
      },
      save: () => bytes
    }
  }
}
