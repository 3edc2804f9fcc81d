// Items as files and the command line give them.
import { BYTE_ORDER_MARK, csvLine } from '../formats/grid.ts'
import type { Item } from '../project/items.ts'
import type { Predictions } from '../project/predictions.ts'
import type { Project } from '../project/project.ts'
import { sameSenses } from '../project/settle.ts'
import { textOf } from '../project/texts.ts'
import type { ItemRecord } from '../project/types.ts'

const rounded = (probability: number): number => Number(probability.toPrecision(4))

export function recordOf(project: Project, item: Item, predictions: Predictions | undefined): ItemRecord {
  const { id, text, spans, lemma, pos } = textOf(project, item)
  const [sense] = predictions?.answer(item) ?? []
  return {
    id,
    document: item.document.name,
    dataset: item.document.dataset,
    split: item.document.split,
    text,
    spans,
    lemma,
    pos,
    meta: item.meta,
    gold: project.sql<string>('SELECT value FROM items, json_each(gold) WHERE row = ?').pluck().all(item.row),
    tag: [...item.tag],
    judgements: [...item.judgements],
    prediction: sense === undefined ? null : { sense, probability: rounded(predictions!.confidence(item)) }
  }
}

/** Whether annotators gave the item another tag than its source did, or took its tag away. */
export const isChanged = (item: Item): boolean => item.log.length > 0 && !sameSenses(item.imported.gold, item.tag)

export function changeOf(project: Project, item: Item) {
  const { id, place, text, spans, lemma } = textOf(project, item)
  const { judgements, imported, status } = item
  return {
    id,
    place,
    document: item.document.name,
    text,
    spans,
    lemma,
    old: [...imported.gold, ...imported.unresolved],
    new: [...item.tag],
    status,
    flags: judgements.flatMap(({ flag }) => flag ?? []),
    annotators: judgements.map(({ annotator }) => annotator),
    note: judgements
      .map(({ note }) => note)
      .filter(Boolean)
      .join(' | ')
  }
}

export function* changesAsCsv(changes: ReturnType<typeof changeOf>[]): Generator<string> {
  const columns = [
    'id',
    'place',
    'document',
    'text',
    'spans',
    'lemma',
    'old',
    'new',
    'status',
    'flags',
    'annotators',
    'note'
  ] as const
  yield BYTE_ORDER_MARK + csvLine(columns)
  for (const change of changes)
    yield csvLine(
      columns.map((name) => (name === 'spans' ? JSON.stringify(change.spans) : [change[name]].flat().join(' ')))
    )
}
