import { maxIndex } from 'd3'
import type { Entry } from '../lexicon/lexicon.ts'
import { aligned } from '../nn/tensor.ts'
import type { Project } from './project.ts'
import type { Round } from './rounds.ts'

/** A stored block, with each item's answer worked out. */
interface Loaded extends Entry {
  senses: string[]
  items: Int32Array
  probabilities: Float32Array
  answers: (readonly string[])[]
  best: Float32Array
}

type Placed = Entry & { row: number }

const NONE: readonly string[] = []

function loadBlock(project: Project, id: number, takesAll: boolean): Loaded {
  const row = project
    .sql<Entry & { senses: string; items: Buffer; probabilities: Buffer }>(
      'SELECT lemma, pos, senses, items, probabilities FROM predictions WHERE id = ?'
    )
    .get(id)!
  const senses: string[] = JSON.parse(row.senses)
  const [items, probabilities] = [new Int32Array(aligned(row.items)), new Float32Array(aligned(row.probabilities))]
  const [alone, best] = [senses.map((sense) => [sense]), new Float32Array(items.length)]
  const answers = Array.from(items, (_, place) => {
    const own = probabilities.subarray(place * senses.length, (place + 1) * senses.length)
    const index = maxIndex(own)
    best[place] = own[index]!
    return takesAll ? senses.filter((__, at) => own[at]! > 0) : alone[index]!
  })
  return { lemma: row.lemma, pos: row.pos, senses, items, probabilities, answers, best }
}

/** A round's predictions, in memory. An item whose lemma has changed since has none. */
export class Predictions {
  readonly round: Round
  /** By id. */
  readonly blocks = new Map<number, Loaded>()
  /** By row: the place in #loaded, counted from 1, and the place in that block. */
  readonly #blockOf: Int32Array
  readonly #placeOf: Int32Array
  readonly #loaded: (Loaded | undefined)[] = [undefined]

  /** Rounds have most blocks in common, so it takes those that `others` have loaded. */
  constructor(project: Project, round: Round, others: Predictions[] = []) {
    this.round = round
    this.#blockOf = new Int32Array(round.moment.lastItem + 1)
    this.#placeOf = new Int32Array(round.moment.lastItem + 1)
    const kin = others.findLast((other) => other.round.training === round.training)
    for (const id of project
      .sql<number>('SELECT predictions FROM round_predictions WHERE round = ?')
      .pluck()
      .all(round.id)) {
      const block = kin?.blocks.get(id) ?? loadBlock(project, id, round.kind === 'answers')
      this.blocks.set(id, block)
      const number = this.#loaded.push(block) - 1
      block.items.forEach((row, place) => {
        this.#blockOf[row] = number
        this.#placeOf[row] = place
      })
    }
  }

  /** Quicker than asking for the answer, and true also if the item's lemma has changed since. */
  covers(row: number): boolean {
    return this.#blockOf[row]! > 0
  }

  /** Whether the two have the very same prediction for the item, as rounds do for a lemma that was not refitted. */
  shares(other: Predictions, row: number): boolean {
    return this.#loaded[this.#blockOf[row] ?? 0] === other.#loaded[other.#blockOf[row] ?? 0]
  }

  /** One sense or none. Only another system's answers may name several. */
  answer(item: Placed): readonly string[] {
    return this.#block(item)?.answers[this.#placeOf[item.row]!] ?? NONE
  }

  /** Of the answer. */
  confidence(item: Placed): number {
    return this.#block(item)?.best[this.#placeOf[item.row]!] ?? 0
  }

  /** Of these senses together. */
  probability(item: Placed, wanted: readonly string[]): number {
    const block = this.#block(item)
    if (!block) return 0
    const start = this.#placeOf[item.row]! * block.senses.length
    let sum = 0
    for (const sense of wanted) {
      const index = block.senses.indexOf(sense)
      if (index >= 0) sum += block.probabilities[start + index]!
    }
    return sum
  }

  #block({ row, lemma, pos }: Placed): Loaded | undefined {
    const block = this.#loaded[this.#blockOf[row] ?? 0]
    return block && block.lemma === lemma && block.pos === pos ? block : undefined
  }
}

const KEPT = 48
const loaded = new WeakMap<Project, Map<number, Predictions>>()

/** A finished round never changes, so the ones used last are kept. */
export function predictionsOf(project: Project, round: Round): Predictions {
  const kept = loaded.get(project) ?? new Map<number, Predictions>()
  const predictions = kept.get(round.id) ?? new Predictions(project, round, [...kept.values()])
  kept.delete(round.id)
  loaded.set(project, kept.set(round.id, predictions))
  if (kept.size > KEPT) kept.delete(kept.keys().next().value!)
  return predictions
}
