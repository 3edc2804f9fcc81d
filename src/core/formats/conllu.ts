// CoNLL-U. A sense stands in the last column as `Sense=key,key`. An export marks each part of a target with `Item=id`.
import { lemmasOf, normalLemma, parsePos } from '../lexicon/lexicon.ts'
import { LIMITS } from '../limits.ts'
import type { ItemRecord } from '../project/types.ts'
import { joinedSpans, lengthOf, type Span } from '../text.ts'
import { type Format, type Reading, readRow, type SourceItem, type SourceSentence } from './format.ts'
import { type Input, type Line, linesOf } from '../input.ts'
import { bySentence, tokensOf, UNIVERSAL_TAGS } from './sentences.ts'

interface Row {
  place: string
  number: string
  form: string
  lemma: string
  tag: string
  head: string
  relation: string
  misc: Map<string, string>
  span?: Span
}

const escape = (value: string) =>
  value.replace(/[|,\s\\]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
const unescape = (value: string) =>
  value.replace(/\\u([0-9a-f]{4})/g, (_, code) => String.fromCharCode(parseInt(code, 16)))

function parseRow({ text, place }: Line): Row {
  const cells = text.trim().split('\t')
  if (cells.length !== 10) throw new Error(`expected 10 columns separated by tabs, and found ${cells.length}.`)
  const [number, form, lemma, tag, , , head, relation, , misc] = cells as [
    string,
    string,
    string,
    string,
    string,
    string,
    string,
    string,
    string,
    string
  ]
  const pairs = misc
    .split('|')
    .map((pair): [string, string] => [pair.split('=')[0]!.toLowerCase(), pair.slice(pair.indexOf('=') + 1)])
  return { place, number, form, lemma, tag: tag.toUpperCase(), head, relation, misc: new Map(pairs) }
}

/** Builds the text from the tokens and gives each word its span. The words of "don't" divide its span if they can. */
function layOut(rows: Row[]): string {
  let [text, length] = ['', 0]
  let joint: { last: number; form: string; span: Span; used: number } | undefined
  for (const row of rows) {
    if (joint && Number(row.number) <= joint.last) {
      const fits = joint.form.startsWith(row.form, joint.used)
      const start = joint.span[0] + lengthOf(joint.form.slice(0, joint.used))
      row.span = fits ? [start, start + lengthOf(row.form)] : joint.span
      joint.used += row.form.length
      continue
    }
    const [span, space]: [Span, string] = [
      [length, length + lengthOf(row.form)],
      row.misc.get('spaceafter') === 'No' ? '' : ' '
    ]
    if (row.number.includes('-')) joint = { last: Number(row.number.split('-')[1]), form: row.form, span, used: 0 }
    else row.span = span
    text += row.form + space
    length = span[1] + space.length
  }
  return text.trimEnd()
}

function itemsOf(words: Row[], sentenceId: string | undefined, { lexicon }: Reading): SourceItem[] {
  const goldOf = ({ misc }: Row) => misc.get('sense')?.split(',').map(unescape) ?? []
  const marked = Map.groupBy(
    words.filter(({ misc }) => misc.has('item')),
    ({ misc }) => unescape(misc.get('item')!)
  )
  if (marked.size > 0) {
    return [...marked].map(([id, [first, ...rest]]) => {
      const { place, lemma, tag } = first!
      return {
        id,
        place,
        lemma,
        pos: parsePos(tag) ?? 'other',
        spans: [first!, ...rest].map(({ span }) => span!),
        gold: goldOf(first!)
      }
    })
  }
  const particles = new Map(words.filter(({ relation }) => relation === 'compound:prt').map((row) => [row.head, row]))
  return words.flatMap((word): SourceItem[] => {
    const gold = goldOf(word)
    const pos =
      word.tag === 'AUX' && gold.length > 0
        ? 'verb'
        : word.tag === 'PROPN' && gold.length === 0
          ? undefined
          : parsePos(word.tag)
    if (!pos) return []
    const plain = word.lemma === '_' ? (lemmasOf(lexicon, word.form, pos)[0] ?? word.form) : word.lemma
    const particle = particles.get(word.number)
    const phrasal = normalLemma(`${plain} ${particle?.form}`)
    const isPhrasal =
      particle &&
      lexicon.candidates({ lemma: phrasal, pos }).length > 0 &&
      !gold[0]?.startsWith(`${normalLemma(plain)}%`)
    const spans = joinedSpans([word.span!, ...(isPhrasal ? [particle.span!] : [])])
    return [
      {
        id: sentenceId && `${sentenceId}.t${word.number}`,
        place: word.place,
        lemma: isPhrasal ? phrasal : plain,
        pos,
        spans,
        gold
      }
    ]
  })
}

async function* blocksOf(input: Input): AsyncGenerator<Line[]> {
  let block: Line[] = []
  for await (const line of linesOf(input)) {
    if (line.text.trim() && block.push(line) > LIMITS.sentenceCharacters)
      throw new Error(`${line.place}: the sentence has no end. An empty line must follow each.`)
    if (line.text.trim() || block.length === 0) continue
    yield block
    block = []
  }
  if (block.length > 0) yield block
}

function sentenceLines(records: ItemRecord[], note: (remark: string) => void): string {
  const tokens = tokensOf(records, note)
  const spelled = tokens.map(({ form, span }, at) => ({
    form: form.replace(/\s+/g, ' '),
    isJoined: tokens[at + 1]?.span[0] === span[1]
  }))
  const lines = tokens.map(({ record, isFirst }, at) => {
    const head = isFirst ? record : undefined
    const misc = [
      record && `Item=${escape(record.id)}`,
      head?.tag.length && `Sense=${head.tag.map(escape).join(',')}`,
      spelled[at]!.isJoined && 'SpaceAfter=No'
    ]
    const known = [at + 1, spelled[at]!.form, head?.lemma ?? '_', head ? UNIVERSAL_TAGS[head.pos] : '_']
    return `${[...known, '_', '_', '_', '_', '_', misc.filter(Boolean).join('|') || '_'].join('\t')}\n`
  })
  const text = spelled
    .map(({ form, isJoined }) => (isJoined ? form : `${form} `))
    .join('')
    .trimEnd()
  return `# text = ${text}\n${lines.join('')}\n`
}

export const conllu: Format = {
  description: 'CoNLL-U',
  extensions: ['.conllu', '.conll'],

  async *read(input, reading): AsyncGenerator<SourceSentence> {
    let [document, unnamed] = [input.name, 0]
    for await (const block of blocksOf(input)) {
      const { comments = [], lines = [] } = Object.groupBy(block, ({ text }) =>
        text.startsWith('#') ? 'comments' : 'lines'
      )
      const comment = (pattern: RegExp) => comments.map(({ text }) => pattern.exec(text.trim())).find(Boolean)
      const opening = comment(/^#\s*newdoc(?:\s+id\s*=\s*(.+))?/i)
      if (opening) document = opening[1] ?? `${input.name} ${++unnamed}`
      const rows = lines.flatMap((line) => readRow(line.place, reading, () => parseRow(line)))
      if (rows.length === 0 || rows.length < lines.length) continue
      // A number such as 8.1 is a word that was left unsaid.
      const spoken = rows.filter(({ number }) => !number.includes('.'))
      const text = layOut(spoken)
      const id = comment(/^#\s*sent_id\s*=\s*(.+)/i)?.[1]
      // Parsers number each file's sentences from 1, so a bare number is no id.
      const sentenceId = id && (/^\d+$/.test(id) ? `${document}.s${id}` : id)
      yield {
        text,
        document,
        isWhole: true,
        items: itemsOf(
          spoken.filter(({ span }) => span),
          sentenceId,
          reading
        )
      }
    }
  },

  *write(records, { note }) {
    for (const [name, sentences] of bySentence(records, note)) {
      const document = name.replace(/\s+/g, ' ')
      yield `# newdoc id = ${document}\n`
      for (const [index, sentence] of sentences.entries()) {
        yield `# sent_id = ${document.replace(/[ /]/g, '_')}.s${index + 1}\n${sentenceLines(sentence, note)}`
      }
    }
  }
}
