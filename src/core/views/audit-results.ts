import { sum } from 'd3'
import { creditOf } from '../analysis/scores.ts'
import { shareInterval } from '../analysis/statistics.ts'
import { audits } from '../project/audits.ts'
import type { Project } from '../project/project.ts'
import { isIndependent, settle } from '../project/settle.ts'
import { contextOf } from './outcomes.ts'

/** Per audit, in percent: the active round's accuracy on untagged text, or the share of wrong gold. Only blind judgements count. */
export function auditResults(project: Project) {
  const [items, { predictions }] = [project.items(), contextOf(project, {})]
  return audits(project).map(({ items: rows, ...audit }) => {
    const judged = rows.map((row) => items.at(row)).filter(({ judgements }) => judgements.some(isIndependent))
    const verdicts = judged
      .map((item) => ({
        item,
        tag: settle(
          [],
          item.judgements.filter((judgement) => isIndependent(judgement) || judgement.adjudicates),
          'one'
        ).tag
      }))
      .filter(({ item, tag }) => tag.length > 0 && (audit.kind === 'gold' || predictions?.answer(item).length))
    const hits = sum(verdicts, ({ item, tag }) =>
      audit.kind === 'gold' ? Number(creditOf(tag, item.gold) === 0) : creditOf(tag, predictions!.answer(item))
    )
    const [low, high] = shareInterval(hits, verdicts.length)
    const result =
      verdicts.length > 0 ? { share: (100 * hits) / verdicts.length, interval: [100 * low, 100 * high] as const } : null
    return { ...audit, rows, judged: judged.length, counted: verdicts.length, result }
  })
}
