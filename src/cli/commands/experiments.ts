import { type Command } from '@commander-js/extra-typings'
import { describeExperiments, runExperiment } from '../../core/experiments/index.ts'
import type { Findings } from '../../core/findings.ts'
import { preferences } from '../../core/preferences.ts'
import { Project } from '../../core/project/project.ts'
import { claimFolder, shownRows, writeFindings } from '../../core/report/findings-folder.ts'
import { addOptions, deviceOption, projectCommand } from '../options.ts'
import { columns, print, remark, terminalJob } from '../output.ts'

export function showFindings(options: { json?: boolean; out?: string }, findings: Findings): void {
  if (options.out) remark(`Wrote ${writeFindings(findings, options.out).join(', ')} to ${options.out}.`)
  print(options, findings, () => [
    ...findings.summary,
    ...findings.tables.flatMap((table) => [
      '',
      table.title,
      ...columns(
        table.columns.map(({ header }) => header),
        shownRows(table)
      )
    ])
  ])
}

export function experiments(program: Command): void {
  const parent = program.command('experiment').description('runs a comparison, with its tables and plots')
  for (const { name, description, options: own } of describeExperiments()) {
    const command = projectCommand(
      parent,
      name,
      description.replace(/^./, (first) => first.toLowerCase())
    )
      .option('--out <folder>', 'for a page, the tables and the plots')
      .addOption(deviceOption)
    const ownOptions = addOptions(command, own)
    command.action(async (file, options) => {
      using project = new Project(file)
      if (options.out) claimFolder(options.out)
      showFindings(
        options,
        await runExperiment(name, ownOptions(options), {
          project,
          job: terminalJob(),
          device: options.device ?? preferences().device
        })
      )
    })
  }
}
