// The most frequent sense, counted like a model learns: on the train tags, and never on the item's own document.
import { greatest } from 'd3'
import type { Lexicon } from '../lexicon/lexicon.ts'
import type { Item } from '../project/items.ts'
import type { Groups } from '../project/sense-groups.ts'
import { countSenses } from '../systems/mfs.ts'

/** What the train tags tell of a lemma, to an item that is not among them. */
export interface Known {
  /** A list of one, or none if the lemma has no senses. */
  mostFrequent: readonly string[]
  count(sense: string): number
}

const trains = ({ document, isAudited }: Item) => document.split === 'train' && !isAudited

/** Per item of one lemma. With `groups`, senses are counted under their group. With few documents, only its own sentence is left out. */
export function knownFor(lexicon: Lexicon, items: readonly Item[], byDocument: boolean, groups?: Groups): Known[] {
  const headOf = (sense: string) => groups?.get(sense) ?? sense
  const countOf = (some: readonly Item[]) =>
    countSenses(some.filter(trains).map(({ tag }) => ({ senses: groups ? [...new Set(tag.map(headOf))] : tag })))
  const [all, senses] = [countOf(items), lexicon.candidates(items[0]!).map(({ id }) => [headOf(id)] as const)]
  const without = (own?: Map<string, number>): Known => {
    const count = (sense: string) => (all.get(sense) ?? 0) - (own?.get(sense) ?? 0)
    return { count, mostFrequent: greatest(senses, ([sense]) => count(sense)) ?? [] }
  }
  const unitOf = (item: Item) => (byDocument ? item.document.id : item.sentenceKey)
  const units = new Map(
    [
      ...Map.groupBy(
        items.filter((item) => trains(item) && item.tag.length > 0),
        unitOf
      )
    ].map(([unit, own]) => [unit, without(countOf(own))])
  )
  const outside = without()
  return items.map((item) => units.get(unitOf(item)) ?? outside)
}

export type Frequency = 'most frequent' | 'rare' | 'unseen'

export function frequencyOf(tag: readonly string[], { mostFrequent, count }: Known): Frequency {
  if (!tag.some((sense) => count(sense) > 0)) return 'unseen'
  return tag.includes(mostFrequent[0]!) ? 'most frequent' : 'rare'
}
