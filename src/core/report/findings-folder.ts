import fs from 'node:fs'
import path from 'node:path'
import { schemeCategory10 } from 'd3'
import { type Findings, type FindingsTable, type Plot, valueOf } from '../findings.ts'
import { writeWhole } from '../files.ts'
import { decimal } from '../wording.ts'
import { type Cell, tableAsCsv, tableAsLatex } from './for-paper.ts'
import { html, type Html, page, table } from './html.ts'
import { layOut } from './plot.ts'

const WIDTH = 920
const PALETTE = { ink: '#1c2026', rule: '#d5d9df', colourOf: (number: number) => schemeCategory10[(number - 1) % 10]! }

function plotAsSvg(plot: Plot): Html {
  const { height, shapes } = layOut(plot, WIDTH, PALETTE)
  const drawn = shapes.map(({ tag, attributes, text }) => {
    const pairs = Object.entries(attributes).map(([name, value]) => html` ${name}="${value}"`)
    // prettier-ignore
    return html`<${tag}${pairs}>${text}</${tag}>`
  })
  // prettier-ignore
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>${drawn}</svg>`
}

export const shownRows = ({ columns, rows }: FindingsTable): string[][] =>
  rows.map((cells) =>
    cells.map(valueOf).map((cell, at) => (typeof cell === 'string' ? cell : decimal(cell, columns[at]!.digits ?? 0)))
  )

function savedRows({ columns, rows }: FindingsTable): Cell[][] {
  const rounded = (cell: Cell, at: number) =>
    typeof cell === 'number' ? Number(cell.toFixed(columns[at]!.digits ?? 0)) : cell
  return [columns.map(({ header }) => header), ...rows.map((cells) => cells.map(valueOf).map(rounded))]
}

/** A page with all of it, each table as CSV and LaTeX, each plot as SVG, and the figures as JSON. Gives the files' names. */
export function writeFindings(findings: Findings, folder: string): string[] {
  const { title, summary, tables, plots } = findings
  const nameOf = (part: { title: string }) =>
    part.title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
  const body = [
    html`<h1>${title}</h1>`,
    summary.map((paragraph) => html`<p>${paragraph}</p>`),
    tables.map((one) => [
      html`<h2>${one.title}</h2>`,
      table(
        one.columns.map(({ header, digits }) => (digits === undefined ? header : `#${header}`)),
        shownRows(one)
      ),
      html`<p>${one.caption}</p>`
    ]),
    plots.map((plot) => [html`<h2>${plot.title}</h2>`, plotAsSvg(plot), html`<p>${plot.caption}</p>`])
  ]
  const files = [
    ['index.html', page(title, body)],
    ['findings.json', JSON.stringify(findings)],
    ...tables.flatMap((one) => [
      [`${nameOf(one)}.csv`, tableAsCsv(savedRows(one))],
      [`${nameOf(one)}.tex`, tableAsLatex(savedRows(one))]
    ]),
    ...plots.map((plot) => [`${nameOf(plot)}.svg`, plotAsSvg(plot).source])
  ] as [string, string][]
  for (const [name, contents] of files) writeWhole(path.join(folder, name), contents)
  return files.map(([name]) => name)
}

/** Before the work starts, so that hours are not lost to a bad path, and no stranger's index.html is replaced. */
export function claimFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true })
  fs.accessSync(folder, fs.constants.W_OK)
  const names = fs.readdirSync(folder)
  if (!names.includes('findings.json') && names.some((name) => /\.(html|csv|tex|svg)$/i.test(name)))
    throw new Error(`The folder ${folder} holds files that an experiment's could replace. Choose an empty one.`)
}
