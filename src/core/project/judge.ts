// The changes that an annotator can make, checked before they enter the log.
import { normalLemma } from '../lexicon/lexicon.ts'
import { requireSense } from '../lexicon/sense-labels.ts'
import { at } from '../formats/format.ts'
import { checkedSpans, spaced } from '../text.ts'
import { contentId, insertItem } from './add-items.ts'
import { draftOf, dropDraft } from './drafts.ts'
import { record } from './log.ts'
import type { Project } from './project.ts'
import { findRow, textOf } from './texts.ts'
import { type Change, type Flag, FLAGS, type Target, Verdict } from './types.ts'

/** Reads a flag's name, its label, or the start of either. */
export function parseFlag(name: string): Flag {
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z]/g, '')
  const fits = (flag: Flag) => [flag, FLAGS[flag]].some((known) => plain(known).startsWith(plain(name)))
  const [flag, other] = (Object.keys(FLAGS) as Flag[]).filter(fits)
  if (!flag || other) throw new Error(`"${name}" is not a flag. The flags are ${Object.keys(FLAGS).join(', ')}.`)
  return flag
}

/** By item row. Senses may be written in any way that an import reads. All are recorded, as one action, or none. */
export function judge(
  project: Project,
  annotator: string,
  verdicts: Iterable<[row: number, verdict: Partial<Verdict>]>
): number {
  const items = project.items()
  const changes = new Map<number, Change>()
  const all = [...verdicts]
  for (const [row, given] of all) {
    const item = items.at(row)
    const note = given.note ?? draftOf(project, annotator, row)
    const verdict = Verdict.parse({ bulk: all.length > 1, blind: project.setting('task') !== null, ...given, note })
    const senses = at(textOf(project, item).id, () => {
      if (verdict.senses.length > 0 === (verdict.flag !== null)) throw new Error('give either senses or a flag.')
      return new Set(verdict.senses.map((label) => requireSense(items.lexicon, item, label).id))
    })
    const inOrder = items.lexicon.candidates(item).flatMap(({ id }) => (senses.has(id) ? [id] : []))
    changes.set(row, { kind: 'judgement', ...verdict, senses: inOrder })
  }
  project.write(() => {
    record(project, annotator, changes)
    for (const row of changes.keys()) dropDraft(project, annotator, row)
  })
  return changes.size
}

function checkedTarget(project: Project, text: string, target: Target): Target {
  const entry = { lemma: normalLemma(target.lemma), pos: target.pos }
  if (project.lexicon.candidates(entry).length === 0)
    throw new Error(`The lexicon has no ${entry.pos} "${spaced(entry.lemma)}".`)
  return { ...entry, spans: checkedSpans(text, target.spans) }
}

export function changeTarget(project: Project, annotator: string, row: number, target: Target): void {
  const { text } = textOf(project, project.items().at(row))
  record(project, annotator, new Map([[row, { kind: 'target', ...checkedTarget(project, text, target) }]]))
}

/** Sets one of the user's own categories. An empty value clears it. */
export function setField(project: Project, annotator: string, rows: number[], field: string, value: string): void {
  const [name, items] = [field.trim(), project.items()]
  if (!name) throw new Error('The field needs a name.')
  project.write(() => {
    project.set('fields', [...new Set([...project.setting('fields'), name])])
    record(
      project,
      annotator,
      new Map(rows.map((row) => [items.at(row).row, { kind: 'field', name, value: value.trim() }]))
    )
  })
}

/** Adds a target to the sentence of another item, and gives its row. */
export function addTarget(project: Project, beside: number, target: Target): number {
  const item = project.items().at(beside)
  const { text, place } = textOf(project, item)
  const checked = checkedTarget(project, text, target)
  const id = contentId(item.document.name, text, checked)
  return project.write(
    () =>
      findRow(project, id) ??
      insertItem(project, item.sentence, { ...checked, id, place, gold: [], meta: '{}', log: [] })
  )
}
