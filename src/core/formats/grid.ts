// Rows of cells, from delimited text or a workbook.
import { Readable } from 'node:stream'
import { CsvError, parse } from 'csv-parse'
import { stringify } from 'csv-stringify/sync'
import { greatest, mode } from 'd3'
import { zipSync } from 'fflate'
import { LIMITS } from '../limits.ts'
import { type Input, membersOf, startOf, textOf, wholeOf } from './input.ts'

export interface GridRow {
  cells: string[]
  place: string
}

/** The separator on whose count most lines agree. Excel may name it in a first line `sep=;`. */
function delimiterOf(start: string): string {
  const lines = start
    .replace(/(^|[\t;,|])"(?:[^"]|"")*"(?=[\t;,|\r\n]|$)/gm, '$1x')
    .split(/[\r\n]+/, 60)
    .filter((line) => line.trim())
  const agreement = (delimiter: string) => {
    const counts = lines.map((line) => line.split(delimiter).length - 1).filter(Boolean)
    const usual = mode(counts)
    return counts.filter((count) => count === usual).length
  }
  return /^sep=(.)/i.exec(start)?.[1] ?? greatest(['\t', ';', ',', '|'], agreement)!
}

async function* delimitedRows(input: Input): AsyncGenerator<GridRow> {
  const start = await startOf(input)
  const delimiter = delimiterOf(start)
  // Concordancers write tabs and never quote, so there a cell may open with a quotation mark that it does not close.
  const neverQuotes = delimiter === '\t' && /(^|\t)"(?!(?:[^"]|"")*"(\t|\r|\n|$))(?=[^]{2000}|[^]*\n$)/m.test(start)
  const parser = parse({
    delimiter,
    quote: neverQuotes ? null : '"',
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: LIMITS.lineCharacters
  })
  let line = 1
  try {
    for await (const cells of Readable.from(textOf(input)).compose(parser) as AsyncIterable<string[]>) {
      yield { cells, place: `${input.name}, line ${line}` }
      line += cells.join('').split(/\r\n|\r|\n/).length
    }
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause
    const reason =
      cause.code === 'CSV_MAX_RECORD_SIZE'
        ? 'the row is too long'
        : 'a quotation mark opens a cell and nothing closes it'
    throw new Error(`${input.name}, from line ${line} on: ${reason}.`, { cause })
  }
}

/** The sheet with most rows. The others are usually notes. */
async function* workbookRows(input: Input): AsyncGenerator<GridRow> {
  // Unpacking it ourselves first holds it to the limit on size.
  const members = membersOf(input.name, await wholeOf(input), /\.(xml|rels)$/)
  const stored = zipSync(
    Object.fromEntries(await Promise.all(members.map(async (member) => [member.member, await wholeOf(member)]))),
    { level: 0 }
  )
  const { default: readWorkbook } = await import('read-excel-file/node')
  const sheets = await readWorkbook(Buffer.from(stored), { trim: false }).catch((cause: unknown) => {
    throw new Error(`${input.name} is damaged, or is not an Excel workbook.`, { cause })
  })
  const asText = (cell: unknown) =>
    cell instanceof Date ? cell.toISOString().replace('T00:00:00.000Z', '') : String(cell ?? '')
  for (const [index, cells] of (greatest(sheets, ({ data }) => data.length)?.data ?? []).entries()) {
    yield { cells: cells.map(asText), place: `${input.name}, row ${index + 1}` }
  }
}

/** Without the empty rows. */
export async function* rowsOf(input: Input): AsyncGenerator<GridRow> {
  for await (const row of (/\.xlsx$/i.test(input.name) ? workbookRows : delimitedRows)(input)) {
    if (row.cells.some((cell) => cell.trim())) yield row
  }
}

/** A spreadsheet would run these as formulas. An apostrophe before them keeps them text. */
const FORMULA = /^'*\s*[=+\-@＝＋－＠]|^'*[\t\r]/

export const unescapeCell = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell

export function csvLine(cells: readonly (string | number | null | undefined)[]): string {
  const safe = cells.map((cell) => (typeof cell === 'string' && FORMULA.test(cell) ? `'${cell}` : cell))
  // A semicolon is quoted too, since Excel splits on it in many countries.
  return stringify([safe], { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ })
}

/** Without it, Excel does not take a file for UTF-8. */
export const BYTE_ORDER_MARK = '\uFEFF'
