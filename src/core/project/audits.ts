import { seeded, shuffled } from '../random.ts'
import type { Item } from './items.ts'
import type { Project } from './project.ts'

/** A stored random sample, to be judged blind. Its items never train. */
export interface Audit {
  id: number
  time: string
  /** Of untagged items, for the model's accuracy, or of tagged ones, for the share of wrong gold. */
  kind: 'untagged' | 'gold'
  seed: number
  population: number
  items: number[]
}

export function audits(project: Project): Audit[] {
  const rows = project.sql<Omit<Audit, 'items'> & { items: string }>('SELECT * FROM audits ORDER BY id').all()
  return rows.map((row) => ({ ...row, items: JSON.parse(row.items) }))
}

/** Items that were judged already are left out, since whoever judged them has seen them. */
export function drawAudit(
  project: Project,
  among: readonly Item[],
  { kind, size, seed }: Pick<Audit, 'kind' | 'seed'> & { size: number }
): Audit {
  const population = among.filter(
    (item) =>
      item.status === kind &&
      item.judgements.length === 0 &&
      !item.isAudited &&
      project.lexicon.candidates(item).length > 0
  )
  if (population.length === 0)
    throw new Error(`There are no ${kind === 'gold' ? 'items with gold' : 'untagged items'} to draw from.`)
  const rows = shuffled(
    population.map(({ row }) => row).toSorted((a, b) => a - b),
    seeded('audit', seed)
  ).slice(0, size)
  return project.revise(() => {
    project
      .sql('INSERT INTO audits (time, kind, seed, population, items) VALUES (?, ?, ?, ?, ?)')
      .run(new Date().toISOString(), kind, seed, population.length, JSON.stringify(rows))
    return audits(project).at(-1)!
  })
}
