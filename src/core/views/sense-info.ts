import { type Lexicon, type Pos, synsetOf } from '../lexicon/lexicon.ts'

/** What is needed to name a sense on screen. One that the lexicon lacks has number 0. */
export interface SenseLabel {
  id: string
  lemma: string
  pos: Pos
  number: number
  definition: string
}

export function labelOf(lexicon: Lexicon, id: string): SenseLabel {
  const sense = lexicon.sense(id)
  if (!sense) return { id, lemma: id, pos: 'other', number: 0, definition: 'not in the lexicon' }
  const { definition, lemmas } = synsetOf(lexicon, sense)
  return { id, lemma: sense.lemma, pos: sense.pos, number: sense.number, definition: definition || lemmas.join(', ') }
}

export interface SynsetLabel {
  id: string
  lemmas: string[]
  definition: string
}

export function synsetLabel(lexicon: Lexicon, id: string): SynsetLabel {
  const { lemmas, definition } = lexicon.synset(id)!
  return { id, lemmas, definition }
}
