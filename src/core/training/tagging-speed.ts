import type { Item } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { usesOf } from '../project/texts.ts'
import { seeded, shuffled } from '../random.ts'
import type { Model } from '../systems/system.ts'
import type { Workshop } from '../systems/workshop.ts'

const [FEWEST_SENTENCES, MILLISECONDS] = [8, 500]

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
  await score(sentences[0]!, '  ')
  let speed = 0
  // Batches double until one takes long enough to time, since small ones are slower per item.
  for (let size = FEWEST_SENTENCES, took = 0; took < MILLISECONDS && sentences.length > 0; size *= 2) {
    const start = performance.now()
    const { length } = await score(sentences.splice(0, size).flat(), ' ')
    took = performance.now() - start
    speed = Math.max(speed, (1000 * length) / took)
  }
  workshop.keepsVectors = keepsVectors
  return speed
}
