import { ascending, descending } from 'd3'
import { cached } from '../collections.ts'
import type { Lexicon, Pos } from '../lexicon/lexicon.ts'
import { type Kinship, KINSHIPS } from '../lexicon/relations.ts'
import { countedSense, isError, kinshipOf, predictedSense } from './facets.ts'
import type { Outcome } from './outcomes.ts'
import { labelOf, type SenseLabel } from './sense-info.ts'

export interface Confusion {
  lemma: string
  pos: Pos
  tag: string
  predicted: string
  count: number
  relation: Kinship
}

/** Most frequent first. Each error is in exactly one. */
export function confusionsOf(lexicon: Lexicon, outcomes: readonly Outcome[]): Confusion[] {
  const byTag = new Map<string, Map<string, Confusion>>()
  for (const outcome of outcomes) {
    if (!isError(outcome)) continue
    const [tag, predicted, { lemma, pos }] = [countedSense(outcome), predictedSense(outcome), outcome]
    const own = cached(byTag, tag, () => new Map())
    if (!own.has(predicted))
      own.set(predicted, { lemma, pos, tag, predicted, count: 0, relation: kinshipOf(lexicon, tag, predicted) })
    own.get(predicted)!.count++
  }
  const all = [...byTag.values()].flatMap((own) => [...own.values()])
  return all.toSorted(
    (a, b) => descending(a.count, b.count) || ascending(a.tag, b.tag) || ascending(a.predicted, b.predicted)
  )
}

export type LabelledConfusion = Omit<Confusion, 'tag' | 'predicted'> & Record<'tag' | 'predicted', SenseLabel>

export function labelled(lexicon: Lexicon, confusion: Confusion): LabelledConfusion {
  return { ...confusion, tag: labelOf(lexicon, confusion.tag), predicted: labelOf(lexicon, confusion.predicted) }
}

/** In percent of the errors. */
export interface KinshipShare {
  relation: Kinship
  errors: number
  share: number
  /** The share if each error had fallen on one of its item's other candidates at random. */
  chance: number
}

const chances = new WeakMap<Lexicon, Map<string, number[]>>()

/** For one sense, the share of its lemma's other senses in each of KINSHIPS. */
function chanceFor(lexicon: Lexicon, { tag, lemma, pos }: Confusion): number[] {
  const known = cached(chances, lexicon, () => new Map())
  if (!known.has(tag)) {
    const others = lexicon
      .candidates({ lemma, pos })
      .filter(({ id }) => id !== tag)
      .map(({ id }) => kinshipOf(lexicon, tag, id))
    const relations: Kinship[] = others.length > 0 ? others : ['unrelated']
    known.set(
      tag,
      KINSHIPS.map((relation) => relations.filter((other) => other === relation).length / relations.length)
    )
  }
  return known.get(tag)!
}

export function kinshipShares(lexicon: Lexicon, confusions: readonly Confusion[]): KinshipShare[] {
  const shares = KINSHIPS.map((relation) => ({ relation, errors: 0, chance: 0 }))
  let all = 0
  for (const confusion of confusions) {
    all += confusion.count
    shares[KINSHIPS.indexOf(confusion.relation)]!.errors += confusion.count
    chanceFor(lexicon, confusion).forEach((chance, index) => (shares[index]!.chance += chance * confusion.count))
  }
  return shares.map(({ relation, errors, chance }) => ({
    relation,
    errors,
    share: (100 * errors) / (all || 1),
    chance: (100 * chance) / (all || 1)
  }))
}

export interface SuggestedMerge {
  senses: [string, string]
  errors: number
  /** Of the items tagged with either sense, the percentage that was taken for the other. */
  share: number
}

/** Pairs that are taken for each other both ways and often. A confusion in one direction shows only a bias of the model. */
export function suggestedMerges(confusions: readonly Confusion[], outcomes: readonly Outcome[]): SuggestedMerge[] {
  const tagged = Map.groupBy(outcomes, countedSense)
  const counts = new Map(confusions.map(({ tag, predicted, count }) => [`${tag}\t${predicted}`, count]))
  return confusions
    .flatMap(({ tag, predicted, count }): SuggestedMerge[] => {
      const back = counts.get(`${predicted}\t${tag}`) ?? 0
      if (tag > predicted || Math.min(count, back) < 2) return []
      const share = (100 * (count + back)) / (tagged.get(tag)!.length + tagged.get(predicted)!.length)
      return share >= 10 ? [{ senses: [tag, predicted], errors: count + back, share }] : []
    })
    .toSorted((a, b) => descending(a.errors, b.errors))
}
