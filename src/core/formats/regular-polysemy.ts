// A table of names with their dot objects. It is a lexicon, and with a sentence and a class in each row also a corpus.
import { normalLemma, type Sense, type Synset } from '../lexicon/lexicon.ts'
import { DOT, TYPE_CLASSES } from '../lexicon/type-classes.ts'
import type { LexiconContents } from '../project/own-lexicon.ts'
import { isUnspaced } from '../text.ts'
import { openTable } from './columns.ts'
import { at, type Format, readRow } from './format.ts'
import type { Input } from '../input.ts'
import { markedWord } from './marks.ts'

const COLUMNS = {
  name: 'word name lemma',
  dotObject: 'dotobj dotobject',
  typeClass: 'rpclass typeclass class',
  sentence: 'sentence text'
}

export async function hasDotObjects(input: Input): Promise<boolean> {
  const { roles } = await openTable(input, COLUMNS)
  return roles.name !== undefined && roles.dotObject !== undefined
}

const classOf = (written: string) => written.trim().toLowerCase().replace('organisation', 'organization')

function classesIn(dotObject: string): string[] {
  const classes = [
    ...new Set(
      dotObject
        .split(/[*·•.,;+/|\s]+/)
        .filter(Boolean)
        .map(classOf)
    )
  ]
  const stray = classes.find((name) => !TYPE_CLASSES.has(name))
  if (stray) throw new Error(`"${stray}" is not a type class. They are ${[...TYPE_CLASSES.keys()].join(', ')}.`)
  if (classes.length < 2) throw new Error('a dot object needs two type classes, such as location*organization.')
  return classes
}

/** Names with one dot object share their synsets, so that what is learned of one holds for all. */
export async function readNames(input: Input): Promise<LexiconContents> {
  const { roles, rows } = await openTable(input, COLUMNS)
  if (roles.name === undefined || roles.dotObject === undefined)
    throw new Error(`${input.name} needs the columns "name" and "dot object".`)
  const names = new Map<string, Set<string>>()
  for await (const { cells, place } of rows) {
    at(place, () => {
      const lemma = normalLemma(cells[roles.name!] ?? '')
      if (!lemma) throw new Error('the name is empty.')
      names.set(lemma, new Set([...(names.get(lemma) ?? []), ...classesIn(cells[roles.dotObject!] ?? '')]))
    })
  }
  if (names.size === 0) throw new Error(`${input.name} holds no names.`)
  const language = [...names.keys()].filter(isUnspaced).length > names.size / 2 ? 'zh' : 'en'
  const synsets = new Map<string, Synset>()
  const senses = [...names].flatMap(([lemma, own]) => {
    const classes = [...TYPE_CLASSES.keys()].filter((name) => own.has(name))
    return classes.map((name, place): Sense => {
      const [id, [word, gloss]] = [`${classes.join('*')}#${name}`, TYPE_CLASSES.get(name)![language]]
      const definition = language === 'zh' ? `${word}，${gloss}` : `${word}, ${gloss}`
      synsets.set(id, {
        id,
        pos: 'noun',
        lemmas: [normalLemma(word!)],
        definition,
        examples: [],
        file: classes.join(DOT),
        relations: []
      })
      return { id: `${lemma}#${name}`, lemma, pos: 'noun', number: place + 1, synset: id, frames: [] }
    })
  })
  return {
    name: 'Regular polysemy',
    version: '',
    language: language === 'zh' ? 'zh-Hant' : 'en',
    senses,
    synsets: [...synsets.values()],
    forms: []
  }
}

export const regularPolysemy: Format = {
  description: 'Regular polysemy (names with dot objects)',
  extensions: [],
  async *read(input, reading) {
    const { names, roles, rows } = await openTable(input, COLUMNS)
    if (roles.sentence === undefined) throw new Error(`${input.name} has names but no column for the sentence.`)
    const others = [...names.keys()].filter((column) => ![roles.name, roles.sentence, roles.typeClass].includes(column))
    for await (const { cells, place } of rows) {
      yield* readRow(place, reading, () => {
        const cell = (column = -1) => cells[column]?.trim() ?? ''
        const [lemma, typeClass] = [normalLemma(cell(roles.name)), classOf(cell(roles.typeClass))]
        if (typeClass && !classesIn(cell(roles.dotObject)).includes(typeClass))
          return (reading.note('rows whose class is not in their dot object, passed over'), [])
        const found = markedWord(cell(roles.sentence), lemma)
        if (!found) throw new Error(`"${cell(roles.name)}" is not marked in the sentence. Write it as <name>.`)
        const meta = Object.fromEntries(
          others
            .filter((column) => cell(column) || !/^column \d+$/.test(names[column]!))
            .map((column) => [names[column], cell(column)])
        )
        return [
          {
            text: found.text,
            items: [
              {
                place,
                spans: found.spans,
                lemma,
                pos: 'noun' as const,
                gold: typeClass ? [`${lemma}#${typeClass}`] : [],
                meta
              }
            ]
          }
        ]
      }).flat()
    }
  }
}
