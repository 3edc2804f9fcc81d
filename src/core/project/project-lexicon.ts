// Reads a project's lexicon: its own, or WordNet with the senses that were added to it.
import {
  type Entry,
  entryKey,
  isEnglish,
  type Lexicon,
  type Relation,
  type Sense,
  type Synset
} from '../lexicon/lexicon.ts'
import { englishBaseForms } from '../lexicon/morphy.ts'
import { wordnet } from '../lexicon/wordnet.ts'
import type { Project } from './project.ts'

/** Misses are not remembered: a stream of text would bring them without end. */
function remembered<Key, T>(
  keyOf: (key: Key) => string,
  find: (key: Key) => T | undefined
): (key: Key) => T | undefined {
  const found = new Map<string, T>()
  return (key) => {
    const value = found.get(keyOf(key)) ?? find(key)
    if (value !== undefined) found.set(keyOf(key), value)
    return value
  }
}

export function projectLexicon(project: Project): Lexicon {
  const own = project.setting('lexicon')
  if (!own && !project.sql('SELECT 1 FROM senses').get()) return wordnet
  const base = own ? undefined : wordnet
  const { name, version, language } = own ?? wordnet
  const column = (source: string, ...values: string[]) =>
    project
      .sql<string>(source)
      .pluck()
      .all(...values)

  const candidates = remembered(entryKey, ({ lemma, pos }: Entry) => {
    const rows = project
      .sql<Omit<Sense, 'frames'> & { frames: string }>(
        'SELECT id, lemma, pos, number, synset, frames FROM senses WHERE lemma = ? AND pos = ? ORDER BY number'
      )
      .all(lemma, pos)
    const all = [
      ...(base?.candidates({ lemma, pos }) ?? []),
      ...rows.map((row): Sense => ({ ...row, frames: JSON.parse(row.frames) }))
    ]
    return all.length > 0 ? all : undefined
  })
  const synset = remembered(String, (id: string): Synset | undefined => {
    const row = project
      .sql<Omit<Synset, 'lemmas' | 'examples' | 'relations'> & Record<'lemmas' | 'examples', string>>(
        'SELECT * FROM synsets WHERE id = ?'
      )
      .get(id)
    const found = row
      ? { ...row, lemmas: JSON.parse(row.lemmas), examples: JSON.parse(row.examples), relations: [] }
      : base?.synset(id)
    const links = project
      .sql<{ type: string; synset: string; lemmas: string | null }>(
        'SELECT type, target AS synset, lemmas FROM relations WHERE source = ?'
      )
      .all(id)
      .map(({ lemmas, ...link }): Relation => (lemmas ? { ...link, lemmas: JSON.parse(lemmas) } : link))
    return found && { ...found, relations: [...found.relations, ...links] }
  })
  const sense = remembered(String, (id: string) => {
    const entry = base?.sense(id) ?? project.sql<Entry>('SELECT lemma, pos FROM senses WHERE id = ?').get(id)
    return entry && candidates(entry)?.find((candidate) => candidate.id === id)
  })

  return {
    name,
    version,
    language,
    lemmas: (pos) => [
      ...new Set([...(base?.lemmas(pos) ?? []), ...column('SELECT DISTINCT lemma FROM senses WHERE pos = ?', pos)])
    ],
    candidates: ({ lemma, pos }) => candidates({ lemma, pos }) ?? [],
    sense,
    synset,
    definitions: (pos) => [
      ...(base?.definitions(pos) ?? []),
      ...project.sql<[string, string]>('SELECT id, definition FROM synsets WHERE pos = ?').raw().all(pos)
    ],
    baseForms: (form, pos) => [
      ...column('SELECT lemma FROM forms WHERE form = ? AND pos = ?', form, pos),
      ...(isEnglish({ language }) ? englishBaseForms(form, pos) : [form])
    ]
  }
}
