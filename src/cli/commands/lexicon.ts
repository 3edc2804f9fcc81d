import type { Command } from '@commander-js/extra-typings'
import { fileInput } from '../../core/input.ts'
import { readNames } from '../../core/formats/regular-polysemy.ts'
import { lemmasOf, type Lexicon, PARTS_OF_SPEECH } from '../../core/lexicon/lexicon.ts'
import { normalKey } from '../../core/lexicon/sense-labels.ts'
import { wordnet } from '../../core/lexicon/wordnet.ts'
import { addNames, addSense } from '../../core/project/own-lexicon.ts'
import { Project } from '../../core/project/project.ts'
import { groupSenses, mergeSenses, senseGroups, separateSenses } from '../../core/project/sense-groups.ts'
import { setSenseNote } from '../../core/project/sense-notes.ts'
import { counted } from '../../core/text.ts'
import { confusionsOf, suggestedMerges } from '../../core/views/confusions.ts'
import { itemsOf, outcomesOf } from '../../core/views/outcomes.ts'
import { detailsOf } from '../../core/views/senses.ts'
import { decimal, namesLine, senseName } from '../../core/wording.ts'
import { command, posOption, projectCommand, selectingCommand, selectionOf } from '../options.ts'
import { columns, print } from '../output.ts'

function senseNamed(lexicon: Lexicon, label: string) {
  const sense = lexicon.sense(label) ?? lexicon.sense(normalKey(label) ?? '')
  if (!sense) throw new Error(`The lexicon has no sense ${label}.`)
  return sense
}

export function lexicon(program: Command): void {
  command(program, 'senses', "lists a lemma's senses")
    .argument('<lemma>', 'or an inflected form, or a sense key')
    .addOption(posOption)
    .option('--project <project>', "looks in that project's lexicon")
    .action((word, options) => {
      using project = options.project ? new Project(options.project) : undefined
      const own = project?.lexicon ?? wordnet
      const { pos: wanted } = selectionOf(options)
      const candidatesIn = (pos: (typeof PARTS_OF_SPEECH)[number]) => {
        const lemmas = lemmasOf(own, word, pos)
        return (lemmas.includes(word) ? [word] : lemmas).flatMap((lemma) => own.candidates({ lemma, pos }))
      }
      const found = word.includes('%')
        ? [senseNamed(own, word)]
        : (wanted ? [wanted] : PARTS_OF_SPEECH).flatMap(candidatesIn)
      if (found.length === 0) throw new Error(`${own.name} has no "${word}".`)
      const senses = found.map((sense) => detailsOf(own, sense))
      print(options, senses, () =>
        columns(
          ['sense', 'pos', 'key', 'gloss'],
          senses.map((sense) => [senseName(sense), sense.pos, sense.id, sense.definition])
        )
      )
    })

  projectCommand(program, 'add-sense', 'adds a sense that the lexicon lacks')
    .argument('<lemma>')
    .argument('<gloss>')
    .addOption(posOption)
    .option('--hypernym <sense>', 'a sense key or a synset id')
    .option('--example <sentence...>')
    .action((file, lemma, definition, options) => {
      using project = new Project(file)
      const hypernym = options.hypernym
        ? (project.lexicon.synset(options.hypernym)?.id ?? senseNamed(project.lexicon, options.hypernym).synset)
        : null
      const id = addSense(project, {
        lemma,
        pos: selectionOf(options).pos ?? 'verb',
        definition,
        examples: options.example ?? [],
        hypernym
      })
      const sense = project.lexicon.sense(id)!
      print(options, { sense: id, number: sense.number }, () => [`${senseName(sense)} is ${id}.`])
    })

  projectCommand(program, 'add-names', 'gives type classes to the names that the lexicon lacks')
    .argument('<file>', 'a table of names with their dot objects')
    .action(async (file, names, options) => {
      using project = new Project(file)
      const result = addNames(project, await readNames(fileInput(names)))
      print(options, result, () => [namesLine(result)])
    })

  projectCommand(program, 'guideline', 'sets the note that Review shows with a sense')
    .argument('<sense>')
    .argument('<text>', 'an empty one clears it')
    .action((file, label, text, options) => {
      using project = new Project(file)
      const { id } = senseNamed(project.lexicon, label)
      setSenseNote(project, id, text)
      print(options, { sense: id }, () => ['Saved.'])
    })

  selectingCommand(
    program,
    'groups',
    'merges senses for the coarse score, takes them apart again, and lists the groups'
  )
    .option('--merge <sense...>')
    .option('--separate <sense...>')
    .option('--from <source>', 'verb-groups, lexicographer-files, or a file')
    .option('--clear', 'takes every group apart first')
    .option('--suggest', 'lists the merges that the confusions suggest')
    .action(async (file, options) => {
      using project = new Project(file)
      const selection = selectionOf(options)
      if (options.suggest) {
        const outcomes = outcomesOf(project, selection)
        const merges = suggestedMerges(confusionsOf(project.lexicon, outcomes), outcomes)
        return print(options, merges, () =>
          columns(
            ['errors', '% of their uses', 'senses'],
            merges.map(({ errors, share, senses }) => [errors, decimal(share), senses.join(' ')])
          )
        )
      }
      const ids = (labels: string[]) => labels.map((label) => senseNamed(project.lexicon, label).id)
      if (options.from) {
        const source =
          options.from === 'verb-groups' || options.from === 'lexicographer-files'
            ? options.from
            : fileInput(options.from)
        await groupSenses(project, source, itemsOf(project, selection), options.clear)
      } else if (options.clear) separateSenses(project)
      if (options.merge) mergeSenses(project, [ids(options.merge)])
      if (options.separate) separateSenses(project, ids(options.separate))
      const groups = [...Map.groupBy(senseGroups(project), ([, head]) => head).values()].map((members) =>
        members.map(([sense]) => sense)
      )
      const didChange = options.from ?? options.clear ?? options.merge ?? options.separate
      print(options, groups, () =>
        didChange ? [`The project has ${counted(groups.length, 'group')}.`] : groups.map((group) => group.join(' '))
      )
    })
}
