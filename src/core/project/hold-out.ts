import { entryKey } from '../lexicon/lexicon.ts'
import { seeded, shuffled } from '../random.ts'
import type { Item } from './items.ts'
import type { Project } from './project.ts'

/**
 * Moves about `share` of each lemma's items from train to test. Splits are by document, so it takes whole documents,
 * each only if that brings the lemmas in it nearer to their share.
 */
export function holdOut(
  project: Project,
  among: readonly Item[],
  share: number,
  seed: number
): { items: number; documents: number } {
  if (!(share > 0 && share < 1)) throw new Error('The share to hold out must lie between 0 and 1.')
  const train = among.filter(({ document }) => document.split === 'train').toSorted((a, b) => a.row - b.row)
  const wanted = new Map([...Map.groupBy(train, entryKey)].map(([key, own]) => [key, share * own.length]))
  const documents = shuffled(
    Map.groupBy(train, ({ document }) => document.id),
    seeded('hold out', seed)
  ).filter(([, own]) => {
    const counts = [...Map.groupBy(own, entryKey)].map(([key, { length }]) => [key, length] as const)
    const gain = counts.reduce((sum, [key, count]) => sum + wanted.get(key)! ** 2 - (wanted.get(key)! - count) ** 2, 0)
    if (gain >= 0) for (const [key, count] of counts) wanted.set(key, wanted.get(key)! - count)
    return gain >= 0
  })
  if (documents.length === 0)
    throw new Error(
      'Nothing could be held out. Splits are by document, and these documents are too few or too large for that share.'
    )
  project.revise(() => {
    for (const [id] of documents) project.sql("UPDATE documents SET split = 'test' WHERE id = ?").run(id)
  })
  return { items: documents.reduce((sum, [, own]) => sum + own.length, 0), documents: documents.length }
}
