// Two linear maps that bring a use near to its gloss. They learn on a frozen encoder's cached vectors, so they see all
// the training uses in the time in which the encoder itself would learn from a few hundred.
import { inBatches } from '../collections.ts'
import type { Value } from '../nn/graph.ts'
import { stack, type Tensor } from '../nn/tensor.ts'
import type { VectorCache } from '../nn/vector-cache.ts'
import { seeded } from '../random.ts'
import { glossTargets } from './blend/evidence.ts'
import { trainHead } from './blend/head.ts'
import { mappedToUnit, standardise, standardOf } from '../nn/standard.ts'
import { candidateSynsets, project } from './space.ts'
import type { Fitting } from './system.ts'
import type { Workshop } from './workshop.ts'

const WIDTH = 512

export type Side = 'use' | 'gloss'
/** Holds useMap, glossMap, useStandard and glossStandard. */
type Maps = Map<string, Tensor>

export const targetsOfGlosses = ({ lexicon }: Workshop, synsets: string[]) =>
  synsets.flatMap((id) => glossTargets(lexicon, lexicon.synset(id)!))

/** Per synset, its gloss's two vectors side by side. */
export async function ownGlossVectors(
  vectors: VectorCache,
  synsets: string[],
  workshop: Workshop
): Promise<Float32Array[]> {
  return inBatches(await vectors.get(targetsOfGlosses(workshop, synsets), workshop.job, 'Encoding glosses'), 2).map(
    (both) => stack(both).data
  )
}

export async function fitMaps(
  { uses, entries, seed, stage }: Fitting,
  vectors: VectorCache,
  workshop: Workshop
): Promise<Maps> {
  const synsets = candidateSynsets(workshop, entries)
  const [useVectors, glosses] = [
    await vectors.get(uses, workshop.job),
    await ownGlossVectors(vectors, synsets, workshop)
  ]
  await vectors.encoder.close()
  const [useStandard, glossStandard] = [standardOf(useVectors), standardOf(glosses)]
  standardise(useVectors, useStandard)
  standardise(glosses, glossStandard)
  const material = {
    lessons: uses.map((use, index) => ({ ...use, vector: useVectors[index]!, synsets: [] })),
    glosses: new Map(synsets.map((id, index) => [id, glosses[index]!]))
  }
  const sizes = { inputs: vectors.encoder.width, width: WIDTH, epochs: 3, heads: 1 }
  return (await trainHead(material, sizes, workshop, seeded('maps', seed), stage))
    .set('useStandard', useStandard)
    .set('glossStandard', glossStandard)
}

/** In a graph, where the map trains on. */
export const throughMap = (maps: Maps, side: Side, x: Value): Value =>
  mappedToUnit(x, maps.get(`${side}Standard`)!, x.graph.parameter(`${side}Map`, maps.get(`${side}Map`)!))

export const applyMap = (maps: Maps, side: Side, rows: Float32Array[], workshop: Workshop): Promise<Float32Array[]> =>
  project(workshop, standardise(rows, maps.get(`${side}Standard`)!), maps.get(`${side}Map`)!)
