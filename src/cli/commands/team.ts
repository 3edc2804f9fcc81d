import { type Command, Option } from '@commander-js/extra-typings'
import { annotatorOf } from '../../core/preferences.ts'
import { batches, toggleBatch } from '../../core/project/log.ts'
import { Project } from '../../core/project/project.ts'
import { assign, mergeAll } from '../../core/project/tasks.ts'
import { RULES } from '../../core/project/types.ts'
import { counted } from '../../core/text.ts'
import { type Agreement, agreement, type Estimate } from '../../core/views/agreement.ts'
import { itemsOf } from '../../core/views/outcomes.ts'
import { between, decimal, RULE_NAMES } from '../../core/wording.ts'
import {
  amount,
  annotatingCommand,
  list,
  projectCommand,
  seedOption,
  selectingCommand,
  selectionOf,
  whole
} from '../options.ts'
import { columns, print } from '../output.ts'

function measureLines(name: string, { raw, fleiss, alpha, pairs, lemmas }: Agreement['fine']): string[] {
  const row = (what: string, { value, interval }: Estimate) => [what, decimal(value, 3), between(interval, 3)]
  const cohen = pairs.map((one) => row(`Cohen's kappa, ${one.annotators.join(' and ')}`, one.cohen))
  return [
    ...columns(
      [name, 'value', '95% interval'],
      [row('raw agreement', raw), row("Fleiss's kappa", fleiss), row("Krippendorff's alpha", alpha), ...cohen]
    ),
    '',
    ...columns(
      ['lemma', 'items', 'disputed', 'raw', 'kappa'],
      lemmas
        .slice(0, 10)
        .map((one) => [one.lemma, one.items, one.disputed.length, decimal(one.raw, 3), decimal(one.fleiss, 3)])
    ),
    ''
  ]
}

export function team(program: Command): void {
  selectingCommand(program, 'assign', 'writes a task file for each colleague')
    .requiredOption('--annotator <names>', 'one or more, with commas', list)
    .requiredOption('--out <path>', 'the task file, or a folder for several')
    .option('--size <number>', 'items for each; by default all are shared out', whole)
    .option('--overlap <number>', 'how many of them all get, or what share, such as 20%', amount, 0)
    .addOption(seedOption)
    .action((file, options) => {
      using project = new Project(file)
      const tasks = assign(
        project,
        itemsOf(project, selectionOf(options)),
        { ...options, annotators: options.annotator, seed: options.seed ?? 1 },
        options.out
      )
      print(options, tasks, () =>
        tasks.map((task) => `${task.file} has ${counted(task.items, 'item')} for ${task.annotator}.`)
      )
    })

  annotatingCommand(program, 'merge', 'takes in the work in task files, and lists the batches')
    .argument('[task...]')
    .option('--toggle <batch>', 'takes that batch back, or restores it', whole)
    .action((file, tasks, options) => {
      using project = new Project(file)
      const added = mergeAll(project, tasks)
      if (options.toggle !== undefined) toggleBatch(project, options.toggle, annotatorOf(project))
      const all = batches(project)
      print(options, { added, batches: all }, () => [
        tasks.length > 0 && `Added ${counted(added, 'change')}.`,
        ...columns(
          ['batch', 'annotator', 'from', 'changes', ''],
          all.map((one) => [one.id, one.annotator, one.source, one.entries, one.isTakenBack ? 'taken back' : ''])
        )
      ])
    })

  selectingCommand(program, 'agreement', 'measures how far annotators agree')
    .option('--all', 'also counts judgements that were not blind')
    .option('--rounds <numbers>', 'compares these rounds in place of annotators', (text) => list(text).map(whole))
    .action((file, options) => {
      using project = new Project(file)
      const result = agreement(project, selectionOf(options), options)
      const hint =
        result.notBlind > 0 &&
        `${counted(result.notBlind, 'item')} had judgements that were not blind, which --all counts.`
      if (result.items === 0) throw new Error(`No item has two independent judgements. ${hint || ''}`)
      print(options, result, () => [
        `${counted(result.items, 'item')}, judged by ${result.annotators.join(', ')}`,
        hint,
        ...measureLines('fine senses', result.fine),
        ...(result.coarse ? measureLines('sense groups', result.coarse) : [])
      ])
    })

  projectCommand(program, 'rule', 'shows or sets what settles an item')
    .addOption(new Option('--set <rule>').choices(RULES))
    .action((file, options) => {
      using project = new Project(file)
      if (options.set) project.revise(() => project.set('rule', options.set!))
      print(options, { rule: project.setting('rule') }, () => [
        `An item is settled by ${RULE_NAMES[project.setting('rule')]}.`
      ])
    })
}
