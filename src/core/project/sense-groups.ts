// Groups lie over the fine tags and never replace them, so every merge can be taken apart again.
import { type Entry, entryKey, type Lexicon, type Sense, synsetOf } from '../lexicon/lexicon.ts'
import { verbGroup } from '../lexicon/relations.ts'
import { type Input, linesOf } from '../input.ts'
import { normalKey } from '../lexicon/sense-labels.ts'
import type { Project } from './project.ts'

/** From a sense to the one that names its group. A sense that stands alone is not in it. */
export type Groups = ReadonlyMap<string, string>

export function senseGroups(project: Project): Groups {
  return new Map(project.sql<[string, string]>('SELECT sense, head FROM sense_groups').raw().all())
}

function rewrite(project: Project, entry: Entry, change: (groups: string[][]) => string[][]): void {
  const ids = project.lexicon.candidates(entry).map(({ id }) => id)
  const headOf = (id: string) =>
    project.sql<string>('SELECT head FROM sense_groups WHERE sense = ?').pluck().get(id) ?? id
  const groups = change([...Map.groupBy(ids, headOf).values()])
  for (const id of ids) project.sql('DELETE FROM sense_groups WHERE sense = ?').run(id)
  for (const group of groups.filter(({ length }) => length > 1)) {
    const head = ids.find((id) => group.includes(id))
    for (const id of group) project.sql('INSERT INTO sense_groups VALUES (?, ?)').run(id, head)
  }
}

function sensesByEntry(lexicon: Lexicon, ids: readonly string[]): Sense[][] {
  return [
    ...Map.groupBy(
      ids.flatMap((id) => lexicon.sense(id) ?? []),
      entryKey
    ).values()
  ]
}

/** Each list becomes one group per lemma, together with the groups that its senses are in. */
export function mergeSenses(project: Project, lists: readonly (readonly string[])[]): void {
  project.write(() => {
    for (const senses of lists
      .flatMap((list) => sensesByEntry(project.lexicon, list))
      .filter(({ length }) => length > 1)) {
      const isNamed = (group: string[]) => senses.some(({ id }) => group.includes(id))
      rewrite(project, senses[0]!, (groups) => [
        groups.filter(isNamed).flat(),
        ...groups.filter((group) => !isNamed(group))
      ])
    }
  })
}

/** Without `ids`, every group is taken apart. */
export function separateSenses(project: Project, ids?: readonly string[]): void {
  project.write(() => {
    if (!ids) return void project.sql('DELETE FROM sense_groups').run()
    for (const [sense] of sensesByEntry(project.lexicon, ids)) {
      rewrite(project, sense!, (groups) => groups.map((group) => group.filter((id) => !ids.includes(id))))
    }
  })
}

const GROUPINGS = {
  'verb-groups': (lexicon: Lexicon, sense: Sense) => verbGroup(lexicon, sense.synset).toSorted()[0],
  'lexicographer-files': (lexicon: Lexicon, sense: Sense) => synsetOf(lexicon, sense).file ?? sense.id
}
export type Grouping = keyof typeof GROUPINGS

function groupsFromLexicon(lexicon: Lexicon, entries: readonly Entry[], grouping: Grouping): string[][] {
  const lists = [...new Map(entries.map((entry) => [entryKey(entry), entry])).values()].flatMap((entry) => [
    ...Map.groupBy(lexicon.candidates(entry), (sense) => GROUPINGS[grouping](lexicon, sense)).values()
  ])
  return lists.map((senses) => senses.map(({ id }) => id))
}

/** A line lists a group's senses, or gives one sense and the name of its group. */
async function groupsFromFile(lexicon: Lexicon, input: Input): Promise<string[][]> {
  const groups = new Map<string, string[]>()
  for await (const { text, place } of linesOf(input)) {
    const cells = text.split(/[\s,;"]+/).filter(Boolean)
    const { senses = [], names = [] } = Object.groupBy(cells, (cell) =>
      lexicon.sense(normalKey(cell) ?? cell) ? 'senses' : 'names'
    )
    const stale = names.find(normalKey)
    if (stale) throw new Error(`${place}: the lexicon has no sense ${stale}.`)
    const name = senses.length === 1 && names.length > 0 ? names.join(' ') : place
    if (!groups.has(name)) groups.set(name, [])
    groups.get(name)!.push(...senses.map((cell) => normalKey(cell) ?? cell))
  }
  const lists = [...groups.values()].filter(({ length }) => length > 1)
  if (lists.length === 0)
    throw new Error(
      `${input.name} holds no groups. Write a group's sense keys on one line, or a sense key and its group's name on each.`
    )
  return lists
}

/** Groups the senses of these lemmas by the lexicon, or those that a file names. */
export async function groupSenses(
  project: Project,
  source: Grouping | Input,
  entries: readonly Entry[],
  replaces = false
): Promise<void> {
  const lists =
    typeof source === 'string'
      ? groupsFromLexicon(project.lexicon, entries, source)
      : await groupsFromFile(project.lexicon, source)
  project.write(() => {
    if (replaces) separateSenses(project)
    mergeSenses(project, lists)
  })
}
