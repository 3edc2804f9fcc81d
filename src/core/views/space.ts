// The views that need a model's vectors. They run in a process of their own, since the encoder may have to run for them.
import { descending, maxIndex } from 'd3'
import { tsne } from '../analysis/tsne.ts'
import { analyse } from '../formats/plain-text.ts'
import { type Entry, isEnglish } from '../lexicon/lexicon.ts'
import { LIMITS } from '../limits.ts'
import { findModel } from '../nn/hub.ts'
import { stack } from '../nn/tensor.ts'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { activeRound, type Round, roundOf, rounds } from '../project/rounds.ts'
import { usesOf } from '../project/texts.ts'
import { seeded, shuffled } from '../random.ts'
import { products } from '../systems/space.ts'
import type { Model } from '../systems/system.ts'
import { ROBERTA } from '../systems/encoder-options.ts'
import { Workshop } from '../systems/workshop.ts'
import { toProbabilities } from '../systems/probabilities.ts'
import { openTagger, type Tagger } from '../training/tagger.ts'
import { RoundModel } from '../training/stored-models.ts'
import { lines } from './concordance.ts'
import { contextOf, inCorpusOrder, outcomesOf, type Selection } from './outcomes.ts'
import { oddPairs } from './pairs.ts'
import { labelOf } from './sense-info.ts'

const MAP_POINTS = 900
/** A lemma with more uses than this is searched in a seeded sample of them, so that an answer comes within a second. */
const SEARCHED = 4000
/** The cosine above which a use counts as like another. */
const ALIKE = 0.6

const sample = <T>(values: T[], size: number, seed = 0) =>
  values.length > size ? shuffled(values, seeded('sample', seed)).slice(0, size) : values

export class Space {
  readonly #project: Project
  readonly #workshop: Workshop

  constructor(project: Project) {
    this.#project = project
    this.#workshop = new Workshop(project.lexicon)
    // Merely looking at a colleague's project must not fetch whatever model it names.
    this.#workshop.mayDownload = false
  }

  /** The tagged uses that lie nearest to an item. */
  async nearest(row: number, count = 5) {
    const item = this.#project.items().at(row)
    const others = this.#project
      .items()
      .of(item)
      .filter(
        (other) => other.tag.length > 0 && other.sentenceKey !== item.sentenceKey && other.document.split !== 'test'
      )
    const ranked = await this.#likeness(item, others)
    return this.#lines(ranked.slice(0, count))
  }

