// What to review next. Each queue picks its members and gives each a worth; the highest comes first.
import { sum } from 'd3'
import { audits } from '../project/audits.ts'
import type { Item } from '../project/items.ts'
import { type Predictions, predictionsOf } from '../project/predictions.ts'
import type { Project } from '../project/project.ts'
import { newestRounds } from '../project/rounds.ts'
import { byLemma } from './evaluate.ts'
import { isError } from './facets.ts'
import { contextOf, type Outcome, outcomesOf, type Selection } from './outcomes.ts'

type Ranked = [outcome: Outcome, worth: number]

interface Queue {
  rank(outcomes: Outcome[], project: Project, predictions: Predictions | undefined): Ranked[]
  /** Whether it is about judged items, which leave every other queue. */
  keepsJudged?: boolean
}

/** The round in view, and the newest of each other system. A system's own earlier rounds would only repeat it. */
function witnesses(project: Project, predictions: Predictions | undefined): Predictions[] {
  return newestRounds(project, predictions?.round)
    .filter((round) => round.system !== 'mfs' || round.id === predictions?.round.id)
    .map((round) => predictionsOf(project, round))
}

/** How little the systems believe in the tag, from 0 to 1. It is 0 unless they doubt it on the whole, or most of them outvote it. */
function suspicion(item: Item, all: Predictions[]): number {
  const voices = all.filter((one) => one.covers(item.row) && one.answer(item).length > 0)
  const against = voices.flatMap((one) => one.answer(item).find((sense) => !item.tag.includes(sense)) ?? [])
  if (item.tag.length === 0 || against.length === 0) return 0
  const doubt = 1 - sum(voices, (one) => one.probability(item, item.tag)) / voices.length
  const isOutvoted =
    voices.length > 2 && against.some((sense) => 2 * against.filter((other) => other === sense).length > voices.length)
  return doubt > 0.5 || isOutvoted ? doubt : 0
}

const suspicions = new WeakMap<readonly Item[], { key: string; worths: number[] }>()

/** A judgement also teaches the uses like it, so doubt counts for more in company, and for less once one of them is asked. */
function byDoubt(untagged: Outcome[]): Ranked[] {
  const doubt = ({ probability, candidates }: Outcome) => (candidates > 1 ? 1 - probability : 0)
  return byLemma(untagged).flatMap((run) =>
    [...Map.groupBy(run, ({ answer }) => answer[0]).values()].flatMap((alike) => {
      const company = sum(alike, doubt)
      return alike
        .toSorted((a, b) => doubt(b) - doubt(a))
        .map((outcome, asked): Ranked => [
          outcome,
          doubt(outcome) * (1 + company / (1 + asked)) ** 0.25 * 0.97 ** asked
        ])
    })
  )
}

/** A fixed scramble of the row, so that the order survives judgements and restarts. */
function scrambled(row: number): number {
  let mixed = Math.imul(row ^ (row >>> 16), 0x45d9f3b)
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b)
  return (mixed ^ (mixed >>> 16)) >>> 0
}

const inOrder = (outcomes: Outcome[]) => outcomes.map((outcome): Ranked => [outcome, -outcome.item.row])

export const QUEUES = {
  suspects: {
    rank(outcomes, project, predictions) {
      const all = witnesses(project, predictions)
      const key = all.map(({ round }) => round.id).join()
      return byLemma(outcomes).flatMap((run) => {
        const { list, candidates } = run[0]!
        if (candidates < 2) return []
        if (suspicions.get(list)?.key !== key)
          suspicions.set(list, { key, worths: list.map((item) => suspicion(item, all)) })
        const { worths } = suspicions.get(list)!
        return run.filter(({ index }) => worths[index]! > 0).map((outcome): Ranked => [outcome, worths[outcome.index]!])
      })
    }
  },
  errors: {
    rank: (outcomes) => outcomes.filter(isError).map((outcome) => [outcome, outcome.probability])
  },
  unsure: {
    rank: (outcomes) => byDoubt(outcomes.filter(({ tag, candidates }) => tag.length === 0 && candidates > 0))
  },
  random: {
    rank: (outcomes) => outcomes.map((outcome) => [outcome, scrambled(outcome.row)])
  },
  audit: {
    rank(outcomes, project) {
      const places = new Map(
        audits(project)
          .flatMap(({ items }) => items)
          .map((row, place) => [row, place])
      )
      return outcomes.filter(({ item }) => item.isAudited).map((outcome) => [outcome, -places.get(outcome.item.row)!])
    }
  },
  disputed: {
    keepsJudged: true,
    rank(outcomes, project) {
      const waits = project.setting('rule') === 'adjudicator' ? ['disputed', 'gold', 'untagged'] : ['disputed']
      return inOrder(outcomes.filter(({ item }) => item.judgements.length > 0 && waits.includes(item.status)))
    }
  },
  flagged: {
    keepsJudged: true,
    rank: (outcomes) => inOrder(outcomes.filter(({ item }) => item.status === 'flagged'))
  },
  all: { keepsJudged: true, rank: inOrder }
} satisfies Record<string, Queue>
export type QueueName = keyof typeof QUEUES

export function parseQueue(name: string): QueueName {
  if (!Object.hasOwn(QUEUES, name))
    throw new Error(`There is no queue "${name}". The queues are ${Object.keys(QUEUES).join(', ')}.`)
  return name as QueueName
}

/** Most useful first. `isTest` tells that it holds test items because there was nothing else. */
export function queueOf(
  project: Project,
  name: QueueName,
  selection: Selection,
  annotator: string
): { items: Item[]; isTest: boolean } {
  const queue: Queue = QUEUES[name]
  const { predictions } = contextOf(project, selection)
  const isOpen = ({ item: { status, judgements, isAudited } }: Outcome) =>
    (status === 'gold' || status === 'untagged') &&
    isAudited === (name === 'audit') &&
    !judgements.some((judgement) => judgement.annotator === annotator)
  const outcomes = outcomesOf(project, queue.keepsJudged ? selection : { ...selection, against: 'all' })
  const rank = (some: Outcome[]) => queue.rank(queue.keepsJudged ? some : some.filter(isOpen), project, predictions)

  // Test items stay out unless they are asked for. Finishing the others is not "nothing else", and must not lead into them.
  const takesTest = selection.split || queue.keepsJudged || name === 'audit'
  const { documents } = project.items()
  const others = takesTest ? outcomes : outcomes.filter(({ document }) => documents.get(document)!.split !== 'test')
  let ranked = rank(others)
  const isTest =
    ranked.length === 0 && others.length < outcomes.length && others.every(({ item }) => item.judgements.length === 0)
  if (isTest) ranked = rank(outcomes)
  return {
    items: ranked.toSorted((a, b) => b[1] - a[1] || a[0].row - b[0].row).map(([{ item }]) => item),
    isTest
  }
}
