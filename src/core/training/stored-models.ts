import { cached } from '../collections.ts'
import { sentenceKey } from '../fingerprint.ts'
import type { Entry } from '../lexicon/lexicon.ts'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import type { Round } from '../project/rounds.ts'
import { storedModel, type Training, trainingOf } from '../project/trainings.ts'
import { parseOptions, systemFor } from '../systems/index.ts'
import type { Model } from '../systems/system.ts'
import type { Workshop } from '../systems/workshop.ts'
import { FINAL, planner } from './folds.ts'
import { taggedUses } from './predict.ts'

/** Keeps a system from learning a lexicon's example that is also an item, as of the training's last item. */
export function hideItems(workshop: Workshop, all: readonly Item[], lastItem: number): void {
  const keys = new Set(all.slice(0, lastItem).map((item) => item.sentenceKey))
  workshop.isItem = (text) => keys.has(sentenceKey(text))
}

/** Loads each part once. The ready-made model has learned from none of the project, so it serves as every part. */
export function partLoader(training: Training, bytesOf: (part: number) => Uint8Array | undefined, workshop: Workshop) {
  const loaded = new Map<number, Promise<Model | undefined>>()
  const load = async (part: number) => {
    const bytes = bytesOf(part)
    return bytes && systemFor(training).load(bytes, parseOptions(training.system, training.options), workshop)
  }
  return (wanted: number): Promise<Model | undefined> => {
    const part = training.isReadyMade ? FINAL : wanted
    return cached(loaded, part, () => load(part))
  }
}

/** The final model of a round's training, which can learn any lemma's judgements on demand. */
export class RoundModel {
  readonly training: Training
  readonly base: Model
  readonly #project: Project

  private constructor(project: Project, training: Training, base: Model) {
    this.#project = project
    this.training = training
    this.base = base
  }

  static async open(project: Project, round: Round, workshop: Workshop): Promise<RoundModel> {
    const id = round.training
    if (id === null) throw new Error(`Round ${round.id} holds the answers of ${round.system}, and no model.`)
    const training = trainingOf(project, id)
    hideItems(workshop, project.items().all, training.lastItem)
    const base = await partLoader(training, (part) => storedModel(project, id, part), workshop)(FINAL)
    return new RoundModel(project, training, base!)
  }

  /** `lists` are lemmas' items, as they are now or were at a round's moment. */
  async refitted(lists: Iterable<readonly Item[]>): Promise<Model> {
    if (!this.base.refit) return this.base
    const plan = planner(this.training, this.#project.items().all)
    const lessons = [...lists].flatMap((items) => plan(items).lessons.map(({ item }) => item))
    return this.base.refit(taggedUses(this.#project, lessons))
  }

  /** The model as the round had it, for all lemmas or one. */
  asIn(round: Round, entry?: Entry): Promise<Model> {
    const lists = [...this.#project.items().asOf(round.moment).values()]
    return this.refitted(lists.filter(([item]) => !entry || (item!.lemma === entry.lemma && item!.pos === entry.pos)))
  }
}
