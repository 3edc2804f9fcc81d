import { type Command, InvalidArgumentError } from '@commander-js/extra-typings'
import { formatNamed } from '../../core/formats/index.ts'
import { startOf, streamInput } from '../../core/input.ts'
import { inputSource, sourceNamed } from '../../core/formats/sources.ts'
import { usualPos } from '../../core/lexicon/lexicon.ts'
import { wordnet } from '../../core/lexicon/wordnet.ts'
import { preferences } from '../../core/preferences.ts'
import { Project } from '../../core/project/project.ts'
import { activeRound, roundOf } from '../../core/project/rounds.ts'
import { Workshop } from '../../core/systems/workshop.ts'
import { counted } from '../../core/text.ts'
import { tagStream } from '../../core/training/tag-stream.ts'
import { exportRound, openTagger } from '../../core/training/tagger.ts'
import { refuseToReplace } from '../../core/result-file.ts'
import { resumableSink, runIdentity, streamSink } from '../../core/training/sinks.ts'
import { countLines, duration, energyLine } from '../../core/wording.ts'
import {
  columnsOption,
  command,
  deviceOption,
  lemmaOption,
  partsOf,
  posOption,
  projectCommand,
  roundOption
} from '../options.ts'
import { print, remark, terminalJob } from '../output.ts'

function shard(text: string) {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? []
  if (index < 1 || index > count) throw new InvalidArgumentError('Write it as I/N, with I from 1 to N.')
  return { index, count }
}

function chosenRound(project: Project, id: number | undefined) {
  const round = id === undefined ? activeRound(project) : roundOf(project, id)
  if (!round) throw new Error(`${project.name} has no round. Train first.`)
  return round
}

export function tagging(program: Command): void {
  command(program, 'tag', 'writes a record per target as JSON Lines, streaming')
    .argument('[file]', 'text, CoNLL-U, XML or JSON Lines, or a folder; standard input by default', '-')
    .option('--project <project>', 'or an exported round; the ready-made model by default')
    .addOption(roundOption)
    .addOption(posOption)
    .addOption(lemmaOption)
    .option('--format <format>', "if the file's ending or first lines do not tell it")
    .addOption(columnsOption)
    .option('--shard <I/N>', 'takes every Nth sentence, starting at the Ith', shard)
    .option('--out <file>', 'a run that was killed goes on where it stopped')
    .addOption(deviceOption)
    .action(async (file, options) => {
      using project = options.project ? new Project(options.project) : undefined
      const pos = partsOf(options.pos ?? usualPos(project?.lexicon ?? wordnet))
      if (!options.project && pos.some((part) => part !== 'verb')) {
        throw new Error(
          'The ready-made model covers verbs only. Train one for all words: `new words.troponym`, `import words.troponym semcor --pos all`, `train words.troponym`. Then tag with --project words.troponym.'
        )
      }
      const format = options.format ? formatNamed(options.format, 'read') : undefined
      const piped = file === '-' ? await streamInput('input', process.stdin) : undefined
      const source = piped ? inputSource(piped, format) : sourceNamed(file, format)
      const from = project && { project, round: chosenRound(project, options.round) }
      if (options.out) refuseToReplace(options.out, file)

      await using workshop = new Workshop(
        project?.lexicon ?? wordnet,
        terminalJob(),
        options.device ?? preferences().device
      )
      workshop.keepsVectors = false
      const tagger = await openTagger(workshop, from)
      const untrained = pos.filter(
        (part) => part !== 'other' && workshop.lexicon.lemmas(part).length > 0 && !tagger.parts.includes(part)
      )
      if (untrained.length > 0)
        remark(`This round has learned no ${untrained.join(' or ')}s, so it has only the lexicon to go by for them.`)
      const run = { pos, lemma: options.lemma, shard: options.shard, columns: options.columns }
      const identity = runIdentity(file, from, run) + (piped ? await startOf(piped) : '')
      const sink = options.out ? resumableSink(options.out, identity) : streamSink(process.stdout)
      const { notes, ...result } = await tagStream(source, tagger, run, sink, workshop)
      const line = `Tagged ${counted(result.targets, 'target')}${sink.done > 0 ? ', after those of an earlier run,' : ''} in ${duration(result.seconds)}. Energy: ${energyLine(result.energy)}.`
      if (options.out) print(options, result, () => [line])
      else remark(line)
      remark(...countLines(notes))
    })

  projectCommand(program, 'export-round', 'writes a round as one file that someone else can tag with')
    .addOption(roundOption)
    .requiredOption('--out <file>')
    .action(async (file, options) => {
      using project = new Project(file)
      await using workshop = new Workshop(project.lexicon, terminalJob())
      await exportRound(project, chosenRound(project, options.round), options.out, workshop)
      print(options, { file: options.out }, () => [
        `Wrote ${options.out}. It holds none of your sentences. Use it as: troponym tag FILE --project ${options.out}`
      ])
    })
}
