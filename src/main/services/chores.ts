// What keeps a project safe. Each runs in a process of its own, unasked and unseen.
import { backUpIfDue } from '../../core/project/backups.ts'
import { checkIntegrity } from '../../core/project/integrity.ts'
import type { Project } from '../../core/project/project.ts'

export const CHORES = {
  check({ database }: Project) {
    checkIntegrity(database)
    backUpIfDue(database)
  },
  backUp: ({ database }: Project) => backUpIfDue(database),
  backUpAtClose: ({ database }: Project) => backUpIfDue(database, 0)
}
