// The result of a comparison, in a form that the window, the terminal and a folder of files can all show.
import type { Cell } from './report/for-paper.ts'
import type { Selection } from './views/outcomes.ts'

/** A figure with the sentences behind it. */
export interface Linked {
  value: Cell
  opens: Selection
}

export interface FindingsTable {
  title: string
  caption?: string
  /** A column with `digits` holds numbers. */
  columns: { header: string; digits?: number }[]
  rows: (Cell | Linked)[][]
}

export interface Point {
  x: number
  y: number
  label: string
  /** Counted from 1, like a sense's number. */
  colour: number
  hint: string
  opens?: Selection
}

export interface Plot {
  title: string
  caption: string
  /** A panel with no axes is a map, whose points are drawn as their labels. */
  panels: { title: string; note?: string; axes?: [across: string, up: string]; points: Point[] }[]
}

export interface Findings {
  title: string
  /** Paragraphs. */
  summary: string[]
  tables: FindingsTable[]
  plots: Plot[]
}

export const valueOf = (cell: Cell | Linked): Cell => (cell !== null && typeof cell === 'object' ? cell.value : cell)
