// Rows of cells, from delimited text or a workbook.
import { pipeline } from 'node:stream'
import { CsvError, parse } from 'csv-parse'
import { stringify } from 'csv-stringify/sync'
import { greatest, mode } from 'd3'
import { LIMITS } from '../limits.ts'
import { type Input, startOf, textOf } from '../input.ts'
import { workbookRows } from './workbook.ts'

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
    for await (const cells of pipeline(textOf(input), parser, () => {}) as AsyncIterable<string[]>) {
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

/** Without the empty rows. */
export async function* rowsOf(input: Input): AsyncGenerator<GridRow> {
  for await (const row of (/\.xlsx$/i.test(input.name) ? workbookRows : delimitedRows)(input)) {
    const { cells, place } = row
    // A spreadsheet may pad each row with thousands of empty cells.
    if (cells.splice(LIMITS.columns).some((cell) => cell.trim()))
      throw new Error(`${place}: the row has more than ${LIMITS.columns.toLocaleString('en')} columns.`)
    if (cells.some((cell) => cell.trim())) yield row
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
