import { descending } from 'd3'
import { cached } from '../collections.ts'
import { type Entry, lemmasOf, type Lexicon, normalLemma, PARTS_OF_SPEECH, type Pos } from '../lexicon/lexicon.ts'
import { normalKey } from '../lexicon/sense-labels.ts'
import type { Project } from '../project/project.ts'
import { labelOf, type SenseLabel } from './sense-info.ts'

const SHOWN = 30

export interface Hit extends Entry {
  senses: number
  items: number
  /** Set if one sense matched, by its key or its gloss. */
  sense: SenseLabel | null
}

interface Index {
  lemmas: string[]
  glosses: { text: string; synset: string }[]
}
const indexes = new WeakMap<Lexicon, Map<Pos, Index>>()

/** With a space before each word, so that "tell" does not find "intellect". Chinese has none, so each character starts one. */
const atWordStarts = (text: string) => ` ${text.toLowerCase()}`.replace(/[^\p{L}\p{N}\p{M}]+|(?=\p{Script=Han})/gu, ' ')

function indexOf(lexicon: Lexicon, pos: Pos): Index {
  const known = cached(indexes, lexicon, () => new Map())
  if (!known.has(pos)) {
    const glosses = Array.from(lexicon.definitions(pos), ([synset, text]) => ({ synset, text: atWordStarts(text) }))
    known.set(pos, { lemmas: lexicon.lemmas(pos), glosses })
  }
  return known.get(pos)!
}

/** By sense key, lemma or inflected form, the start of a lemma, and last by the words of a gloss. With no query, the project's commonest lemmas. */
export function search(project: Project, query: string): Hit[] {
  const items = project.items()
  const { lexicon } = items
  const hit = ({ lemma, pos }: Entry, sense?: string): Hit => ({
    lemma,
    pos,
    senses: lexicon.candidates({ lemma, pos }).length,
    items: items.of({ lemma, pos }).length,
    sense: sense ? labelOf(lexicon, sense) : null
  })
  const commonest = <T extends Entry>(entries: T[]) =>
    entries
      .map((entry) => [entry, items.of(entry).length] as const)
      .toSorted((a, b) => descending(a[1], b[1]))
      .slice(0, SHOWN)
      .map(([entry]) => entry)
  const typed = normalLemma(query)
  if (!typed)
    return [...items.byEntry.values()]
      .toSorted((a, b) => descending(a.length, b.length))
      .slice(0, 200)
      .map(([item]) => hit(item!))
  const keyed = lexicon.sense(query.trim()) ?? lexicon.sense(normalKey(query) ?? '')
  if (keyed) return [hit(keyed, keyed.id)]

  const forms = PARTS_OF_SPEECH.flatMap((pos) => lemmasOf(lexicon, typed, pos).map((lemma) => ({ lemma, pos })))
  const isNew = (entry: Entry) => !forms.some(({ lemma, pos }) => lemma === entry.lemma && pos === entry.pos)
  const starts = PARTS_OF_SPEECH.flatMap((pos) =>
    indexOf(lexicon, pos)
      .lemmas.filter((lemma) => lemma.startsWith(typed))
      .slice(0, 2000)
      .map((lemma) => ({ lemma, pos }))
  )
  const words = query
    .trim()
    .split(/\s+/)
    .map((word) => atWordStarts(word).replace(/^ +/, ' '))
  const glossed = PARTS_OF_SPEECH.flatMap((pos) =>
    indexOf(lexicon, pos)
      .glosses.filter(({ text }) => words.every((word) => text.includes(word)))
      .slice(0, 100)
  ).flatMap(({ synset: id }) => {
    const { lemmas, pos } = lexicon.synset(id)!
    return commonest(
      lemmas.flatMap((lemma) => lexicon.candidates({ lemma, pos }).filter(({ synset }) => synset === id))
    ).slice(0, 1)
  })
  return [
    ...[...commonest(forms), ...commonest(starts.filter(isNew))].map((entry) => hit(entry)),
    ...commonest(glossed).map((sense) => hit(sense, sense.id))
  ]
}
