import type { Command } from '@commander-js/extra-typings'
import type { Score } from '../../core/analysis/scores.ts'
import { Project } from '../../core/project/project.ts'
import { deleteSnapshot, snapshots, takeSnapshot } from '../../core/project/snapshots.ts'
import { report } from '../../core/report/report.ts'
import { counted } from '../../core/text.ts'
import { compareRounds } from '../../core/views/compare.ts'
import { confusionsOf, kinshipShares } from '../../core/views/confusions.ts'
import { calibration, evaluate, slices } from '../../core/views/evaluate.ts'
import { writeResult } from '../../core/result-file.ts'
import { contextOf, outcomesOf, type Selection } from '../../core/views/outcomes.ts'
import { scoreFiles } from '../../core/views/score-files.ts'
import { between, decimal, localTime, pValue, roundName, signed } from '../../core/wording.ts'
import { command, lemmaOption, posOption, projectCommand, selectingCommand, selectionOf, whole } from '../options.ts'
import { columns, print } from '../output.ts'

function requireRound(project: Project, selection: Selection) {
  const round = contextOf(project, selection).predictions?.round
  if (!round) throw new Error('The project has no active round. Train first, or name one with --round.')
  return round
}

const scoreLine = (score: Score) =>
  `F1 ${decimal(score.f1)} (95% interval ${between(score.interval)}) on ${counted(score.items, 'item')}; most frequent sense ${decimal(score.baseline)}`

export function results(program: Command): void {
  selectingCommand(program, 'evaluate', 'scores the tagged items; test by default')
    .option('--by <facet>', 'also per lemma, frequency, senses, document, dataset, pos or field:NAME')
    .action((file, options) => {
      using project = new Project(file)
      const selection = { ...selectionOf(options), split: options.split ?? 'test' }
      const [round, outcomes] = [requireRound(project, selection), outcomesOf(project, selection)]
      const score = evaluate(project, selection, outcomes)
      if (score.items === 0 && !score.againstAllTags?.items)
        throw new Error(
          `There are no tagged ${selection.split} items to score.${options.split ? '' : ' Try --split train.'}`
        )
      const parts = options.by ? slices(project, selection, options.by, outcomes) : undefined
      print(options, { ...score, calibration: calibration(outcomes), slices: parts }, () => [
        `${roundName(round)} on ${selection.split}: ${scoreLine(score)}`,
        score.unanswered > 0 &&
          `It has no prediction for ${counted(score.unanswered, 'item')}: precision ${decimal(score.precision)}, recall ${decimal(score.recall)}. ${round.remark ?? ''}`,
        `averaged over ${counted(score.overLemmas.lemmas, 'lemma')}: F1 ${decimal(score.overLemmas.f1)}; most frequent sense ${decimal(score.overLemmas.baseline)}`,
        score.coarse && `by sense groups: ${scoreLine(score.coarse)}`,
        score.againstAllTags && `against all tags, also those not judged blind: ${scoreLine(score.againstAllTags)}`,
        ...(parts
          ? columns(
              [options.by!, 'items', 'errors', 'F1', 'baseline'],
              parts.map((one) => [one.value, one.items, one.errors, decimal(one.f1), decimal(one.baseline)])
            )
          : [])
      ])
    })

  selectingCommand(program, 'confusions', 'lists pairs of tag and prediction, most frequent first')
    .option('--limit <number>', 'all by default', whole)
    .option('--relations', "gives each relation's share of the errors beside chance")
    .action((file, options) => {
      using project = new Project(file)
      const selection = { ...selectionOf(options), against: 'all' as const }
      requireRound(project, selection)
      const all = confusionsOf(project.lexicon, outcomesOf(project, selection))
      if (options.relations) {
        const shares = kinshipShares(project.lexicon, all)
        return print(options, shares, () =>
          columns(
            ['relation', 'errors', 'share', 'chance'],
            shares.map((one) => [one.relation, one.errors, decimal(one.share), decimal(one.chance)])
          )
        )
      }
      const shown = all.slice(0, options.limit)
      print(options, shown, () =>
        columns(
          ['count', 'tag', 'predicted', 'relation'],
          shown.map(({ count, tag, predicted, relation }) => [count, tag, predicted, relation])
        )
      )
    })

  selectingCommand(program, 'compare', 'compares two rounds on the same tags')
    .argument('<before>', "a round's number", whole)
    .argument('<after>', "a round's number", whole)
    .action((file, before, after, options) => {
      using project = new Project(file)
      const result = compareRounds(project, selectionOf(options), before, after)
      const change = ({ gain, fixed, broken, items, p }: typeof result.model) =>
        `${signed(gain)} points; ${fixed} fixed and ${broken} broken of ${items}; ${pValue(p)}`
      print(options, result, () => [
        ...[result.before, result.after].map(({ round, score }) => `${roundName(round)}: ${scoreLine(score)}`),
        `the model: ${change(result.model)}`,
        `the model, on items that nobody judged: ${change(result.untouched)}`,
        `the tags: ${signed(result.tags.gain)} points from ${counted(result.tags.changed.length, 'changed tag')}`,
        ...columns(
          ['lemma', 'fixed', 'broken'],
          result.lemmas.slice(0, 15).map(({ lemma, fixed, broken }) => [lemma, fixed, broken])
        )
      ])
    })

  command(program, 'score', 'scores two key files')
    .argument('<gold>')
    .argument('<answers>')
    .addOption(posOption)
    .addOption(lemmaOption)
    .action(async (gold, answers, options) => {
      const score = await scoreFiles(gold, answers, selectionOf(options))
      const some = (ids: string[], what: string) =>
        ids.length > 0 && `${ids.length} ${what}: ${ids.slice(0, 5).join(', ')}${ids.length > 5 ? ', …' : ''}`
      print(options, score, () => [
        `P ${decimal(score.precision)}  R ${decimal(score.recall)}  F1 ${decimal(score.f1)}  on ${counted(score.items, 'item')}`,
        some(score.unanswered, 'unanswered'),
        some(score.unknown, 'unknown')
      ])
    })

  projectCommand(program, 'snapshot', 'freezes the tags and the active round under a name, or lists the snapshots')
    .argument('[name]')
    .option('--delete', 'deletes the snapshot of that name')
    .action((file, name, options) => {
      using project = new Project(file)
      if (name) (options.delete ? deleteSnapshot : takeSnapshot)(project, name)
      const all = snapshots(project)
      print(options, all, () =>
        columns(
          ['snapshot', 'taken', 'round'],
          all.map((one) => [one.name, localTime(one.time), one.round ?? '–'])
        )
      )
    })

  selectingCommand(program, 'report', 'writes the findings and a methods section as one HTML page')
    .requiredOption('--out <file>')
    .action(async (file, options) => {
      using project = new Project(file)
      await writeResult(options.out, [report(project, selectionOf(options))])
      print(options, { file: options.out }, () => [`Wrote ${options.out}.`])
    })
}
