// SemCor's tagged files, loose or in NLTK's zip.
import { completePhrase } from '../lexicon/examples.ts'
import { posOfLabel } from '../lexicon/sense-labels.ts'
import { joinedSpans, type Span, type Word } from '../text.ts'
import { detokenize } from './detokenize.ts'
import type { Format, Reading, SourceItem, SourceSentence } from './format.ts'
import { type Input, membersOf, wholeOf } from '../input.ts'
import { ancestor, type Element, elementsOf } from './xml.ts'

export const SEMCOR_FILE = /(^|[/\\])br-[a-r]\d\d(\.xml)?$/i

/** The Brown corpus's categories, by the letter in a file's name. */
const GENRES: Record<string, string> = {
  a: 'news',
  b: 'editorial',
  c: 'reviews',
  d: 'religion',
  e: 'hobbies',
  f: 'lore',
  g: 'belles lettres',
  h: 'government',
  j: 'learned',
  k: 'fiction',
  l: 'mystery',
  m: 'science fiction',
  n: 'adventure',
  p: 'romance',
  r: 'humour'
}

/** The other words of a split phrase. A few point at their head with `dc`; the rest must be found by the lemma. */
function restOfPhrase(tokens: Element[], words: Word[], head: number): Span[] {
  const { lemma = '', rdf } = tokens[head]!.attributes
  const pointing = words.filter((_, at) => at + Number(tokens[at]!.attributes.dc) === head)
  if (pointing.length > 0 || !rdf) return pointing.map(({ span }) => span)
  return completePhrase(words, head + 1, lemma.split('_').slice(words[head]!.form.split(/[ -]/).length), 10) ?? []
}

async function* readFile(input: Input, { lexicon, pos: wanted, note }: Reading): AsyncGenerator<SourceSentence> {
  let count = 0
  for await (const sentence of elementsOf(input, ['s'], { lenient: true })) {
    const document = ancestor(sentence, 'context')?.attributes.filename ?? input.name.replace(/\.xml$/i, '')
    const genre = GENRES[/^br-(\w)/.exec(document)?.[1] ?? '']
    const tokens = sentence.children.filter((token) => token.text.trim())
    const { text, words } = detokenize(tokens.map((token) => token.text.trim()))
    count++
    const items = tokens.flatMap(({ attributes: { lemma, lexsn, wnsn, pn }, line }, at): SourceItem[] => {
      if (!lemma || !lexsn) return []
      const gold = lexsn.split(';').map((rest) => `${lemma}%${rest}`)
      const pos = posOfLabel(lexicon, gold[0]!) ?? 'other'
      const rest = pn ? [] : restOfPhrase(tokens, words, at)
      if (wanted.includes(pos)) {
        if (wnsn === '0') note('tagged with a sense that WordNet has since dropped (wnsn="0")')
        if (pn) note('proper names, tagged with their class (pn=)')
        else if (tokens[at]!.attributes.rdf)
          note(
            rest.length > 0
              ? 'split phrases, joined to their other words (rdf=)'
              : 'written otherwise than their lemma (rdf=)'
          )
      }
      const [id, place] = [`${document}.s${count}.t${at + 1}`, `${input.name}, line ${line}`]
      return [
        { id, place, spans: joinedSpans([words[at]!.span, ...rest]), lemma, pos, gold, meta: genre ? { genre } : {} }
      ]
    })
    yield { text, document, dataset: 'semcor', isWhole: true, items }
  }
}

export const semcor: Format = {
  description: 'SemCor',
  extensions: ['.zip'],
  async *read(input, reading) {
    const files = /\.zip$/i.test(input.name) ? membersOf(input.name, await wholeOf(input), SEMCOR_FILE) : [input]
    if (files.length === 0)
      throw new Error(`${input.name} holds no SemCor files. Unpack it, and import what is inside.`)
    for (const file of files) yield* readFile(file, reading)
  }
}
