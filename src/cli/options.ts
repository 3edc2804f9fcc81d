// The options that several commands share.
import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { type ColumnChoice, ITEM_COLUMNS } from '../core/formats/columns.ts'
import { PARTS_OF_SPEECH, parsePos, type Pos } from '../core/lexicon/lexicon.ts'
import { parseSplit, type Split } from '../core/project/types.ts'
import type { OptionInfo } from '../core/systems/options.ts'
import type { Selection } from '../core/views/outcomes.ts'
import { explained } from '../core/errors.ts'
import { backUpIfDue } from '../core/project/backups.ts'
import { Project } from '../core/project/project.ts'
import { remark } from './output.ts'

export function whole(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(text)
}

/** A number, or a percentage as a share. */
export function amount(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text)
  if (!(value >= 0)) throw new InvalidArgumentError('It must be a number, such as 20, 0.2 or 20%.')
  return value
}

export const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean)
]

function pair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.')
  return { ...earlier, [text.slice(0, at).trim()]: text.slice(at + 1).trim() }
}

function posChoice(text: string): Pos | 'all' {
  const pos = text.toLowerCase() === 'all' ? 'all' : parsePos(text)
  if (!pos) throw new InvalidArgumentError('Choose verb, noun, adjective, adverb or all.')
  return pos
}

function columnChoice(text: string, earlier: ColumnChoice = {}): ColumnChoice {
  const choice = list(text).reduce((pairs, one) => pair(one, pairs), {})
  const stray = Object.keys(choice).find((role) => !Object.hasOwn(ITEM_COLUMNS, role))
  if (stray) throw new InvalidArgumentError(`A column can be ${Object.keys(ITEM_COLUMNS).join(', ')}.`)
  return { ...earlier, ...choice }
}

export const partsOf = (pos: Pos | 'all' = 'verb'): readonly Pos[] => (pos === 'all' ? PARTS_OF_SPEECH : [pos])

export const posOption = new Option('--pos <pos>', 'verb, noun, adjective, adverb or all').argParser(posChoice)
export const lemmaOption = new Option('--lemma <lemma>', 'this lemma only')
export const splitOption = new Option('--split <split>', 'train, dev or test').argParser(parseSplit)
export const roundOption = new Option('--round <number>', 'the active round by default').argParser(whole)
export const seedOption = new Option('--seed <number>', 'for all that is drawn at random').argParser(whole)
export const deviceOption = new Option('--device <name>', 'auto, cpu, webgpu, cuda, dml or coreml')
export const annotatorOption = new Option(
  '--annotator <name>',
  "by default the name in the window's settings, else your login name"
)
export const columnsOption = new Option(
  '--columns <role=header,…>',
  "a table's columns, by header or by number"
).argParser(columnChoice)

export const command = (program: Command, name: string, description: string) =>
  program.command(name).description(description).option('--json', 'prints the result as JSON')

export const projectCommand = (program: Command, name: string, description: string) =>
  command(program, name, description).argument('<project>', 'a .troponym file')

/** A command that adds to the log. Its work is saved whether or not the backup after it succeeds. */
export const annotatingCommand = (program: Command, name: string, description: string) =>
  projectCommand(program, name, description).hook('postAction', ({ args: [file] }) => {
    try {
      using project = new Project(file!)
      backUpIfDue(project.database)
    } catch (error) {
      remark(`No backup was made. ${explained(error).message}`)
    }
  })

/** A command that works on some of a project's items. */
export const selectingCommand = (program: Command, name: string, description: string) =>
  projectCommand(program, name, description)
    .addOption(splitOption)
    .addOption(posOption)
    .addOption(lemmaOption)
    .addOption(roundOption)
    .option('--snapshot <name>', 'the tags and the round of a snapshot')
    .option('--without <lemmas>', 'leaves out these lemmas', list)
    .option('--polysemous', 'only lemmas with several senses')
    .option('--text <words>', 'only sentences with these words')
    .option('--where <facet=value>', 'such as dataset=semcor or field:genre=news', pair)

type Selecting = Pick<Selection, 'lemma' | 'round' | 'snapshot' | 'without' | 'polysemous' | 'text' | 'where'> & {
  split?: Split
  pos?: Pos | 'all'
}

export function selectionOf({
  split,
  pos,
  lemma,
  round,
  snapshot,
  without,
  polysemous,
  text,
  where
}: Selecting): Selection {
  return { split, pos: pos === 'all' ? undefined : pos, lemma, round, snapshot, without, polysemous, text, where }
}

/** Adds a system's or an experiment's options. Gives the function that picks their values out of all. */
export function addOptions(
  target: { addOption(option: Option): unknown },
  options: OptionInfo[],
  heading = 'Options:'
) {
  for (const { name, description, choices } of options)
    target.addOption(
      new Option(`--${name} <${choices?.join('|') ?? 'value'}>`, description).helpGroup(heading) as Option
    )
  return (given: object) =>
    Object.fromEntries(Object.entries(given).filter(([name]) => options.some((option) => option.name === name)))
}
