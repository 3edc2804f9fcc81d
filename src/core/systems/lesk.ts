// The sense whose gloss shares most with the context. They learn nothing from tags.
import { z } from 'zod'
import { cached } from '../collections.ts'
import { type Entry, entryKey, type Lexicon, PARTS_OF_SPEECH } from '../lexicon/lexicon.ts'
import { contentWords } from '../lexicon/words.ts'
import { spaced } from '../text.ts'
import type { System } from './system.ts'

/** How much a word of the context's glosses counts, where a word of the context itself counts 1. */
const GLOSS_SHARE = 0.1
/** Far below any overlap, so that the lexicon's order only breaks ties. */
const TIE = 1e-4

const WORD = /\p{Script=Han}|[\p{L}\p{M}]+/gu

type Bag = Map<string, number>

/** Words by their shortest base form, weighted by their rarity among the lexicon's definitions. */
function vocabularyOf(lexicon: Lexicon) {
  const stems = new Map<string, string>()
  function stemOf(form: string): string {
    if (!stems.has(form)) {
      const bases = (['verb', 'noun'] as const).flatMap((pos) =>
        lexicon.baseForms(form, pos).filter((lemma) => lemma !== form && lexicon.candidates({ lemma, pos }).length > 0)
      )
      stems.set(form, bases[0] ?? form)
    }
    return stems.get(form)!
  }
  const stemsOf = (text: string) => new Set((spaced(text).toLowerCase().match(WORD) ?? []).map(stemOf))
  const definitions = PARTS_OF_SPEECH.flatMap((pos) => lexicon.definitions(pos))
  const counts: Bag = new Map()
  for (const [, text] of definitions) for (const stem of stemsOf(text)) counts.set(stem, (counts.get(stem) ?? 0) + 1)
  return { stemsOf, rarity: (stem: string) => Math.log((definitions.length + 1) / ((counts.get(stem) ?? 0) + 1)) }
}

function leskWith(
  synsetsOf: (lexicon: Lexicon, synset: string) => string[]
): Pick<System<object>, 'options' | 'fit' | 'load'> {
  return {
    options: z.object({}),
    fit: async () => new Uint8Array(1),
    async load(bytes, _, workshop) {
      const { lexicon } = workshop
      const { stemsOf, rarity } = await workshop.once('vocabulary', async () => vocabularyOf(lexicon))
      // Examples are left out, since one of them may be the item.
      const glossOf = (id: string) => [...lexicon.synset(id)!.lemmas, lexicon.synset(id)!.definition].join(' ')
      const remembering = <T>(make: (entry: Entry) => T) => {
        const known = new Map<string, T>()
        // The workshop's lexicon may be one with hints or without.
        return (entry: Entry) => {
          const key = `${entryKey(entry)} ${workshop.lexicon.candidates(entry).length}`
          return cached(known, key, () => make(entry))
        }
      }
      const glossWords = remembering((entry) =>
        stemsOf(
          lexicon
            .candidates(entry)
            .map(({ synset }) => glossOf(synset))
            .join(' ')
        )
      )
      const signatures = remembering((entry) =>
        workshop.lexicon
          .candidates(entry)
          .map(({ synset }) =>
            Array.from(
              stemsOf(synsetsOf(lexicon, synset).map(glossOf).join(' ')).difference(stemsOf(entry.lemma)),
              (stem) => [stem, rarity(stem) ** 2] as const
            )
          )
      )
      return {
        score: async (uses) =>
          uses.map((use) => {
            const context: Bag = new Map()
            for (const { entry } of contentWords(lexicon, use)) {
              if (entry.lemma === use.lemma) continue
              for (const stem of glossWords(entry)) context.set(stem, (context.get(stem) ?? 0) + GLOSS_SHARE)
              for (const stem of stemsOf(entry.lemma)) context.set(stem, context.get(stem)! + 1)
            }
            return Float32Array.from(signatures(use), (signature, place) => {
              const overlap = signature.reduce((sum, [stem, weight]) => sum + weight * (context.get(stem) ?? 0), 0)
              return Math.log(1 + overlap) - TIE * place
            })
          }),
        save: () => bytes
      }
    }
  }
}

export const lesk: System<object> = {
  description: "The sense whose gloss shares most words with the context and its words' glosses",
  paper: { authors: 'Lesk 1986' },
  ...leskWith((_, synset) => [synset])
}

export const extendedLesk: System<object> = {
  description: "lesk, with the glosses of each sense's neighbours in the lexicon",
  paper: { authors: 'Banerjee and Pedersen 2003', all: 51 },
  ...leskWith((lexicon, id) => [
    id,
    ...lexicon
      .synset(id)!
      .relations.map(({ synset }) => synset)
      .filter((other) => lexicon.synset(other))
  ])
}
