// Finds a table's header, and what its columns hold.
import { greatest } from 'd3'
import { type GridRow, rowsOf } from './grid.ts'
import type { Input } from '../input.ts'

/** Each role with the headers that mean it, likeliest first. A header is compared in lower case, letters and digits only. */
export const ITEM_COLUMNS = {
  text: 'text sentence sentencetext context concordance example utterance',
  left: 'left leftcontext contextleft contextbefore before',
  node: 'node kwic hit keyword queryitem match target targetword form word',
  right: 'right rightcontext contextright contextafter after',
  spans: 'spans',
  lemma: 'lemma targetlemma headword verb',
  pos: 'pos partofspeech upos',
  gold: 'gold goldsense sense senses sensekey senseid sensenumber synset label tag',
  id: 'id itemid instanceid',
  document: 'document doc docid documentid file filename',
  dataset: 'dataset',
  split: 'split',
  judgements: 'judgements'
}
export type ItemRole = keyof typeof ITEM_COLUMNS

/** Per role, a column's header or its number from 1. An empty one means that no column has the role. */
export type ColumnChoice = Partial<Record<ItemRole, string>>

export interface Table<Role extends string> {
  names: string[]
  /** Column indices. */
  roles: Partial<Record<Role, number>>
  hasHeader: boolean
  /** The first rows under the header. `rows` gives them again. */
  sample: GridRow[]
  rows: AsyncIterable<GridRow>
}

const ROWS_ABOVE_HEADER = 30
const plain = (header: string) => header.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

function rolesIn<Role extends string>(
  cells: string[],
  known: Record<Role, string>,
  choice: Partial<Record<Role, string>>
) {
  const headers = cells.map(plain)
  const roles: Partial<Record<Role, number>> = {}
  const order = (Object.keys(known) as Role[]).toSorted((a, b) => Number(b in choice) - Number(a in choice))
  for (const role of order) {
    const names = choice[role] === undefined ? known[role].split(' ') : [plain(choice[role])].filter(Boolean)
    const index = names
      .map((name) => headers.indexOf(name))
      .find((found) => found >= 0 && !Object.values(roles).includes(found))
    if (index !== undefined) roles[role] = index
  }
  return roles
}

/** The header is the row among the first that names most roles, so a title or a concordancer's preamble may stand above it. */
export async function openTable<Role extends string>(
  input: Input,
  known: Record<Role, string>,
  choice: Partial<Record<Role, string>> = {}
): Promise<Table<Role>> {
  const all = rowsOf(input)
  const first: GridRow[] = []
  for (let next = await all.next(); !next.done; next = await all.next())
    if (first.push(next.value) > 2 * ROWS_ABOVE_HEADER) break
  const score = ({ cells }: GridRow) => Object.keys(rolesIn(cells, known, choice)).length
  const best = greatest(first.slice(0, ROWS_ABOVE_HEADER), score)
  // One known word is enough in the first row only: further down it may be a cell of the data.
  const isFirstWideRow =
    best === first.find(({ cells }) => cells.filter(Boolean).length >= (best?.cells.filter(Boolean).length ?? 0))
  const header = best && score(best) >= (isFirstWideRow ? 1 : 2) ? best : undefined
  const sample = first.slice(header ? first.indexOf(header) + 1 : 0)
  const width = Math.max(header?.cells.length ?? 0, ...(header ? [] : sample.map(({ cells }) => cells.length)))
  const names: string[] = []
  for (let index = 0; index < width; index++) {
    const name = header?.cells[index]?.trim() || `column ${index + 1}`
    names.push(names.includes(name) ? `${name} (${index + 1})` : name)
  }
  const roles = header ? rolesIn(header.cells, known, choice) : {}
  for (const [role, column] of Object.entries(choice) as [Role, string][]) {
    if (!column || role in roles) continue
    const index = /^\d+$/.test(column) ? Number(column) - 1 : names.indexOf(column)
    if (!names[index]) throw new Error(`${input.name} has no column "${column}". Its columns are ${names.join(', ')}.`)
    Object.assign(roles, { [role]: index })
  }
  async function* rows() {
    yield* sample
    yield* all
  }
  return { names, roles, hasHeader: Boolean(header), sample, rows: rows() }
}
