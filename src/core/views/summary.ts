import type { Item, Items } from '../project/items.ts'
import type { Project } from '../project/project.ts'
import { activeRound } from '../project/rounds.ts'
import { currentJudgements, sameSenses } from '../project/settle.ts'
import { type Split, SPLITS } from '../project/types.ts'

/** The names of all `meta` fields: those of the sources in their first order, then the user's own. */
export function fieldsOf(project: Project, items: readonly Item[] = project.items().all): string[] {
  const names = new Set<string>()
  let last: unknown
  for (const { meta } of items) if (meta !== last) for (const name in (last = meta) as object) names.add(name)
  return [...names.union(new Set(project.setting('fields')))]
}

/** Those that annotators have given so far. */
export function fieldValues(project: Project, field: string): string[] {
  const values = project
    .items()
    .all.filter(({ log, meta }) => log.length > 0 && Object.hasOwn(meta, field))
    .map(({ meta }) => String(meta[field]))
  return [...new Set(values)].filter(Boolean).slice(0, 100)
}

function countsOf(items: readonly Item[]) {
  const splits = Object.fromEntries(SPLITS.map((split) => [split, { items: 0, tagged: 0, scored: 0 }])) as Record<
    Split,
    Record<'items' | 'tagged' | 'scored', number>
  >
  const statuses = { untagged: 0, gold: 0, judged: 0, flagged: 0, disputed: 0 }
  const count = ({ document, tag, blindTag, status }: Item, by: number) => {
    const own = splits[document.split]
    own.items += by
    if (tag.length > 0) own.tagged += by
    if (blindTag.length > 0) own.scored += by
    statuses[status] += by
  }
  for (const item of items) count(item, 1)
  return { splits, statuses, count }
}

const counted = new WeakMap<
  Items,
  ReturnType<typeof countsOf> & { all: Item[]; fields: string[]; parts: Set<Item['pos']> }
>()

/** This is asked after every judgement, so only the items with entries in the log are counted again. */
function tallies(project: Project) {
  const items = project.items()
  const { all } = items
  if (counted.get(items)?.all.length !== all.length)
    counted.set(items, {
      ...countsOf(all),
      all: [...all],
      fields: fieldsOf(project),
      parts: new Set(all.map(({ pos }) => pos))
    })
  const known = counted.get(items)!
  const logged = project
    .sql<number>('SELECT DISTINCT item FROM log WHERE position <= ?')
    .pluck()
    .all(items.moment.logPosition)
    .map((row) => items.at(row))
  for (const item of logged) {
    known.count(known.all[item.row - 1]!, -1)
    known.count((known.all[item.row - 1] = item), 1)
    known.parts.add(item.pos)
  }
  return {
    ...structuredClone({ splits: known.splits, statuses: known.statuses }),
    logged,
    parts: known.parts,
    fields: [...new Set([...known.fields, ...fieldsOf(project, logged)])]
  }
}

/** What the project holds. */
export function summary(project: Project) {
  const { all, documents, lexicon } = project.items()
  const round = activeRound(project) ?? null
  const { splits, statuses, parts, logged, fields } = tallies(project)
  // Taking back an older judgement is news to the model too.
  const isNew = ({ log }: Item) => {
    const idsIn = (entries: Item['log']) => `${currentJudgements(entries).map(({ id }) => id)}`
    const known = log.filter(({ position }) => position <= (round?.moment.logPosition ?? 0))
    return known.length < log.length && idsIn(known) !== idsIn(log)
  }
  return {
    name: project.name,
    file: project.file,
    lexicon: { name: lexicon.name, version: lexicon.version, language: lexicon.language },
    rule: project.setting('rule'),
    task: project.setting('task'),
    items: all.length,
    documents: documents.size,
    splits,
    statuses,
    parts: [...parts],
    fields,
    ownFields: project.setting('fields'),
    annotators: [
      ...new Set(logged.flatMap(({ judgements }) => judgements.map(({ annotator }) => annotator)))
    ].toSorted(),
    changedTags: logged.filter(
      ({ status, gold, tag }) => status === 'judged' && gold.length > 0 && !sameSenses(gold, tag)
    ).length,
    round,
    newJudgements: logged.filter(isNew).length,
    newItems: all.length - (round?.moment.lastItem ?? 0)
  }
}

/** The split that says most about a model: test if it has tags, else dev, else the folds of train. */
export function referenceSplit(project: Project): Split {
  const { splits } = tallies(project)
  return SPLITS.findLast((split) => splits[split].scored > 0) ?? 'train'
}
