// What the lexicon tells of a synset: its gloss and its examples.
import { examplesOf } from '../../lexicon/examples.ts'
import type { Lexicon, Synset } from '../../lexicon/lexicon.ts'
import type { Target } from '../../nn/sequences.ts'
import type { VectorCache } from '../../nn/vector-cache.ts'
import { lengthOf, spaced } from '../../text.ts'
import type { TaggedUse } from '../system.ts'
import type { Workshop } from '../workshop.ts'

/** `lemma, synonyms: to definition`, with two targets: the first lemma, and the whole. */
export function glossTargets(lexicon: Lexicon, { lemmas, definition, pos }: Synset): Target[] {
  const words = lemmas.slice(0, 4).map(spaced)
  const lead = pos === 'verb' && /^en\b/.test(lexicon.language) && !/^(to |\()/.test(definition) ? 'to ' : ''
  const text = definition ? `${words.join(', ')}: ${lead}${definition}` : words.join(', ')
  return [words[0]!, text].map((part) => ({ text, spans: [[0, lengthOf(part)]] }))
}

export function exampleUses({ lexicon, isItem }: Workshop, synsets: string[]): TaggedUse[] {
  return synsets
    .flatMap((id) => examplesOf(lexicon, lexicon.synset(id)!))
    .filter(({ text }) => !isItem(text))
    .map(({ text, spans, sense }) => ({ text, spans, lemma: sense.lemma, pos: sense.pos, senses: [sense.id] }))
}

const allGlossTargets = ({ lexicon }: Workshop, synsets: string[]) => synsets.flatMap((id) => glossTargets(lexicon, lexicon.synset(id)!))

export async function prepareEvidence(workshop: Workshop, vectors: VectorCache, synsets: string[]): Promise<void> {
  const targets = [...allGlossTargets(workshop, synsets), ...exampleUses(workshop, synsets)]
  await vectors.prepare(targets, workshop.job, 'Encoding glosses and examples')
}

/** Per synset, the vectors of its gloss's two targets side by side. */
export async function glossVectors(workshop: Workshop, vectors: VectorCache, synsets: string[]): Promise<Float32Array[]> {
  const glosses: Float32Array[] = []
  for (let start = 0; start < synsets.length; start += 4096) {
    const halves = await vectors.get(allGlossTargets(workshop, synsets.slice(start, start + 4096)), workshop.job, 'Encoding glosses')
    for (let at = 0; at < halves.length; at += 2) {
      const both = new Float32Array(2 * vectors.encoder.width)
      both.set(halves[at]!)
      both.set(halves[at + 1]!, vectors.encoder.width)
      glosses.push(both)
    }
  }
  return glosses
}
