import type { Command } from '@commander-js/extra-typings'
import { tally } from '../../core/collections.ts'
import { formatNamed } from '../../core/formats/index.ts'
import { fileInput } from '../../core/input.ts'
import { readLexicon } from '../../core/formats/lexicon-file.ts'
import { sourceNamed } from '../../core/formats/sources.ts'
import { usualPos } from '../../core/lexicon/lexicon.ts'
import { importAnswers } from '../../core/project/answers.ts'
import { holdOut } from '../../core/project/hold-out.ts'
import { importSources } from '../../core/project/import.ts'
import { Project } from '../../core/project/project.ts'
import { counted } from '../../core/text.ts'
import { exportItems } from '../../core/views/export.ts'
import { itemsOf } from '../../core/views/outcomes.ts'
import { summary } from '../../core/views/summary.ts'
import { countLines, importLines, roundName } from '../../core/wording.ts'
import {
  amount,
  columnsOption,
  lemmaOption,
  partsOf,
  posOption,
  projectCommand,
  seedOption,
  selectingCommand,
  selectionOf,
  splitOption
} from '../options.ts'
import { print, remark, terminalJob } from '../output.ts'

export function corpus(program: Command): void {
  projectCommand(program, 'new', 'creates a project')
    .option(
      '--lexicon <file>',
      "WN-LMF, Chinese Wordnet's folder, or a table of senses or of names; WordNet 3.0 by default"
    )
    .option('--language <tag>', "the lexicon's language, such as en or ckb")
    .action(async (file, options) => {
      const notes = {}
      using project = Project.create(
        file,
        options.lexicon ? await readLexicon(options.lexicon, tally(notes), options.language) : undefined
      )
      const { name, version, language } = project.lexicon
      print(options, { project: project.file, lexicon: { name, version, language } }, () => [
        `Created ${file} on ${`${name} ${version}`.trim()} (${language}).`
      ])
      remark(...countLines(notes))
    })

  projectCommand(program, 'import', "adds items, or another system's answers")
    .argument('<source...>', 'a file, a folder, or semcor, raganato, wordnet-examples or starter')
    .addOption(splitOption)
    .addOption(posOption)
    .addOption(lemmaOption)
    .addOption(columnsOption)
    .option('--format <format>', "if the file's ending does not tell it")
    .option('--prefix <text>', 'goes before every id and document name')
    .option('--skip-unreadable', 'reports the rows that cannot be read, and imports the rest')
    .option('--answers <name>', 'adds a key file as a round with this name')
    .action(async (file, sources, options) => {
      using project = new Project(file)
      if (options.answers) {
        if (sources.length > 1) throw new Error('--answers takes one key file.')
        const result = await importAnswers(project, fileInput(sources[0]!), options.answers, options.prefix)
        return print(options, result, () => [
          `Round ${result.round} has ${counted(result.answered, 'answer')}; ${result.unknown} more are for items that the project lacks.`
        ])
      }
      const format = options.format ? formatNamed(options.format, 'read') : undefined
      const report = await importSources(
        project,
        sources.map((name) => sourceNamed(name, format)),
        { ...options, pos: partsOf(options.pos ?? usualPos(project.lexicon)) },
        terminalJob()
      )
      print(options, report, () => [`Added ${counted(report.added, 'item')}.`, ...importLines(report)])
    })

  selectingCommand(program, 'export', 'writes every item')
    .option(
      '--format <format>',
      "jsonl, key, csv, xml or conllu; by default the one that --out's ending names, else jsonl"
    )
    .option('--out <file>', 'standard output by default')
    .option('--changes', 'only the changed tags, with their place, old and new sense, annotators and note')
    .action(async (file, options) => {
      using project = new Project(file)
      const result = await exportItems(project, selectionOf(options), options, options.out ?? process.stdout)
      if (options.out)
        print(options, result, () => [`Wrote ${counted(result.items, 'item')} to ${result.files.join(' and ')}.`])
      if (Object.keys(result.notes).length > 0) remark('This format cannot carry everything:')
      remark(...countLines(result.notes))
    })

  selectingCommand(program, 'hold-out', "moves a seeded sample of each lemma's train items to test")
    .requiredOption('--share <share>', 'such as 0.2 or 20%', amount)
    .addOption(seedOption)
    .action((file, options) => {
      using project = new Project(file)
      const result = holdOut(project, itemsOf(project, selectionOf(options)), options.share, options.seed ?? 1)
      print(options, result, () => [
        `${counted(result.items, 'item')} in ${counted(result.documents, 'document')} are now test.`
      ])
    })

  projectCommand(program, 'status', 'tells what a project holds').action((file, options) => {
    using project = new Project(file)
    const result = summary(project)
    print(options, result, () => [
      `${counted(result.items, 'item')} in ${counted(result.documents, 'document')}, on ${result.lexicon.name} ${result.lexicon.version}`,
      Object.entries(result.splits)
        .map(([split, { items }]) => `${items} ${split}`)
        .join(', '),
      Object.entries(result.statuses)
        .map(([status, items]) => `${items} ${status}`)
        .join(', '),
      result.round
        ? `${roundName(result.round)}, and ${counted(result.newJudgements, 'new judgement')} since`
        : 'no round yet'
    ])
  })
}
