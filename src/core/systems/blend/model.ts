import { type Entry, entryKey } from '../../lexicon/lexicon.ts'
import { Safetensors, toSafetensors } from '../../nn/safetensors.ts'
import { addTo, type Data, stack, type Tensor, toUnitLength } from '../../nn/tensor.ts'
import type { VectorCache } from '../../nn/vector-cache.ts'
import { candidateSynsets, products, project, scoreByCosine } from '../space.ts'
import type { Model, TaggedUse, Use } from '../system.ts'
import type { Workshop } from '../workshop.ts'
import { exampleUses, glossVectors } from './evidence.ts'
import { SCALE } from './head.ts'
import { Prototypes } from './prototypes.ts'
import { refitSenses } from './refit.ts'
import { standardise } from '../../nn/standard.ts'

export type Head = Record<'useStandard' | 'glossStandard' | 'useMap' | 'glossMap' | 'prototypeMap', Tensor>

export async function synsetVectors(
  workshop: Workshop,
  head: Head,
  glosses: Float32Array[],
  prototypes: Float32Array[]
) {
  const fromGloss = await products(workshop, glosses, head.glossMap)
  const fromUses = await products(workshop, prototypes, head.prototypeMap)
  return fromGloss.map((vector, index) => toUnitLength(addTo(vector, fromUses[index]!)))
}

/** Only its direction counts, so a vector needs no scale beside its 8 bits. */
function inBytes(vectors: Float32Array[], width: number): Tensor<Int8Array> {
  const data = new Int8Array(vectors.length * width)
  vectors.forEach((vector, index) => {
    const peak = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-12)
    data.set(
      vector.map((value) => Math.round((127 * value) / peak)),
      index * width
    )
  })
  return { data, shape: [vectors.length, width] }
}

/** `synsets` are those that training saw. `senses` are refitted ones, which take the place of their synset's. */
export function saveBlend(
  head: Head,
  synsets: Map<string, Float32Array>,
  senses = new Map<string, Float32Array>()
): Uint8Array {
  const width = head.useMap.shape[0]!
  const tensors: [string, Tensor<Data>][] = Object.entries(head).map(([name, { data, shape }]) => [
    name,
    { data: new Float16Array(data), shape }
  ])
  tensors.push(['synsets', inBytes([...synsets.values()], width)], ['senses', stack([...senses.values()], width)])
  return toSafetensors(tensors, {
    synsets: JSON.stringify([...synsets.keys()]),
    senses: JSON.stringify([...senses.keys()])
  })
}

export function headOf(file: Safetensors): Head {
  const names = ['useStandard', 'glossStandard', 'useMap', 'glossMap', 'prototypeMap']
  return Object.fromEntries(names.map((name) => [name, file.tensor(name)])) as Head
}

/** With `tuned`, uses are read by that encoder and map. Glosses and examples keep the frozen one. */
export function loadBlend(
  bytes: Uint8Array,
  { examples: usesExamples }: { examples: 'yes' | 'no' },
  vectors: VectorCache,
  workshop: Workshop,
  tuned?: { vectors: VectorCache; useMap: Tensor }
): Model {
  const file = Safetensors.from(bytes, 'The model')
  const head = headOf(file)
  const idsOf = (table: string): string[] => JSON.parse(file.metadata[table]!)
  const rowOf = (table: string, index: number) => file.tensor(table, index, index + 1).data
  const trained = new Map(idsOf('synsets').map((id, index) => [id, index]))
  const untrained = new Map<string, Float32Array>()
  const synsetVector = (id: string) => untrained.get(id) ?? toUnitLength(rowOf('synsets', trained.get(id)!))
  const standardised = async (uses: Use[], from = vectors) =>
    standardise(await from.get(uses, workshop.job), head.useStandard)

  /** A synset that training never saw has its gloss and the lexicon's examples to go by. */
  async function cover(entries: Entry[]): Promise<void> {
    const missing = candidateSynsets(workshop, entries).filter((id) => !trained.has(id) && !untrained.has(id))
    if (missing.length === 0) return
    const examples = usesExamples === 'yes' ? exampleUses(workshop, missing) : []
    const prototypes = new Prototypes(vectors.encoder.width)
    for (const [index, vector] of (await standardised(examples)).entries()) {
      prototypes.add([workshop.lexicon.sense(examples[index]!.senses[0]!)!.synset], vector)
    }
    const glosses = standardise(await glossVectors(workshop, vectors, missing), head.glossStandard)
    const made = await synsetVectors(
      workshop,
      head,
      glosses,
      missing.map((id) => prototypes.of(id))
    )
    missing.forEach((id, index) => untrained.set(id, made[index]!))
  }

  function withSenses(refitted: Map<string, Float32Array>): Model {
    const space = {
      uses: async (uses: Use[]) => project(workshop, await standardised(uses, tuned?.vectors), (tuned ?? head).useMap),
      async senses(entry: Entry) {
        await cover([entry])
        return workshop.lexicon.candidates(entry).map(({ id, synset }) => refitted.get(id) ?? synsetVector(synset))
      }
    }
    const ambiguous = <T extends Use>(uses: T[]) => uses.filter((use) => workshop.lexicon.candidates(use).length > 1)
    return {
      space,
      async score(uses) {
        await cover(ambiguous(uses))
        return scoreByCosine(workshop, space, uses, SCALE)
      },
      async refit(lessons: TaggedUse[]) {
        const next = new Map(refitted)
        for (const same of Map.groupBy(ambiguous(lessons), entryKey).values()) {
          const candidates = workshop.lexicon.candidates(same[0]!)
          const isRight = same.map(({ senses }) => candidates.map(({ id }) => senses.includes(id)))
          const shifted = await refitSenses(workshop, await space.senses(same[0]!), await space.uses(same), isRight)
          candidates.forEach(({ id }, index) => next.set(id, shifted[index]!))
        }
        return withSenses(next)
      },
      save: () => saveBlend(head, new Map(idsOf('synsets').map((id) => [id, synsetVector(id)])), refitted)
    }
  }
  return withSenses(new Map(idsOf('senses').map((id, index) => [id, rowOf('senses', index)])))
}