  /**
   * What the model would say of the lemma's untagged uses if it learned the judgements so far, and the uses like this one
   * that probably need the same correction. It is stored nowhere, so no score counts it.
   */
  async preview(row: number) {
    const items = this.#project.items()
    const item = items.at(row)
    const round = await this.#model()
    const model = await round.refitted([items.of(item)])
    const open = items
      .of(item)
      .filter((other) => other.judgements.length === 0 && !other.isAudited && other.document.split !== 'test')
    const untagged = sample(
      open.filter(({ tag }) => tag.length === 0),
      SEARCHED
    )
    const scores = await model.score(usesOf(this.#project, untagged))
    const predictions = new Map(
      untagged.map((other, index) => [other.row, toProbabilities(scores[index]!, round.training.temperature)])
    )

    // The same correction is needed where the same wrong gold stands, where the model made the same mistake, or where an
    // untagged use now follows this one.
    const { predictions: before } = contextOf(this.#project, {})
    const believed = (one: Item) => (one.gold.length > 0 ? one.gold : (before?.answer(one) ?? []))
    const isCorrection = item.tag.length > 0 && !believed(item).some((sense) => item.tag.includes(sense))
    const follows = ({ row: other }: Item) =>
      predictions.has(other) && item.tag.includes(items.lexicon.candidates(item)[maxIndex(predictions.get(other)!)]!.id)
    const needsIt = (other: Item) => follows(other) || believed(other).some((sense) => believed(item).includes(sense))
    const alike =
      isCorrection && model.space
        ? (await this.#likeness(item, open.filter(needsIt))).filter(({ cosine }) => cosine > ALIKE)
        : []
    return { predictions, similar: this.#lines(alike.slice(0, 6)) }
  }

  /** A t-SNE map of a lemma's uses and senses. Another system's answers have no space, and borrow the active round's. */
  async map(selection: Selection & Entry, seed: number) {
    const project = this.#project
    const shown = selection.round ? roundOf(project, selection.round) : activeRound(project)
    const round = shown?.training ? shown : this.#newest()
    const space = spaceOf(await (await this.#model(round)).asIn(round, selection), round)
    const all = inCorpusOrder(outcomesOf(project, selection))
    const items = sample(all, MAP_POINTS, seed).map(({ item }) => item)
    const points = lines(
      project,
      selection,
      items.map(({ row }) => row)
    )
    const inUse = new Set(points.flatMap(({ tag, predicted }) => [...tag, predicted].map((sense) => sense?.id)))
    const senseVectors = await space.senses(selection)
    const senses = project.lexicon
      .candidates(selection)
      .map(({ id }, index) => ({ id, vector: senseVectors[index]! }))
      .filter(({ id }) => inUse.has(id))
    const useVectors = await space.uses(usesOf(project, items))
    const cosines = await products(this.#workshop, useVectors, stack(useVectors))
    const places = tsne(
      cosines.map((own) => own.map((cosine) => 2 - 2 * cosine)),
      seed
    )

    // Senses are far from all uses and would huddle together on the map. Each stands at the use that is nearest to it.
    const nearness =
      senses.length > 0
        ? await products(
            this.#workshop,
            senses.map(({ vector }) => vector),
            stack(useVectors)
          )
        : []
    const at = (index: number) => ({ x: places[2 * index]!, y: places[2 * index + 1]! })
    return {
      of: all.length,
      points: points.map((line, index) => ({ ...line, ...at(index) })),
      glosses: senses.map(({ id }, index) => ({
        sense: labelOf(project.lexicon, id),
        ...at(maxIndex(nearness[index]!))
      }))
    }
  }

  /** Every target in a text, with its likeliest senses. */
  async tryText(text: string) {
    if (text.length > LIMITS.sentenceCharacters / 20)
      throw new Error('This box takes a few sentences. Import a longer text under Data.')
    const { lexicon } = this.#project
    const round = activeRound(this.#project)
    this.#workshop.lexicon = lexicon
    if (!round?.training && isEnglish(lexicon)) await findModel(ROBERTA, this.#workshop.job)
    const tagger: Tagger = await this.#workshop.once(`tagger ${round?.id}`, () =>
      openTagger(this.#workshop, round?.training ? { project: this.#project, round } : undefined)
    )
    const uses = analyse(text, lexicon, tagger.parts).flatMap((sentence) =>
      sentence.targets.map((target) => ({ ...target, text: sentence.text, isGuessed: !isEnglish(lexicon) }))
    )
    return (await tagger.predict(uses)).map((ranked, index) => ({
      ...uses[index]!,
      pos: ranked[0]!.sense.pos,
      senses: ranked.slice(0, 3).map(({ sense, probability }) => ({ ...labelOf(lexicon, sense.id), probability }))
    }))
  }

  /** Pairs of a lemma's uses whose tags and whose likeness disagree. */
  pairs(entry: Entry) {
    this.#workshop.lexicon = this.#project.lexicon
    return oddPairs(this.#project, entry, this.#workshop)
  }

  close(): Promise<void> {
    return this.#workshop.close()
  }

  #newest(): Round {
    const active = activeRound(this.#project)
    const round = active?.training ? active : rounds(this.#project).findLast(({ training }) => training !== null)
    if (!round) throw new Error('There is no model yet. Train one first.')
    return round
  }

  #model(round = this.#newest()): Promise<RoundModel> {
    this.#workshop.lexicon = this.#project.lexicon
    return this.#workshop.once(`model ${round.training}`, () => RoundModel.open(this.#project, round, this.#workshop))
  }

  async #likeness(item: Item, among: Item[]): Promise<{ row: number; cosine: number }[]> {
    const others = sample(among, SEARCHED)
    if (others.length === 0) return []
    const [own, ...vectors] = await spaceOf((await this.#model()).base, this.#newest()).uses(
      usesOf(this.#project, [item, ...others])
    )
    const cosines = await products(this.#workshop, vectors, stack([own!]))
    return others
      .map(({ row }, index) => ({ row, cosine: cosines[index]![0]! }))
      .toSorted((a, b) => descending(a.cosine, b.cosine))
  }

  #lines(ranked: { row: number; cosine: number }[]) {
    return lines(
      this.#project,
      { against: 'all' },
      ranked.map(({ row }) => row)
    ).map((line, index) => ({ ...line, cosine: ranked[index]!.cosine }))
  }
}

function spaceOf({ space }: Model, round: Round) {
  if (!space) throw new Error(`The system ${round.system} has no vectors. Train one that has, such as blend.`)
  return space
}
