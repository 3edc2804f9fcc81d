import { type Command, Option } from '@commander-js/extra-typings'
import { fileInput } from '../../core/input.ts'
import { readKeys } from '../../core/formats/key.ts'
import { annotatorOf } from '../../core/preferences.ts'
import { drawAudit } from '../../core/project/audits.ts'
import { addTarget, changeTarget, judge, parseFlag, setField } from '../../core/project/judge.ts'
import { step } from '../../core/project/log.ts'
import { Project } from '../../core/project/project.ts'
import { rowOf, textOf } from '../../core/project/texts.ts'
import { FLAGS, type ItemRecord } from '../../core/project/types.ts'
import { aroundTarget, counted, type Span } from '../../core/text.ts'
import { auditResults } from '../../core/views/audit-results.ts'
import { contextOf, itemsOf } from '../../core/views/outcomes.ts'
import { parseQueue, queueOf, QUEUES } from '../../core/views/queues.ts'
import { recordOf } from '../../core/views/records.ts'
import { between, decimal } from '../../core/wording.ts'
import {
  annotatingCommand,
  annotatorOption,
  lemmaOption,
  list,
  posOption,
  seedOption,
  selectingCommand,
  selectionOf,
  whole
} from '../options.ts'
import { columns, print, remark } from '../output.ts'

function describe({ id, text, spans, tag, prediction }: ItemRecord): string[] {
  const { left, node, right } = aroundTarget(text, spans)
  const predicted = prediction && `model ${prediction.sense} (${Math.round(100 * prediction.probability)}%)`
  return [
    [id, tag.length > 0 && `tag ${tag.join(' ')}`, predicted].filter(Boolean).join('  '),
    `    ${left.slice(-70)}[${node}]${right.slice(0, 70)}`
  ]
}

function addJudge(program: Command): void {
  annotatingCommand(program, 'judge', 'records a judgement, or one per line of a key file')
    .argument('[item]', "the item's id")
    .argument('[key...]', 'its senses, as keys or numbers')
    .option('--file <keyfile>')
    .option('--flag <flag>', Object.keys(FLAGS).join(', '), parseFlag)
    .option('--note <text>')
    .addOption(annotatorOption)
    .option('--blind', 'it was made without sight of the gold or a prediction')
    .option('--adjudicate', 'it settles the item, whatever others said')
    .action(async (file, item, senses, options) => {
      if (Boolean(item) === Boolean(options.file)) throw new Error('Give an item with its senses or a flag, or --file.')
      using project = new Project(file)
      const keys = options.file ? await readKeys(fileInput(options.file)) : new Map([[item!, senses]])
      if (keys.size === 0) throw new Error(`${options.file} holds no keys.`)
      const shared = {
        flag: options.flag,
        note: options.note,
        adjudicates: options.adjudicate,
        ...(options.blind && { blind: true })
      }
      const judged = judge(
        project,
        options.annotator ?? annotatorOf(project),
        [...keys].map(([id, own]) => [rowOf(project, id), { ...shared, senses: own }])
      )
      print(options, { judged }, () => [`Saved ${counted(judged, 'judgement')}.`])
    })

  for (const [direction, description, done] of [
    ['undo', "takes back the last command's changes", 'Took back'],
    ['redo', 'brings back what undo took', 'Brought back']
  ] as const) {
    annotatingCommand(program, direction, description)
      .option('--annotator <name>', "anyone's by default")
      .action((file, options) => {
        using project = new Project(file)
        const items = step(project, direction, options.annotator).length
        print(options, { items }, () => [`${done} the change to ${counted(items, 'item')}.`])
      })
  }
}

export function annotation(program: Command): void {
  selectingCommand(program, 'queue', 'lists what to review, most useful first')
    .argument('<queue>', Object.keys(QUEUES).join(', '), parseQueue)
    .option('--limit <number>', '', whole, 50)
    .addOption(annotatorOption)
    .action((file, name, options) => {
      using project = new Project(file)
      const selection = selectionOf(options)
      const { predictions } = contextOf(project, selection)
      if (!predictions && name === 'errors')
        throw new Error('The project has no active round, and so no errors. Train first.')
      const { items, isTest } = queueOf(project, name, selection, options.annotator ?? annotatorOf(project))
      const blinded = (record: ItemRecord) =>
        name === 'audit' ? { ...record, gold: [], tag: [], meta: {}, prediction: null } : record
      const records = items.slice(0, options.limit).map((item) => blinded(recordOf(project, item, predictions)))
      print(options, records, () => records.flatMap(describe))
      if (!options.json)
        remark(
          `${records.length} of ${items.length.toLocaleString('en')}`,
          isTest && items.length > 0 && 'These are test items, since there is nothing else. They never train.'
        )
    })

  addJudge(program)

  annotatingCommand(program, 'target', "changes an item's words or lemma, or adds another target to its sentence")
    .argument('<item>')
    .option('--spans <start-end,…>', 'in code points', (text) =>
      list(text).map((span) => span.split('-', 2).map(whole) as Span)
    )
    .addOption(lemmaOption)
    .addOption(posOption)
    .option('--add', 'adds a target, and leaves the item as it is')
    .addOption(annotatorOption)
    .action((file, id, options) => {
      using project = new Project(file)
      let row = rowOf(project, id)
      const { spans, lemma, pos } = textOf(project, project.items().at(row))
      const target = {
        spans: options.spans ?? spans,
        lemma: options.lemma ?? lemma,
        pos: selectionOf(options).pos ?? pos
      }
      if (options.add) row = addTarget(project, row, target)
      else changeTarget(project, options.annotator ?? annotatorOf(project), row, target)
      const record = recordOf(project, project.items().at(row), undefined)
      print(options, record, () => describe(record))
    })

  annotatingCommand(program, 'field', 'sets one of your own categories on items')
    .argument('<name>')
    .argument('<value>', 'an empty one clears it')
    .argument('<item...>')
    .addOption(annotatorOption)
    .action((file, name, value, ids, options) => {
      using project = new Project(file)
      setField(
        project,
        options.annotator ?? annotatorOf(project),
        ids.map((id) => rowOf(project, id)),
        name,
        value
      )
      print(options, { items: ids.length }, () => [`Set ${name} on ${counted(ids.length, 'item')}.`])
    })

  selectingCommand(program, 'audit', "draws a random sample to judge blind, and gives each audit's result")
    .addOption(
      new Option('--draw <kind>', "untagged, for the model's accuracy; gold, for the share of wrong gold").choices([
        'untagged',
        'gold'
      ] as const)
    )
    .option('--size <number>', '', whole, 100)
    .addOption(seedOption)
    .action((file, options) => {
      using project = new Project(file)
      if (options.draw)
        drawAudit(project, itemsOf(project, selectionOf(options)), {
          kind: options.draw,
          size: options.size,
          seed: options.seed ?? 1
        })
      const all = auditResults(project)
      const rows = all.map(({ id, kind, rows: sample, judged, result }) => [
        id,
        kind === 'gold' ? 'wrong gold' : "model's accuracy",
        sample.length,
        judged,
        decimal(result?.share),
        between(result?.interval ?? null)
      ])
      print(options, all, () => columns(['audit', 'of', 'items', 'judged blind', '%', 'interval'], rows))
    })
}
