import type { Moment } from './items.ts'
import type { Project } from './project.ts'

/** The tags and the active round as they were, under a name. */
export interface Snapshot {
  name: string
  time: string
  moment: Moment
  round: number | null
}

export function snapshots(project: Project): Snapshot[] {
  const rows = project
    .sql<Omit<Snapshot, 'moment'> & { moment: string }>('SELECT * FROM snapshots ORDER BY rowid')
    .all()
  return rows.map((row) => ({ ...row, moment: JSON.parse(row.moment) }))
}

export function snapshotOf(project: Project, name: string): Snapshot {
  const snapshot = snapshots(project).find((known) => known.name === name)
  if (!snapshot) throw new Error(`The project has no snapshot "${name}".`)
  return snapshot
}

export function takeSnapshot(project: Project, given: string): Snapshot {
  const name = given.trim()
  if (!name) throw new Error('The snapshot needs a name.')
  const { moment } = project.items()
  return project.write(() => {
    if (snapshots(project).some((known) => known.name === name))
      throw new Error(`There is a snapshot "${name}" already.`)
    project
      .sql('INSERT INTO snapshots VALUES (?, ?, ?, ?)')
      .run(name, new Date().toISOString(), JSON.stringify(moment), project.setting('activeRound'))
    return snapshotOf(project, name)
  })
}

export function deleteSnapshot(project: Project, name: string): void {
  project.sql('DELETE FROM snapshots WHERE name = ?').run(snapshotOf(project, name).name)
}
