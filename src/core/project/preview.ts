import { readRow, type Reading } from '../formats/format.ts'
import { formatOf } from '../formats/index.ts'
import type { Input } from '../input.ts'
import type { Source } from '../formats/sources.ts'
import { openItemTable, table } from '../formats/table.ts'
import { Job } from '../job.ts'
import type { Lexicon } from '../lexicon/lexicon.ts'
import { checkedItem, type ImportOptions } from './import.ts'
import type { Target } from './types.ts'

const [SHOWN, READ] = [12, 300]

/** How an import would read the start of a source. `input` is the source's file, if it is a single one. */
export async function previewImport(
  lexicon: Lexicon,
  source: Source,
  input: Input | undefined,
  options: ImportOptions
) {
  const items: (Target & { place: string; text: string; gold: string[] })[] = []
  const [problems, texts] = [[] as string[], [] as string[]]
  const reading: Reading = {
    lexicon,
    pos: options.pos,
    columns: options.columns,
    note() {},
    reject: ({ message }) => void problems.push(message)
  }
  let [format, columns]: [string?, Pick<Awaited<ReturnType<typeof openItemTable>>, 'names' | 'roles'>?] = []
  let failure: string | undefined
  try {
    const found = input && (await formatOf(input))
    format = found?.description
    if (found === table)
      columns = await openItemTable(input!, options.columns).then(({ names, roles }) => ({ names, roles }))
    for await (const { text, items: own } of source.read(reading, new Job())) {
      for (const item of own) {
        const [checked] = readRow(item.place, reading, () => checkedItem(lexicon, text, item, options))
        if (typeof checked === 'object') items.push({ ...checked, place: item.place, text })
      }
      if (texts.push(text) + problems.length >= READ) break
    }
  } catch (error) {
    failure = (error as Error).message
  }
  const isWhole = texts.length + problems.length < READ
  return {
    format,
    columns,
    failure,
    isWhole,
    sentences: texts.length,
    repeated: texts.length - new Set(texts).size,
    count: items.length,
    items: items.slice(0, SHOWN),
    problems: problems.slice(0, 50)
  }
}
