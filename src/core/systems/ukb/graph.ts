import { greatest } from 'd3'
import { type Lexicon, PARTS_OF_SPEECH } from '../../lexicon/lexicon.ts'
import { wordsIn } from '../../lexicon/words.ts'
import { PageRank } from './page-rank.ts'

const TOLERANCE = 2e-5

/**
 * Synsets, joined by every relation, and by gloss edges to the words that define them. A lexicon's glosses are not
 * tagged, so such a word takes the sense whose own gloss shares most lemmas with this one, else its first.
 */
export function graphOf(lexicon: Lexicon) {
  const definitions = PARTS_OF_SPEECH.flatMap((pos) => lexicon.definitions(pos))
  const nodes = new Map(definitions.map(([id], node) => [id, node]))
  const defining = definitions.map(([, text]) => wordsIn(lexicon, text).flatMap(({ entry }) => entry ?? []))
  const bags = definitions.map(
    ([id], node) => new Set([...lexicon.synset(id)!.lemmas, ...defining[node]!.map(({ lemma }) => lemma)])
  )
  const neighbours = definitions.map(() => new Set<number>())
  definitions.forEach(([id], node) => {
    const shared = (other: number) => (other === node ? 0 : bags[node]!.intersection(bags[other]!).size)
    const glossed = defining[node]!.map((entry) =>
      greatest(
        lexicon.candidates(entry).map(({ synset }) => nodes.get(synset)!),
        shared
      )
    )
    for (const other of [...lexicon.synset(id)!.relations.map(({ synset }) => nodes.get(synset)), ...glossed]) {
      if (other === undefined || other === node) continue
      neighbours[node]!.add(other)
      neighbours[other]!.add(node)
    }
  })
  return { nodes, pageRank: new PageRank(neighbours, TOLERANCE) }
}
