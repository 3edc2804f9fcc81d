import { chineseWordnet, CWN_START } from './chinese-wordnet.ts'
import { ITEM_COLUMNS, openTable } from './columns.ts'
import { conllu } from './conllu.ts'
import type { Format } from './format.ts'
import { glossCorpus } from './gloss-corpus.ts'
import { type Input, startOf, textInput } from '../input.ts'
import { jsonLines } from './json-lines.ts'
import { key } from './key.ts'
import { plainText } from './plain-text.ts'
import { raganato } from './raganato.ts'
import { hasDotObjects, regularPolysemy } from './regular-polysemy.ts'
import { SEMCOR_FILE, semcor } from './semcor.ts'
import { table } from './table.ts'

/** Where two claim a file's ending, the first has it. */
export const FORMATS = new Map<string, Format>(
  Object.entries({
    jsonl: jsonLines,
    key,
    csv: table,
    xml: raganato,
    conllu,
    text: plainText,
    semcor,
    'gloss-corpus': glossCorpus,
    cwn: chineseWordnet,
    'regular-polysemy': regularPolysemy
  })
)

const ALIASES = new Map(Object.entries({ raganato: 'xml', txt: 'text', 'conll-u': 'conllu' }))

export function formatNamed(name: string, needs: 'read' | 'write'): Format {
  const format = FORMATS.get(ALIASES.get(name.toLowerCase()) ?? name.toLowerCase())
  const able = [...FORMATS].filter(([, known]) => known[needs]).map(([known]) => known)
  if (!format?.[needs])
    throw new Error(`Troponym cannot ${needs} the format "${name}". Choose from ${able.join(', ')}.`)
  return format
}

export function formatByEnding(name: string): Format | undefined {
  return [...FORMATS.values()].find(({ extensions }) =>
    extensions.some((ending) => name.toLowerCase().endsWith(ending))
  )
}

/** By the file's ending, and by its first lines where the ending leaves it open. */
export async function formatOf(input: Input): Promise<Format> {
  const format = SEMCOR_FILE.test(input.name) ? semcor : formatByEnding(input.name)
  if (format === jsonLines && CWN_START.test((await startOf(input)).trimStart())) return chineseWordnet
  // An export of such items has its dot objects as meta, and its targets as spans.
  if (
    format === table &&
    (await hasDotObjects(input)) &&
    (await openTable(input, ITEM_COLUMNS)).roles.spans === undefined
  )
    return regularPolysemy
  if (format && format !== raganato && format !== plainText) return format
  if (/\.(docx?|pdf|odt|ods|xls|rtf|html?|troponym)$/i.test(input.name)) {
    throw new Error(`Troponym cannot import ${input.name}. Save it as plain text, CSV or xlsx.`)
  }
  const start = (await startOf(input)).trimStart()
  if (/^<[^]{0,2000}<wordnet\b/.test(start)) return glossCorpus
  if (/<contextfile\b/.test(start)) return semcor
  if (format === raganato || /^<(\?xml|corpus)\b/.test(start)) return raganato
  if (/^\{\s*"/.test(start)) return jsonLines
  if (/^1(\t[^\t\n]*){9}$/m.test(start.replaceAll('\r', ''))) return conllu
  if (/^\S+ \S+%\d:\d\d:\d\d/.test(start)) return key
  // Concordancers save their tables as .txt, and cells pasted from a spreadsheet come with tabs.
  const isTable =
    /\S\t/.test(start) &&
    Object.keys((await openTable(textInput(input.name, start.replaceAll('"', '')), ITEM_COLUMNS)).roles).length > 1
  return isTable ? table : plainText
}
