export const PARTS_OF_SPEECH = ['verb', 'noun', 'adjective', 'adverb', 'other'] as const
export type Pos = (typeof PARTS_OF_SPEECH)[number]

/** A lemma in one part of speech. */
export interface Entry {
  lemma: string
  pos: Pos
}

export interface Sense extends Entry {
  /** In WordNet, the sense key. Other lexicons may use any text. */
  id: string
  /** Its place among the lemma's senses, from 1. */
  number: number
  synset: string
  frames: string[]
}

export interface Relation {
  /** As WN-LMF names them: hypernym, hyponym, similar (a verb group), entails, causes, antonym, derivation… */
  type: string
  synset: string
  /** For a relation between two words rather than two synsets. */
  lemmas?: [from: string, to: string]
}

export interface Synset {
  id: string
  pos: Pos
  lemmas: string[]
  definition: string
  examples: string[]
  /** The lexicographer file, such as verb.motion. */
  file: string | null
  relations: Relation[]
}

export interface Lexicon {
  name: string
  version: string
  /** A BCP 47 tag. */
  language: string
  lemmas(pos: Pos): string[]
  /** In the order of their numbers. Empty for a lemma that the lexicon lacks. */
  candidates(entry: Entry): readonly Sense[]
  sense(id: string): Sense | undefined
  synset(id: string): Synset | undefined
  /** Every synset's id with its definition. It is much quicker than reading the synsets. */
  definitions(pos: Pos): [synset: string, definition: string][]
  /** The lemmas of which a single word may be an inflected form, likeliest first. They need not be in the lexicon. */
  baseForms(form: string, pos: Pos): string[]
}

export const entryKey = ({ lemma, pos }: Entry): string => `${lemma}\t${pos}`

export const normalLemma = (lemma: string): string => lemma.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, '_')

const POS_NAMES: [RegExp, Pos][] = [
  [/^(v|verbs?|vb[dgnpz]?|vv[dgnpz]?)$/, 'verb'],
  [/^(n|nouns?|nnp?s?|propn)$/, 'noun'],
  [/^(a|s|j|adj|adjectives?|jj[rs]?)$/, 'adjective'],
  [/^(r|adv|adverbs?|rb[rs]?)$/, 'adverb'],
  [/^other$/, 'other']
]

/** Reads our names, WordNet's letters, and Universal and Penn tags. */
export function parsePos(name: string): Pos | undefined {
  return POS_NAMES.find(([pattern]) => pattern.test(name.trim().toLowerCase()))?.[1]
}

export function synsetOf(lexicon: Lexicon, sense: Sense): Synset {
  return lexicon.synset(sense.synset)!
}

/** The lemmas in the lexicon of which a word or phrase may be a form. A verb inflects its first word, a noun its last. */
export function lemmasOf(lexicon: Lexicon, form: string, pos: Pos): string[] {
  const words = normalLemma(form).split('_')
  const head = pos === 'verb' ? 0 : words.length - 1
  const guesses = lexicon.baseForms(words[head]!, pos).map((base) => words.with(head, base).join('_'))
  return [...new Set(guesses)].filter((lemma) => lexicon.candidates({ lemma, pos }).length > 0)
}

export const isEnglish = ({ language }: Pick<Lexicon, 'language'>): boolean => /^en\b/.test(language)

/** What an import takes unless it is told: verbs, if the lexicon has any. */
export const usualPos = (lexicon: Lexicon): 'verb' | 'all' => (lexicon.lemmas('verb').length > 0 ? 'verb' : 'all')
