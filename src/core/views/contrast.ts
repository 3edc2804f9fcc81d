// Two senses of a lemma side by side.
import { descending, greatest } from 'd3'
import { complementsOf } from '../formats/english-targets.ts'
import { isEnglish } from '../lexicon/lexicon.ts'
import { kinship, pathBetween } from '../lexicon/relations.ts'
import type { Project } from '../project/project.ts'
import { textOf } from '../project/texts.ts'
import { seeded, shuffled } from '../random.ts'
import { countSenses } from '../systems/mfs.ts'
import { lineOf } from './concordance.ts'
import { contextOf, type Outcome, outcomesOf, type Selection } from './outcomes.ts'
import { synsetLabel } from './sense-info.ts'
import { annotatedSenses } from './senses.ts'

/** Complements are read from this many uses of a sense at most, to keep the view quick. */
const SAMPLE = 250

/** How two senses are related, without looking at their uses. */
export function relationBetween(project: Project, ids: [string, string]) {
  const { lexicon } = project
  const [first, second] = ids.map((id) => lexicon.sense(id))
  if (!first || !second || first.lemma !== second.lemma) throw new Error('Choose two senses of one lemma.')
  const way = pathBetween(lexicon, first.synset, second.synset)
  return {
    entry: { lemma: first.lemma, pos: first.pos },
    relation: kinship(lexicon, first, second),
    path: way?.path.map((id) => synsetLabel(lexicon, id)) ?? [],
    shared: way?.shared ?? null
  }
}

type Found = { row: number; word: string | undefined }[]

/** The words that stand with one sense more than with the other, by smoothed log odds over their standard error. */
function typical(own: Found, other: Found) {
  const theirs = countSenses(other.map(({ word }) => ({ senses: word ? [word] : [] })))
  const scored = [...Map.groupBy(own, ({ word }) => word)].flatMap(([word, uses]) => {
    const [here, there] = [uses.length + 0.5, (theirs.get(word!) ?? 0) + 0.5]
    const odds = Math.log(here / (own.length + 1)) - Math.log(there / (other.length + 1))
    return word && odds > 0
      ? [{ word, rows: uses.map(({ row }) => row), other: there - 0.5, z: odds / Math.sqrt(1 / here + 1 / there) }]
      : []
  })
  return scored.toSorted((a, b) => descending(a.z, b.z)).slice(0, 8)
}

export function contrast(project: Project, selection: Selection, ids: [string, string]) {
  const { entry, ...relation } = relationBetween(project, ids)
  const { lexicon, predictions } = contextOf(project, selection)
  const outcomes = outcomesOf(project, { ...selection, ...entry, against: 'all' })
  const belief = ({ item }: Outcome, side: number) => predictions?.probability(item, [ids[side]!]) ?? 0
  const uses = ids.map((id) => outcomes.filter(({ tag }) => tag.includes(id)))
  const hasTagger = isEnglish(lexicon) && entry.pos === 'verb'
  const complements = uses.map((own) =>
    shuffled(hasTagger ? own : [], seeded('contrast'))
      .slice(0, SAMPLE)
      .map(({ item }) => {
        const { text, spans } = textOf(project, item)
        return { row: item.row, ...complementsOf(text, spans[0]![1]) }
      })
  )
  const found = (side: number, kind: 'object' | 'particle') =>
    complements[side]!.map((use) => ({ row: use.row, word: use[kind] }))
  const senses = annotatedSenses(project, entry)
  const sides = ids.map((id, side) => {
    const clearest = greatest(uses[side]!, (outcome) => belief(outcome, side))
    return {
      sense: senses.find((sense) => sense.id === id)!,
      uses: uses[side]!.length,
      sampled: complements[side]!.length,
      takenForOther: uses[side]!.filter(({ answer, credit }) => credit < 1 && answer.includes(ids[1 - side]!)).length,
      objects: typical(found(side, 'object'), found(1 - side, 'object')),
      particles: typical(found(side, 'particle'), found(1 - side, 'particle')),
      clearest: clearest ? lineOf(project, lexicon, clearest) : null
    }
  })
  // A use is borderline if even the less likely of the two senses is likely.
  const torn = (outcome: Outcome) => Math.min(belief(outcome, 0), belief(outcome, 1))
  const borderline = [...new Set(uses.flat())]
    .filter((outcome) => torn(outcome) > 0.1)
    .toSorted((a, b) => descending(torn(a), torn(b)))
  return { ...relation, sides, borderline: borderline.slice(0, 8).map((outcome) => lineOf(project, lexicon, outcome)) }
}
export type Contrast = ReturnType<typeof contrast>
