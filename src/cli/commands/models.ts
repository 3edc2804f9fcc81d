import { type Command } from '@commander-js/extra-typings'
import { preferences } from '../../core/preferences.ts'
import { Project } from '../../core/project/project.ts'
import { activateRound, deleteRound } from '../../core/project/rounds.ts'
import { describeSystems } from '../../core/systems/index.ts'
import { counted } from '../../core/text.ts'
import { train } from '../../core/training/train.ts'
import { compareRounds, scoredRounds } from '../../core/views/compare.ts'
import { referenceSplit } from '../../core/views/summary.ts'
import { between, decimal, DEVICE_NAMES, duration, energyLine, leftOutRemark, roundName } from '../../core/wording.ts'
import {
  addOptions,
  amount,
  command,
  deviceOption,
  list,
  projectCommand,
  seedOption,
  selectingCommand,
  selectionOf,
  whole
} from '../options.ts'
import { columns, print, terminalJob } from '../output.ts'

function addTrain(program: Command): void {
  const systemOptions = new Map(
    describeSystems().flatMap(({ options }) => options.map((option) => [option.name, option]))
  )
  const trainCommand = projectCommand(program, 'train', 'makes a round, which becomes the active one')
    .option('--full', 'trains afresh, where a retraining would do')
    .option('--system <name>', "the active round's by default, else blend")
    .option('--minutes <number>', 'fits the schedule of a system that fine-tunes into this time', amount)
    .option('--folds', 'the default, unless the active round has none')
    .option('--no-folds', 'takes a quarter of the time, and leaves the train items without predictions')
    .option('--hints', "a word's part of speech narrows its senses; the default, unless the active round had none")
    .option('--no-hints', "chooses among all of a word's senses")
    .option('--only <lemmas>', 'trains on these lemmas alone', list)
    .addOption(deviceOption)
    .addOption(seedOption)
  systemOptions.delete('minutes')
  const ownOptions = addOptions(trainCommand, [...systemOptions.values()], "Systems' options:")
  trainCommand.action(async (file, given) => {
    using project = new Project(file)
    const round = await train(
      project,
      { ...given, options: ownOptions(given), lemmas: given.only, device: given.device ?? preferences().device },
      terminalJob()
    )
    const { id, device, seconds, kind, system, counts, previous } = round
    const change = previous ? compareRounds(project, {}, previous, id).untouched : null
    print(
      given,
      {
        round: id,
        device: device!.provider,
        seconds,
        energy: round.energy,
        deviceReason: device!.reason,
        kind,
        system,
        ...counts,
        remark: round.remark,
        untouched: change
      },
      () => [
        `Made ${roundName(round)}: a ${kind === 'full' ? 'full training' : kind} on ${counted(counts.learned, 'item')} in ${duration(seconds)}.`,
        `Device: ${DEVICE_NAMES[device!.provider]}. ${device!.reason}`,
        `Energy: ${energyLine(round.energy!)}.`,
        round.remark,
        leftOutRemark(round),
        change &&
          `Among the ${counted(change.items, 'tagged item')} that nobody judged, it fixed ${change.fixed} and broke ${change.broken}.`
      ]
    )
  })
}

export function models(program: Command): void {
  addTrain(program)

  selectingCommand(program, 'rounds', "lists the rounds, each scored on today's tags")
    .option('--activate <number>', 'goes back to that round', whole)
    .option('--delete <number>', 'deletes that round', whole)
    .action((file, options) => {
      using project = new Project(file)
      if (options.activate !== undefined) activateRound(project, options.activate)
      if (options.delete !== undefined) deleteRound(project, options.delete)
      const split = options.split ?? referenceSplit(project)
      const rounds = scoredRounds(project, { ...selectionOf(options), split }).map((round) => ({
        ...round,
        active: round.id === project.setting('activeRound')
      }))
      const rows = rounds.map(({ id, active, system, kind, score, counts, seconds }) => [
        id,
        active ? 'active' : '',
        system,
        kind,
        decimal(score?.f1),
        between(score?.interval ?? null),
        counts.judged,
        duration(seconds)
      ])
      print(options, rounds, () =>
        columns(['round', '', 'system', 'kind', `F1 on ${split}`, 'interval', 'judged', 'time'], rows)
      )
    })

  command(program, 'systems', 'lists the systems and their options').action((options) => {
    const systems = describeSystems()
    print(options, systems, () =>
      columns(
        ['system', 'what it is', 'options'],
        systems.map((one) => [one.name, one.description, one.options.map(({ name }) => `--${name}`).join(' ')])
      )
    )
  })
}
