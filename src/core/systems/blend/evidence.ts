// What the lexicon tells of a synset: its gloss and its examples.
import { range } from 'd3'
import { examplesOf } from '../../lexicon/examples.ts'
import { isEnglish, type Lexicon, type Synset } from '../../lexicon/lexicon.ts'
import { hypernyms } from '../../lexicon/relations.ts'
import type { Target } from '../../nn/sequences.ts'
import { addTo, scaleBy } from '../../nn/tensor.ts'
import type { VectorCache } from '../../nn/vector-cache.ts'
import { lengthOf, spaced } from '../../text.ts'
import type { TaggedUse } from '../system.ts'
import type { Workshop } from '../workshop.ts'

const HYPERNYM_SHARE = 0.25

/** `lemma, synonyms: to definition`, with two targets: the first lemma, and the whole. */
export function glossTargets(lexicon: Lexicon, { lemmas, definition, pos }: Synset): Target[] {
  const words = lemmas.slice(0, 4).map(spaced)
  const lead = pos === 'verb' && isEnglish(lexicon) && !/^(to |\()/.test(definition) ? 'to ' : ''
  const text = definition ? `${words.join(', ')}: ${lead}${definition}` : words.join(', ')
  return [words[0]!, text].map((part) => ({ text, spans: [[0, lengthOf(part)]] }))
}

export function exampleUses({ lexicon, isItem }: Workshop, synsets: string[]): TaggedUse[] {
  return synsets
    .flatMap((id) => examplesOf(lexicon, lexicon.synset(id)!))
    .filter(({ text }) => !isItem(text))
    .map(({ text, spans, sense }) => ({ text, spans, lemma: sense.lemma, pos: sense.pos, senses: [sense.id] }))
}

/** Per synset four targets: those of its own gloss, then those of its hypernym's. With no hypernym that has a lemma, its own twice. */
function allGlossTargets({ lexicon }: Workshop, synsets: string[]): Target[] {
  return synsets
    .flatMap((id) => [id, hypernyms(lexicon, id).find((above) => lexicon.synset(above)!.lemmas.length > 0) ?? id])
    .flatMap((id) => glossTargets(lexicon, lexicon.synset(id)!))
}

export async function prepareEvidence(workshop: Workshop, vectors: VectorCache, synsets: string[]): Promise<void> {
  const targets = [...allGlossTargets(workshop, synsets), ...exampleUses(workshop, synsets)]
  await vectors.prepare(targets, workshop.job, 'Encoding glosses and examples')
}

/** Per synset, the vectors of its gloss's two targets side by side, with some of its hypernym's mixed in. */
export async function glossVectors(
  workshop: Workshop,
  vectors: VectorCache,
  synsets: string[]
): Promise<Float32Array[]> {
  const { width } = vectors.encoder
  const glosses: Float32Array[] = []
  for (const start of range(0, synsets.length, 4096)) {
    const found = await vectors.get(
      allGlossTargets(workshop, synsets.slice(start, start + 4096)),
      workshop.job,
      'Encoding glosses'
    )
    for (const at of range(0, found.length, 4)) {
      const both = new Float32Array(2 * width)
      for (const half of [0, 1]) {
        both.set(
          addTo(scaleBy(found[at + half]!, 1 - HYPERNYM_SHARE), found[at + 2 + half]!, HYPERNYM_SHARE),
          half * width
        )
      }
      glosses.push(both)
    }
  }
  return glosses
}
