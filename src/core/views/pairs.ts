// Word in context, put to work: pairs made from the project's tags train a classifier, which then doubts other pairs.
import { range } from 'd3'
import type { Entry } from '../lexicon/lexicon.ts'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { rounds } from '../project/rounds.ts'
import { usesOf } from '../project/texts.ts'
import { pick, type Random, seeded, shuffled } from '../random.ts'
import { pinEncoder, ROBERTA, vectorsFor } from '../systems/encoder-options.ts'
import type { Workshop } from '../systems/workshop.ts'
import { isHeldOut, trainingRule } from '../training/folds.ts'
import { classify, fitClassifier, type VectorPair } from '../wic/classifier.ts'
import { WicOptions } from '../wic/model.ts'
import { type Line, lines } from './concordance.ts'

/** Pairs to learn from: of the lemma itself, and of each of so many others. */
const [OWN_PAIRS, PAIRS_PER_LEMMA, OTHER_LEMMAS] = [400, 8, 60]
/** Of a half of the lemma's uses, this many are compared with each other. */
const COMPARED = 110
const SHOWN = 12

type Pair = [Item, Item]

const shareTag = ([a, b]: Pair) => a.tag.some((sense) => b.tag.includes(sense))

/** As many that share a tag as do not, or none if the items cannot give both. */
function drawPairs(items: Item[], count: number, random: Random): Pair[] {
  const tried = range(items.length > 1 ? 12 * count : 0).map((): Pair => [pick(items, random), pick(items, random)])
  const { same = [], other = [] } = Object.groupBy(
    tried.filter(([a, b]) => a.sentenceKey !== b.sentenceKey),
    (pair) => (shareTag(pair) ? 'same' : 'other')
  )
  return [same, other].flatMap((pairs) => pairs.slice(0, Math.min(count / 2, same.length, other.length)))
}

/** Each half of the lemma's sentences is judged by a classifier that has not learned from it. */
export async function oddPairs(project: Project, entry: Entry, workshop: Workshop) {
  const [items, random] = [project.items(), seeded('pairs')]
  const trains = trainingRule(items.all)
  const own = items.of(entry).filter((item) => item.tag.length > 0 && !isHeldOut(item))
  const others = shuffled(items.byEntry.values(), random)
    .values()
    .filter((list) => list !== items.of(entry))
    .map((list) => drawPairs(list.filter(trains), PAIRS_PER_LEMMA, random))
    .filter(({ length }) => length > 0)
    .take(OTHER_LEMMAS)
    .toArray()
    .flat()
  // With the default system's encoder, the vectors are cached.
  const { encoder, precision } =
    rounds(project).findLast(({ system, training }) => training && system === 'blend')?.options ?? {}
  const options = await pinEncoder(ROBERTA)(WicOptions.parse({ encoder, precision, ensemble: 1 }), workshop)
  async function vectorsOf(pairs: Pair[]): Promise<VectorPair[]> {
    const distinct = [...new Set(pairs.flat())]
    const found = await (await vectorsFor(options, workshop)).get(usesOf(project, distinct), workshop.job)
    const byItem = new Map(distinct.map((item, at) => [item, found[at]!]))
    return pairs.map(([a, b]) => [byItem.get(a)!, byItem.get(b)!])
  }

  const judged: { pair: Pair; probability: number }[] = []
  let learned = 0
  for (const half of [0, 1]) {
    const { asked = [], rest = [] } = Object.groupBy(own, ({ sentenceKey }) =>
      sentenceKey % 2 === half ? 'asked' : 'rest'
    )
    const compared = shuffled(asked, random).slice(0, COMPARED)
    const pairs = compared.flatMap((a, at) => compared.slice(at + 1).map((b): Pair => [a, b]))
    const lessons = [...others, ...drawPairs(rest.filter(trains), OWN_PAIRS, random)]
    if (lessons.length === 0 || pairs.length === 0) continue
    const weights = await fitClassifier(await vectorsOf(lessons), lessons.map(shareTag), options, 1, workshop)
    ;(await classify(await vectorsOf(pairs), weights, options)).forEach(({ probability }, at) =>
      judged.push({ pair: pairs[at]!, probability })
    )
    learned += lessons.length
  }

  /** The oddest first, with no use twice. */
  function oddest(areTaggedAlike: boolean) {
    const oddness = ({ probability }: { probability: number }) => (areTaggedAlike ? 1 - probability : probability)
    const shown = new Set<Item>()
    return judged
      .filter((one) => shareTag(one.pair) === areTaggedAlike && oddness(one) > 0.5)
      .toSorted((a, b) => oddness(b) - oddness(a))
      .filter(({ pair }) => pair.every((item) => !shown.has(item)) && pair.map((item) => shown.add(item)))
      .slice(0, SHOWN)
      .map(({ pair, probability }) => ({
        probability,
        uses: lines(
          project,
          { against: 'all' },
          pair.map(({ row }) => row)
        ) as [Line, Line]
      }))
  }
  return { learned, compared: judged.length, differing: oddest(true), alike: oddest(false) }
}
export type OddPairs = Awaited<ReturnType<typeof oddPairs>>
