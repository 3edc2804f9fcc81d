import type { Writable } from 'node:stream'
import { tally } from '../collections.ts'
import { formatByEnding, formatNamed } from '../formats/index.ts'
import { jsonLines } from '../formats/json-lines.ts'
import { table } from '../formats/table.ts'
import type { Project } from '../project/project.ts'
import { writeResult } from '../result-file.ts'
import { contextOf, itemsOf, type Selection } from './outcomes.ts'
import { changeOf, changesAsCsv, isChanged, recordOf } from './records.ts'
import { fieldsOf } from './summary.ts'

export interface ExportOptions {
  /** By default, the one that the file's ending names, else JSON Lines. */
  format?: string
  /** Only the tags that annotators changed, with the old and the new. */
  changes?: boolean
}

/** `notes` counts what the format could not carry. */
export async function exportItems(
  project: Project,
  selection: Selection,
  options: ExportOptions,
  out: string | Writable
) {
  const file = typeof out === 'string' ? out : undefined
  if (file && /\.(xlsx|tsv)$/i.test(file))
    throw new Error('Troponym writes tables as .csv, which every spreadsheet opens.')
  const implied = file ? formatByEnding(file) : undefined
  const format = options.format ? formatNamed(options.format, 'write') : implied?.write ? implied : jsonLines
  const items = itemsOf(project, selection)
  const notes: Record<string, number> = {}
  if (options.changes) {
    if (format !== jsonLines && format !== table) throw new Error('Changes are written as jsonl or csv.')
    const changes = items.filter(isChanged).map((item) => changeOf(project, item))
    await writeResult(
      out,
      format === table ? changesAsCsv(changes) : changes.map((change) => `${JSON.stringify(change)}\n`)
    )
    return { items: changes.length, files: file ? [file] : [], notes }
  }

  const { predictions } = contextOf(project, selection)
  const records = () => items.values().map((item) => recordOf(project, item, predictions))
  const note = tally(notes)
  await writeResult(out, format.write!(records(), { lexicon: project.lexicon, fields: fieldsOf(project, items), note }))
  const companion = file && format.companion?.nameFor(file)
  if (companion) await writeResult(companion, format.companion!.write(records()))
  else if (format.companion)
    note(
      'tags, which go in a second file: give --out, or export them with --format key',
      items.filter(({ tag }) => tag.length > 0).length
    )
  return { items: items.length, files: [file, companion].filter((name) => typeof name === 'string'), notes }
}
