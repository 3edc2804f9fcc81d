// The Global WordNet Association's WN-LMF, versions 1.0 to 1.4.
import { type Entry, entryKey, normalLemma, parsePos, type Sense, type Synset } from '../lexicon/lexicon.ts'
import { normalKey } from '../lexicon/sense-labels.ts'
import type { LexiconContents } from '../project/own-lexicon.ts'
import type { Input } from '../input.ts'
import { childrenNamed, type Element, elementsOf } from './xml.ts'

const INVERSES = new Map([
  ['hypernym', 'hyponym'],
  ['hyponym', 'hypernym'],
  ['instance_hypernym', 'instance_hyponym'],
  ['instance_hyponym', 'instance_hypernym']
])

interface WrittenSense extends Entry {
  id: string
  entryId: string | undefined
  key: string | undefined
  synset: string
  rank: number
  frames: string[]
  frameIds: string[]
  examples: string[]
  links: { type: string; target: string }[]
}

const texts = (element: Element, name: string) =>
  childrenNamed(element, name)
    .map(({ text }) => text.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
const linksOf = (element: Element, name: string) =>
  childrenNamed(element, name).map(({ attributes }) => ({
    type: attributes.relType ?? 'other',
    target: attributes.target ?? ''
  }))

function required(input: Input, element: Element, name: string): string {
  const value = element.attributes[name]
  if (!value?.trim()) throw new Error(`${input.name}, line ${element.line}: <${element.name}> has no ${name}.`)
  return value
}

function readEntry(input: Input, element: Element): { senses: WrittenSense[]; forms: LexiconContents['forms'] } {
  const [head] = childrenNamed(element, 'Lemma')
  if (!head) throw new Error(`${input.name}, line ${element.line}: the entry has no <Lemma>.`)
  const entry = {
    lemma: normalLemma(required(input, head, 'writtenForm')),
    pos: parsePos(head.attributes.partOfSpeech ?? '') ?? 'other'
  }
  const behaviours = childrenNamed(element, 'SyntacticBehaviour').map(({ attributes }) => attributes)
  const senses = childrenNamed(element, 'Sense').map((sense, index): WrittenSense => {
    const id = required(input, sense, 'id')
    return {
      ...entry,
      id,
      entryId: element.attributes.id,
      key: normalKey(sense.attributes['dc:identifier'] ?? id),
      synset: required(input, sense, 'synset'),
      rank: Number(sense.attributes.n) || index + 1,
      frames: behaviours
        .filter((one) => !one.senses || one.senses.split(' ').includes(id))
        .map((one) => one.subcategorizationFrame ?? ''),
      frameIds: sense.attributes.subcat?.split(' ') ?? [],
      examples: texts(sense, 'Example'),
      links: linksOf(sense, 'SenseRelation')
    }
  })
  return {
    senses,
    forms: childrenNamed(element, 'Form').map((form) => ({
      ...entry,
      form: normalLemma(required(input, form, 'writtenForm'))
    }))
  }
}

function readSynset(input: Input, element: Element): Synset {
  return {
    id: required(input, element, 'id'),
    pos: parsePos(element.attributes.partOfSpeech ?? '') ?? 'other',
    lemmas: [],
    definition: texts(element, 'Definition').join('; '),
    examples: texts(element, 'Example'),
    file: element.attributes.lexfile ?? element.attributes['dc:subject'] ?? null,
    relations: linksOf(element, 'SynsetRelation').map(({ type, target }) => ({ type, synset: target }))
  }
}

/** A project has one language, so of several lexicons in a file it takes those in the language of the first. */
export async function readLmf(input: Input, note: (remark: string) => void): Promise<LexiconContents> {
  const [synsets, written, frames] = [
    new Map<string, Synset>(),
    new Map<string, WrittenSense>(),
    new Map<string, string>()
  ]
  const forms: LexiconContents['forms'] = []
  const members = new Map<string, string[]>()
  let first: Element['attributes'] | undefined
  for await (const element of elementsOf(input, ['LexicalEntry', 'Synset', 'SyntacticBehaviour'])) {
    if (!element.parent?.name.startsWith('Lexicon')) continue
    first ??= element.parent.attributes
    if (element.parent.attributes.language !== first.language)
      note(`entries and synsets in another language than ${first.language}, left out`)
    else if (element.name === 'Synset') {
      synsets.set(required(input, element, 'id'), readSynset(input, element))
      members.set(element.attributes.id!, element.attributes.members?.split(/\s+/) ?? [])
    } else if (element.name === 'SyntacticBehaviour')
      frames.set(element.attributes.id ?? '', element.attributes.subcategorizationFrame ?? '')
    else {
      const entry = readEntry(input, element)
      forms.push(...entry.forms)
      for (const sense of entry.senses) written.set(sense.id, sense)
    }
  }
  if (!first || written.size === 0) throw new Error(`${input.name} holds no senses in WN-LMF.`)

  const senses = new Map<string, Sense>()
  for (const own of Map.groupBy(written.values(), entryKey).values()) {
    let number = 0
    for (const { id, key, lemma, pos, examples, links, frameIds, ...sense } of own.toSorted(
      (a, b) => a.rank - b.rank
    )) {
      const synset = synsets.get(sense.synset)
      if (!synset) note('senses whose synset is not in the file, left out')
      // Entries that differ only in letter case are one lemma here, and may share a synset.
      if (!synset || synset.lemmas.includes(lemma)) continue
      synset.pos = pos
      synset.lemmas.push(lemma)
      synset.examples.push(...examples)
      for (const { type, target } of links) {
        const other = written.get(target)
        synset.relations.push(
          other ? { type, synset: other.synset, lemmas: [lemma, other.lemma] } : { type, synset: target }
        )
      }
      const name = key && !senses.has(key) ? key : id
      const all = [...sense.frames, ...frameIds.flatMap((frame) => frames.get(frame) ?? [])]
      senses.set(name, { id: name, lemma, pos, number: ++number, synset: synset.id, frames: all })
    }
  }

  // `members` gives the order of a synset's lemmas. Some wordnets list senses in it, and some entries.
  const lemmaOf = new Map(
    written.values().flatMap(
      ({ id, entryId, lemma }) =>
        [
          [id, lemma],
          [entryId, lemma]
        ] as const
    )
  )
  for (const synset of synsets.values()) {
    const listed = members.get(synset.id)!.flatMap((id) => lemmaOf.get(id) ?? [])
    synset.lemmas = [...new Set([...listed.filter((lemma) => synset.lemmas.includes(lemma)), ...synset.lemmas])]
  }

  // Many wordnets write a hypernym and leave its inverse to the reader.
  for (const synset of synsets.values())
    synset.relations = synset.relations.filter((relation) => synsets.has(relation.synset))
  const links = [...synsets.values()].flatMap(({ id, relations }) =>
    relations.map(({ type, synset }) => [id, type, synset] as const)
  )
  const present = new Set(links.map(String))
  for (const [from, type, to] of links) {
    const inverse = INVERSES.get(type)
    if (inverse && !present.has(`${[to, inverse, from]}`))
      synsets.get(to)!.relations.push({ type: inverse, synset: from })
  }
  const { label, id, version = '', language = 'und' } = first
  return {
    name: label ?? id ?? input.name,
    version,
    language,
    synsets: [...synsets.values()],
    senses: [...senses.values()],
    forms
  }
}
