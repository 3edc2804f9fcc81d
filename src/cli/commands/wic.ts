import type { Command } from '@commander-js/extra-typings'
import { writeWhole } from '../../core/files.ts'
import { Meter } from '../../core/energy/meter.ts'
import { readWic, wicAnswers } from '../../core/formats/mcl-wic.ts'
import { normalLemma } from '../../core/lexicon/lexicon.ts'
import { wordnet } from '../../core/lexicon/wordnet.ts'
import { preferences } from '../../core/preferences.ts'
import { Project } from '../../core/project/project.ts'
import { describeOptions, parseWith } from '../../core/systems/options.ts'
import { Workshop } from '../../core/systems/workshop.ts'
import { counted } from '../../core/text.ts'
import { refuseToReplace } from '../../core/result-file.ts'
import { oddPairs } from '../../core/views/pairs.ts'
import { evaluateWic, openWic, pinWic, predictWic, saveWic, trainWic, WicOptions } from '../../core/wic/model.ts'
import { between, decimal, duration, energyLine } from '../../core/wording.ts'
import { addOptions, command, deviceOption, partsOf, posOption, projectCommand, seedOption } from '../options.ts'
import { print, terminalJob } from '../output.ts'

const workshopOn = (device = preferences().device, lexicon = wordnet) => new Workshop(lexicon, terminalJob(), device)

export function wic(program: Command): void {
  const parent = program.command('wic').description('word in context: do two uses mean the same?')

  const train = command(parent, 'train', "trains on MCL-WiC's pairs")
    .argument('<data>', 'X.data, with X.gold beside it')
    .requiredOption('--out <model>')
    .addOption(deviceOption)
    .addOption(seedOption)
  const ownOptions = addOptions(train, describeOptions(WicOptions))
  train.action(async (file, given) => {
    refuseToReplace(given.out, file)
    const [pairs, options] = [await readWic(file, true), parseWith(WicOptions, ownOptions(given), 'wic train')]
    using meter = new Meter()
    await using workshop = workshopOn(given.device)
    writeWhole(given.out, saveWic(await trainWic(pairs, await pinWic(options, workshop), given.seed ?? 1, workshop)))
    const { seconds, energy } = await meter.read(workshop)
    print(given, { model: given.out, pairs: pairs.length, seconds, energy }, () => [
      `Wrote ${given.out}, trained on ${counted(pairs.length, 'pair')} in ${duration(seconds)}. Energy: ${energyLine(energy)}.`,
      ...workshop.remarks
    ])
  })

  const asking = (name: string, description: string) =>
    command(parent, name, description).argument('<model>').argument('<data>').addOption(deviceOption)

  asking('evaluate', 'scores a model on X.data, with X.gold beside it').action(async (model, file, options) => {
    await using workshop = workshopOn(options.device)
    const result = await evaluateWic(await readWic(file, true), openWic(model), workshop)
    const { items, accuracy, interval, baseline, spans } = result
    print(options, result, () => [
      `Accuracy ${decimal(accuracy)} (${between(interval)}) on ${counted(items, 'pair')}; the commoner answer has ${decimal(baseline)}.`,
      spans &&
        `Where the two mean the same, the best span is on the target in ${decimal(spans.found)}%, and chance gives ${decimal(spans.chance)}%.`
    ])
  })

  asking('predict', "prints the answers in the task's own format").action(async (model, file, options) => {
    await using workshop = workshopOn(options.device)
    const pairs = await readWic(file, false)
    const answers = wicAnswers(
      pairs,
      (await predictWic(pairs, openWic(model), workshop)).map(({ isSame }) => isSame)
    )
    print(options, answers, () => JSON.stringify(answers, null, 4).split('\n'))
  })

  projectCommand(parent, 'pairs', 'lists uses that share a tag but seem to differ, and the reverse')
    .argument('<lemma>')
    .addOption(posOption)
    .addOption(deviceOption)
    .action(async (file, lemma, options) => {
      using project = new Project(file)
      await using workshop = workshopOn(options.device, project.lexicon)
      const entries = partsOf(options.pos ?? 'all').map((pos) => ({ lemma: normalLemma(lemma), pos }))
      const found = await oddPairs(
        project,
        entries.find((entry) => project.items().of(entry).length > 0) ?? entries[0]!,
        workshop
      )
      const listed = (pairs: typeof found.differing) =>
        pairs.flatMap(({ probability, uses }) => [
          '',
          `${decimal(100 * probability, 0)}% the same`,
          ...uses.map(({ id, tag, text }) => `  ${id}  ${tag.map(({ number }) => number)}  ${text}`)
        ])
      print(options, found, () => [
        'One tag, but they seem to differ:',
        ...listed(found.differing),
        '',
        'Two tags, but they seem the same:',
        ...listed(found.alike)
      ])
    })
}
