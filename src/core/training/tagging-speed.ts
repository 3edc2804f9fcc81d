import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { usesOf } from '../project/texts.ts'
import { seeded, shuffled } from '../random.ts'
import { inBatches } from '../systems/batches.ts'
import type { Model } from '../systems/system.ts'
import type { Workshop } from '../systems/workshop.ts'

const [SENTENCES_AT_ONCE, MILLISECONDS] = [32, 700]

/** Items a second, on some of the project's sentences. A space is added to each, so that no cache knows it. */
export async function taggingSpeed(
  project: Project,
  items: readonly Item[],
  model: Model,
  workshop: Workshop
): Promise<number> {
  const sentences = shuffled(Map.groupBy(items, ({ sentence }) => sentence).values(), seeded('speed'))
  const score = (some: Item[], ending: string) =>
    model.score(usesOf(project, some).map((use) => ({ ...use, text: use.text + ending })))
  const { keepsVectors } = workshop
  workshop.keepsVectors = false
  // The first call loads the encoder.
  await score(sentences.slice(0, 3).flat(), '  ')
  const start = performance.now()
  let count = 0
  for (const batch of inBatches(sentences.slice(0, 64 * SENTENCES_AT_ONCE), SENTENCES_AT_ONCE)) {
    count += (await score(batch.flat(), ' ')).length
    if (performance.now() - start > MILLISECONDS) break
  }
  workshop.keepsVectors = keepsVectors
  return (1000 * count) / (performance.now() - start)
}
