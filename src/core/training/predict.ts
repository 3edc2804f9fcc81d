// Makes a round's predictions from a training's four models, lemma by lemma.
import { range } from 'd3'
import { fingerprint } from '../fingerprint.ts'
import { entryKey } from '../lexicon/lexicon.ts'
import { stack } from '../nn/tensor.ts'
import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import type { Block } from '../project/rounds.ts'
import { usesOf } from '../project/texts.ts'
import { frequencyScore } from '../systems/mfs.ts'
import type { Model, TaggedUse } from '../systems/system.ts'
import type { Workshop } from '../systems/workshop.ts'
import { toProbabilities } from '../systems/probabilities.ts'
import { FINAL, type LemmaPlan, lessonFingerprint } from './folds.ts'

/** Lemmas are scored together up to about this many items, so that the encoder has full batches and memory stays flat. */
const ITEMS_AT_ONCE = 8000

/** In place of a part, for an item that every model has learned from. The lexicon's order predicts it. */
export const NO_MODEL = -1
/** For an item that gets no prediction. */
export const UNASKED = -2

export interface Task extends LemmaPlan {
  items: readonly Item[]
  fingerprint: number
}

export function taskOf(items: readonly Item[], plan: LemmaPlan, workshop: Workshop): Task {
  const all = [
    entryKey(items[0]!),
    workshop.lexicon.candidates(items[0]!).length,
    items.map(({ row, spans }, index) => [row, spans, plan.parts[index]]),
    plan.lessons.map(({ item, fold }) => [item.row, fold, lessonFingerprint(item)])
  ]
  return { ...plan, items, fingerprint: fingerprint(JSON.stringify(all)) }
}

export function taggedUses(project: Project, items: readonly Item[]): TaggedUse[] {
  return usesOf(project, items).map((use, index) => ({ ...use, senses: [...items[index]!.tag] }))
}

function chunked(tasks: Task[]): Task[][] {
  let count = 0
  return [...Map.groupBy(tasks, ({ items }) => Math.floor((count += items.length) / ITEMS_AT_ONCE)).values()]
}

/** Scores by item row. An item whose part has no model gets none. */
export async function scoreTasks(
  project: Project,
  tasks: Task[],
  modelOf: (part: number) => Promise<Model | undefined>,
  workshop: Workshop
) {
  const scores = new Map<number, Float32Array>()
  const chunks = chunked(tasks)
  for (const [index, chunk] of chunks.entries()) {
    const placed = chunk.flatMap(({ items, parts }) => items.map((item, at) => ({ item, part: parts[at]! })))
    const byPart = Map.groupBy(placed, ({ part }) => part)
    for (const { item } of byPart.get(NO_MODEL) ?? []) {
      scores.set(
        item.row,
        Float32Array.from(workshop.lexicon.candidates(item), (sense) => frequencyScore(0, sense))
      )
    }
    for (const part of range(FINAL + 1)) {
      await workshop.job.progress('Predicting', index * (FINAL + 1) + part, chunks.length * (FINAL + 1))
      const items = byPart.get(part)?.map(({ item }) => item)
      const base = items && (await modelOf(part))
      if (!base) continue
      const lessons = chunk
        .filter(({ parts }) => parts.includes(part))
        .flatMap((task) => task.lessons.filter(({ fold }) => fold !== part))
      const model =
        (await base.refit?.(
          taggedUses(
            project,
            lessons.map(({ item }) => item)
          )
        )) ?? base
      for (const [at, own] of (await model.score(usesOf(project, items))).entries()) scores.set(items[at]!.row, own)
    }
  }
  return scores
}

export function blockOf(
  task: Task,
  scores: Map<number, Float32Array>,
  temperature: number,
  { lexicon }: Workshop
): Block {
  const { lemma, pos } = task.items[0]!
  const rows = task.items.map(({ row }) => row).filter((row) => scores.has(row))
  return {
    lemma,
    pos,
    fingerprint: task.fingerprint,
    senses: lexicon.candidates({ lemma, pos }).map(({ id }) => id),
    items: Int32Array.from(rows),
    probabilities: stack(rows.map((row) => toProbabilities(scores.get(row)!, temperature))).data
  }
}
