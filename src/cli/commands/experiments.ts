import { type Command } from '@commander-js/extra-typings'
import { describeExperiments, runExperiment } from '../../core/experiments/index.ts'
import type { Findings } from '../../core/findings.ts'
import { preferences } from '../../core/preferences.ts'
import { Project } from '../../core/project/project.ts'
import { claimFolder, shownRows, writeFindings } from '../../core/report/findings-folder.ts'
import { addOptions, command, deviceOption } from '../options.ts'
import { columns, print, remark, terminalJob } from '../output.ts'

function showFindings(options: { json?: boolean; out?: string }, findings: Findings): void {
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
  for (const { name, description, reads, options: own } of describeExperiments()) {
    const one = command(
      parent,
      name,
      description.replace(/^./, (first) => first.toLowerCase())
    )
      .argument(reads ? '<data>' : '<project>', reads ?? 'a .troponym file')
      .option('--out <folder>', 'for a page, the tables and the plots')
      .addOption(deviceOption)
    const ownOptions = addOptions(one, own)
    one.action(async (file, options) => {
      using project = reads ? undefined : new Project(file)
      if (options.out) claimFolder(options.out)
      const input = {
        ...(project ? { project } : { file }),
        job: terminalJob(),
        device: options.device ?? preferences().device
      }
      showFindings(options, await runExperiment(name, ownOptions(options), input))
    })
  }
}
