import type { Item } from '../project/items.ts'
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

/** What the project holds. */
export function summary(project: Project) {
  const { all, documents, lexicon } = project.items()
  const round = activeRound(project) ?? null
  const splits = Object.fromEntries(SPLITS.map((split) => [split, { items: 0, tagged: 0 }])) as Record<
    Split,
    { items: number; tagged: number }
  >
  const statuses = { untagged: 0, gold: 0, judged: 0, flagged: 0, disputed: 0 }
  const [parts, logged] = [new Set<Item['pos']>(), [] as Item[]]
  for (const item of all) {
    const own = splits[item.document.split]
    own.items++
    if (item.tag.length > 0) own.tagged++
    if (item.log.length > 0) logged.push(item)
    statuses[item.status]++
    parts.add(item.pos)
  }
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
    fields: fieldsOf(project),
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
export type Summary = ReturnType<typeof summary>

/** The split that says most about a model: test if it has tags, else dev, else the folds of train. */
export function referenceSplit(project: Project): Split {
  const { all } = project.items()
  return (
    SPLITS.toReversed().find((split) =>
      all.some(({ document, blindTag }) => document.split === split && blindTag.length > 0)
    ) ?? 'train'
  )
}
