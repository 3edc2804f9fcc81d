// The shipped model: blend on RoBERTa, for WordNet's verbs. resources/MODEL_CARD.md says what it learned from.
import fs from 'node:fs'
import { bisectLeft } from 'd3'
import { fingerprint } from '../../fingerprint.ts'
import type { Entry } from '../../lexicon/lexicon.ts'
import { wordnet } from '../../lexicon/wordnet.ts'
import { aligned } from '../../nn/tensor.ts'
import { resource } from '../../resources.ts'
import type { ReadyMade } from '../system.ts'
import type { Workshop } from '../workshop.ts'

/** What `ready-made.learned` holds for each use, sorted. With 32 bits, about one stranger in 40,000 is taken for known. */
export const learnedKey = (sentenceKey: number, { lemma }: Entry): number =>
  fingerprint(`${sentenceKey} ${lemma}`) % 2 ** 32

export interface Card {
  revision: string
  width: number
  temperature: number
}

export function readyMadeFor(
  entries: Entry[],
  options: { revision?: string; width: number },
  { lexicon }: Workshop
): ReadyMade | undefined {
  const { revision, width, temperature }: Card = JSON.parse(fs.readFileSync(resource('ready-made.json'), 'utf8'))
  const fits =
    options.revision === revision &&
    options.width === width &&
    lexicon.name === wordnet.name &&
    lexicon.version === wordnet.version
  if (!fits || entries.some(({ pos }) => pos !== 'verb')) return undefined
  const learned = new Uint32Array(aligned(fs.readFileSync(resource('ready-made.learned'))))
  return {
    bytes: fs.readFileSync(resource('ready-made.safetensors')),
    temperature,
    hasLearned(sentenceKey, entry) {
      const key = learnedKey(sentenceKey, entry)
      return learned[bisectLeft(learned, key)] === key
    }
  }
}
