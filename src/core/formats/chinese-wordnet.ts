// Chinese Wordnet's JSON, which is a lexicon and, by its marked examples, a corpus.
import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { entryKey, normalLemma, type Pos, type Sense, type Synset } from '../lexicon/lexicon.ts'
import type { LexiconContents } from '../project/own-lexicon.ts'
import type { Format } from './format.ts'
import { fileInput, type Input } from '../input.ts'
import { jsonOf } from './json.ts'
import { markedWord, unmarked } from './marks.ts'

export const CWN_FILE = /(^|\/)cwn_web_data_\d+\.json(\.gz)?$/i
export const CWN_START = /^\{\s*"[^"]+":\s*\[\s*\{[^]*"cwn_id"/

const Words = z.record(
  z.string(),
  z.array(
    z.object({
      lemma: z.string(),
      cwn_id: z.string().min(1),
      definition: z.string().nullish(),
      pos: z.string().nullish(),
      examples: z.array(z.string()).nullish(),
      relations: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))).nullish()
    })
  )
)

const RELATIONS = new Map(
  Object.entries({
    hypernym: 'hyponym',
    hyponym: 'hypernym',
    antonym: 'antonym',
    holonym: 'meronym',
    meronym: 'holonym',
    synonym: 'similar',
    nearsynonym: 'similar'
  })
)

/** By its first CKIP tag. "nom" marks a verb that can also stand as a noun. */
function posOf(tags: string): Pos {
  const tag =
    tags
      .normalize('NFKC')
      .toUpperCase()
      .match(/[A-Z_]+/g)
      ?.find((one) => one !== 'NOM') ?? (tags.trim() ? 'N' : '')
  return tag === 'A'
    ? 'adjective'
    : /^D(?!E)/.test(tag)
      ? 'adverb'
      : tag.startsWith('V')
        ? 'verb'
        : tag.startsWith('N')
          ? 'noun'
          : 'other'
}

async function sensesIn(input: Input) {
  const words = await jsonOf(input, Words, "Chinese Wordnet's JSON")
  return Object.values(words)
    .flat()
    .map(({ lemma, cwn_id: id, definition, pos, examples, relations }) => ({
      id,
      // A few words carry their reading in brackets.
      lemma: normalLemma(lemma.replace(/(?<=.)\s*\(.*\)$/, '')),
      pos: posOf(pos ?? ''),
      tags: pos ?? '',
      definition: definition ?? '',
      // Some senses' examples were stored as one character each.
      examples: (examples?.every((one) => Array.from(one).length <= 1)
        ? examples.join('').split('\n')
        : (examples ?? [])
      )
        .map((one) => one.trim())
        .filter(Boolean),
      relations: Object.entries(relations ?? {})
    }))
}

/** `given` is its folder or a JSON file. One of the numbered files stands for all in its folder. */
export async function readChineseWordnet(given: string): Promise<LexiconContents> {
  const source = CWN_FILE.test(path.basename(given)) ? path.dirname(given) : given
  const files = fs.statSync(source).isDirectory()
    ? fs
        .readdirSync(source, { recursive: true, encoding: 'utf8' })
        .filter((name) => CWN_FILE.test(name.replaceAll(path.sep, '/')))
        .map((name) => path.join(source, name))
    : [source]
  if (files.length === 0)
    throw new Error(`${source} is a folder, and has none of Chinese Wordnet's files cwn_web_data_N.json.`)
  const read = []
  for (const file of files) read.push(await sensesIn(fileInput(file)))
  const all = [...new Map(read.flat().map((one) => [one.id, one])).values()].toSorted((a, b) => (a.id < b.id ? -1 : 1))
  const senses = [...Map.groupBy(all, entryKey).values()].flatMap((same) =>
    same.map(({ id, lemma, pos, tags }, at): Sense => ({
      id,
      lemma,
      pos,
      number: at + 1,
      synset: id,
      frames: tags ? [tags] : []
    }))
  )
  const synsets = new Map(
    all.map(({ id, lemma, pos, definition, examples }): [string, Synset] => [
      id,
      {
        id,
        pos,
        definition,
        lemmas: [lemma],
        examples: examples.map((one) => unmarked(one)?.text ?? one),
        file: null,
        relations: []
      }
    ])
  )
  const link = (from: string, type: string, to: string) => {
    const { relations } = synsets.get(from)!
    if (!relations.some((known) => known.type === type && known.synset === to)) relations.push({ type, synset: to })
  }
  for (const { id, relations } of all) {
    for (const [type, targets] of relations.filter(([name]) => RELATIONS.has(name))) {
      for (const [, target] of targets.filter(([, other]) => other !== id && synsets.has(other))) {
        link(id, RELATIONS.get(type) === 'similar' ? 'similar' : type, target)
        link(target, RELATIONS.get(type)!, id)
      }
    }
  }
  return {
    name: 'Chinese Wordnet',
    version: '',
    language: 'zh-Hant',
    senses,
    synsets: [...synsets.values()],
    forms: []
  }
}

export const chineseWordnet: Format = {
  description: "Chinese Wordnet's examples",
  extensions: [],
  async *read(input, { note }) {
    for (const { id, lemma, pos, examples } of await sensesIn(input)) {
      for (const [at, example] of examples.entries()) {
        const found = markedWord(example, lemma)
        if (!found) note('examples in which their word is not marked, passed over')
        else
          yield {
            text: found.text,
            dataset: 'Chinese Wordnet',
            items: [
              { id: `${id}.${at + 1}`, place: `${input.name}, sense ${id}`, spans: found.spans, lemma, pos, gold: [id] }
            ]
          }
      }
    }
  }
}
