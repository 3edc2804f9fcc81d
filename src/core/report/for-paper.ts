// Tables and numbered examples, as a paper needs them.
import { BYTE_ORDER_MARK, csvLine } from '../formats/grid.ts'
import { piecesOf, type Span } from '../text.ts'

export type Cell = string | number | null

const SPECIALS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // After a line's end or \\ex, a bracket would be read as an option.
  '[': '{[}',
  ']': '{]}',
  '−': '$-$'
}

const escapeLatex = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\~^<>|[\]−&%$#_{}]/g, (mark) => SPECIALS[mark] ?? `\\${mark}`)

/** The first row is the header. */
export const tableAsCsv = (rows: Cell[][]): string => BYTE_ORDER_MARK + rows.map(csvLine).join('')

/** For the booktabs package. */
export function tableAsLatex([header = [], ...rows]: Cell[][]): string {
  const alignment = header
    .map((_, column) => (rows.every((cells) => typeof cells[column] !== 'string') ? 'r' : 'l'))
    .join('')
  const line = (cells: Cell[]) => `${cells.map((cell) => escapeLatex(String(cell ?? ''))).join(' & ')} \\\\`
  return [
    `\\begin{tabular}{${alignment}}`,
    '\\toprule',
    line(header),
    '\\midrule',
    ...rows.map(line),
    '\\bottomrule',
    '\\end{tabular}',
    ''
  ].join('\n')
}

interface Example {
  id: string
  text: string
  spans: Span[]
}

export function examplesAsText(examples: Example[]): string {
  const sentence = ({ text, spans }: Example) =>
    piecesOf(text, spans)
      .map((piece) => (piece.isTarget ? `*${piece.text}*` : piece.text))
      .join('')
  return examples
    .map((example, index) => `(${index + 1})\t${sentence(example).replace(/\s+/g, ' ')} [${example.id}]\n`)
    .join('')
}

/** For the gb4e package. */
export function examplesAsLatex(examples: Example[]): string {
  const sentence = ({ text, spans }: Example) =>
    piecesOf(text, spans)
      .map((piece) => (piece.isTarget ? `\\textbf{${escapeLatex(piece.text)}}` : escapeLatex(piece.text)))
      .join('')
  return [
    '\\begin{exe}',
    ...examples.map((example) => `\\ex ${sentence(example)} \\hfill (${escapeLatex(example.id)})`),
    '\\end{exe}',
    ''
  ].join('\n')
}
