import { greatest } from 'd3'
import { zipSync } from 'fflate'
import { LIMITS } from '../limits.ts'
import type { GridRow } from './grid.ts'
import { type Input, membersOf, wholeOf } from '../input.ts'
import { elementsOf } from './xml.ts'

/** Excel's own. */
const MOST_ROWS = 2 ** 20

/** One cell in the far corner of a tiny file would make the reader fill in all the others. */
async function cellsIn(sheet: Input): Promise<number> {
  let [row, rows, columns] = [0, 0, 0]
  for await (const { attributes, children } of elementsOf(sheet, ['row'])) {
    row = Number(attributes.r ?? row + 1)
    if (!(row <= MOST_ROWS)) return Infinity
    for (const [at, cell] of children.entries()) {
      if (cell.children.length === 0) continue
      const [, letters = '', number = row] = /^(\D*)(\d+)?/.exec(cell.attributes.r ?? '')!
      const column = Array.from(letters).reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0)
      ;[rows, columns] = [Math.max(rows, row, Number(number)), Math.max(columns, column, at + 1)]
    }
  }
  return Math.max(row, rows * columns)
}

/** The sheet with most rows. The others are usually notes. */
export async function* workbookRows(input: Input): AsyncGenerator<GridRow> {
  // Unpacking it ourselves first holds it to the limit on size.
  const members = membersOf(input.name, await wholeOf(input), /\.(xml|rels)$/)
  let cells = 0
  for (const member of members) cells += await cellsIn({ ...member, name: `${input.name}, ${member.name}` })
  if (cells > LIMITS.cells)
    throw new Error(`${input.name} spans more than ${LIMITS.cells.toLocaleString('en')} cells. Save its table as CSV.`)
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
  for (const [index, own] of (greatest(sheets, ({ data }) => data.length)?.data ?? []).entries()) {
    yield { cells: own.map(asText), place: `${input.name}, row ${index + 1}` }
  }
}
