// The context is scored against the definitions in each sense's neighbourhood, and the best neighbourhood wins.
import { mean, range, sort } from 'd3'
import type { Entry, Lexicon } from '../../lexicon/lexicon.ts'
import { related } from '../../lexicon/relations.ts'
import { pick } from '../../random.ts'
import type { System } from '../system.ts'
import { plainQuestion } from './glossbert.ts'
import { crossEncoder, type CrossOptions, type Reading } from './matching.ts'

/** Nearest in meaning first. */
const RELATIONS = ['hypernym', 'instance_hypernym', 'similar', 'derivation', 'hyponym']
/** Each costs a pass of the model. */
const [NEIGHBOURS, FINALISTS] = [2, 4]
/** The sense's own definition's share of its neighbourhood's score. */
const OWN_SHARE = 2 / 3

/** Per candidate, its synset and then some neighbours. The graph is cut: a synset next to two of the candidates belongs to neither. */
export function neighbourhoods(lexicon: Lexicon, entry: Entry): string[][] {
  const own = lexicon.candidates(entry).map(({ synset }) => synset)
  const around = own.map((id) => [...new Set(RELATIONS.flatMap((type) => related(lexicon, id, type)))])
  const claims = Map.groupBy([...own, ...around.flat()], (id) => id)
  return own.map((id, at) => [
    id,
    ...around[at]!.filter((other) => claims.get(other)!.length === 1 && lexicon.synset(other)?.lemmas.length).slice(
      0,
      NEIGHBOURS
    )
  ])
}

export const byNeighbourhood: Reading = {
  lessons:
    (_, { lexicon }) =>
    (use, senses, random) => {
      const all = neighbourhoods(lexicon, use)
      const drawn = senses.map(({ id }) => {
        const [own, ...others] = all[lexicon.candidates(use).findIndex((sense) => sense.id === id)]!
        return others.length > 0 && random() > OWN_SHARE ? pick(others, random) : own!
      })
      return { use, synsets: drawn }
    },

  /** Only the senses that their own glosses put first have their neighbours read. The others stay behind them. */
  async score(uses, judge, { lexicon }) {
    const scores = await judge.ask(uses.map((use) => plainQuestion(lexicon, use)))
    const finalists = uses.map((use, at) => {
      const [senses, all] = [lexicon.candidates(use), neighbourhoods(lexicon, use)]
      const ranked = sort(range(senses.length), (place) => -scores[at]![place]! - judge.prior(senses[place]!))
      return ranked.slice(0, FINALISTS).map((place) => ({ place, neighbours: all[place]!.slice(1) }))
    })
    const heard = await judge.ask(
      uses.map((use, at) => ({ use, synsets: finalists[at]!.flatMap(({ neighbours }) => neighbours) }))
    )
    return scores.map((own, at) => {
      let end = 0
      const changes = new Map(
        finalists[at]!.map(({ place, neighbours: { length } }) => [
          place,
          (1 - OWN_SHARE) * ((mean(heard[at]!.subarray(end, (end += length))) ?? own[place]!) - own[place]!)
        ])
      )
      return own.map((score, place) => score + (changes.get(place) ?? Math.min(...changes.values())))
    })
  }
}

export const sandwich: System<CrossOptions> = {
  description: "glossbert, which also reads the definitions in each sense's own part of the lexicon's graph",
  paper: { authors: 'Guzman-Olivares et al. 2025', all: 87.3, verbs: 74.6 },
  startsFrom: 'glossbert',
  ...crossEncoder('sandwich', byNeighbourhood, 320)
}
