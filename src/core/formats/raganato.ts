// The XML of Raganato, Camacho-Collados and Navigli's benchmark. Its gold lies in a key file beside it.
import fs from 'node:fs'
import { parsePos } from '../lexicon/lexicon.ts'
import type { ItemRecord } from '../project/types.ts'
import { detokenize } from './detokenize.ts'
import type { Format, SourceItem } from './format.ts'
import { fileInput } from '../input.ts'
import { keyField, readKeys, writeKeys } from './key.ts'
import { bySentence, tokensOf, UNIVERSAL_TAGS } from './sentences.ts'
import { ancestor, elementsOf, escapeXml } from './xml.ts'

const keyFileFor = (file: string) => `${file.replace(/(\.data)?\.xml(\.gz)?$/i, '')}.gold.key.txt`

function sentenceXml(records: ItemRecord[], note: (remark: string) => void): string {
  const lines = tokensOf(records, note).map(({ form, record, isFirst }) => {
    if (record && !isFirst) note('split targets, marked on their first part only')
    if (!record || !isFirst) return `<wf>${escapeXml(form)}</wf>\n`
    const attributes = `id="${escapeXml(keyField(record.id))}" lemma="${escapeXml(record.lemma)}" pos="${UNIVERSAL_TAGS[record.pos]}"`
    return `<instance ${attributes}>${escapeXml(form)}</instance>\n`
  })
  return lines.join('')
}

export const raganato: Format = {
  description: 'Raganato XML with keys',
  extensions: ['.data.xml', '.xml'],

  async *read(input, { note }) {
    const keyFile = input.path && keyFileFor(input.path)
    const keys = keyFile && fs.existsSync(keyFile) ? await readKeys(fileInput(keyFile)) : undefined
    let found = false
    for await (const sentence of elementsOf(input, ['sentence'])) {
      found = true
      const tokens = sentence.children.filter((token) => token.name === 'instance' || token.text.trim())
      const { text, words } = detokenize(tokens.map((token) => token.text.trim()))
      const items = tokens.flatMap(({ name, attributes, line }, at): SourceItem[] => {
        if (name !== 'instance') return []
        const [{ id, lemma, pos, ...meta }, place] = [attributes, `${input.name}, line ${line}`]
        if (!lemma) throw new Error(`${place}: the instance has no lemma.`)
        const gold = keys?.get(id ?? '') ?? []
        keys?.delete(id ?? '')
        return [
          { id, place, spans: [words[at]!.span], lemma, pos: pos ? (parsePos(pos) ?? 'other') : undefined, gold, meta }
        ]
      })
      const document = ancestor(sentence, 'text')?.attributes.id
      // ALL joins five data sets, and names a document `senseval2.d000`.
      const dataset = /^(.+)\.d\d+$/.exec(document ?? '')?.[1]
      yield { text, document, dataset, isWhole: true, items }
    }
    if (!found) throw new Error(`${input.name} holds no <sentence>, so it is not in Raganato's format.`)
    if (keys?.size) note('keys for ids that the XML lacks', keys.size)
    if (!keys && input.path) note('files read without gold, since no .gold.key.txt lies beside them')
  },

  *write(records, { lexicon, note }) {
    yield `<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="${escapeXml(lexicon.language)}" source="troponym">\n`
    for (const [document, sentences] of bySentence(records, note)) {
      const id = escapeXml(document)
      yield `<text id="${id}">\n`
      for (const [index, sentence] of sentences.entries()) {
        yield `<sentence id="${id}.s${index}">\n${sentenceXml(sentence, note)}</sentence>\n`
      }
      yield '</text>\n'
    }
    yield '</corpus>\n'
  },

  companion: { nameFor: keyFileFor, write: writeKeys }
}
