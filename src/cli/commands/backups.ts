import type { Command } from '@commander-js/extra-typings'
import { backUp, backupsOf } from '../../core/project/backups.ts'
import { Project } from '../../core/project/project.ts'
import { restoreBackup } from '../../core/project/restore.ts'
import { backupReason, localTime, sizeOnDisk } from '../../core/wording.ts'
import { projectCommand } from '../options.ts'
import { columns, print } from '../output.ts'

export function backups(program: Command): void {
  projectCommand(program, 'backups', "lists a project's backups, the newest first")
    .option('--now', 'makes one first')
    .option('--restore [backup]', 'makes a new project of that one, or of the newest')
    .action((file, options) => {
      if (options.restore) {
        const project = restoreBackup(file, options.restore === true ? undefined : options.restore)
        return print(options, { project }, () => [`The backup is now the project ${project}.`])
      }
      if (options.now) {
        using project = new Project(file)
        backUp(project.database)
      }
      const all = backupsOf(file)
      print(options, all, () =>
        all.length === 0
          ? [`${file} has no backups.`]
          : columns(
              ['made', 'changes', 'size', 'backup', ''],
              all.map((one) => [localTime(one.time), one.changes, sizeOnDisk(one.bytes), one.name, backupReason(one)])
            )
      )
    })
}
