// How well the queues find wrong tags. It needs the step "verbs" of accuracy.ts.
import fs from 'node:fs'
import { line, mean, range, scaleLinear } from 'd3'
import { fileInput } from '../src/core/input.ts'
import { readKeys } from '../src/core/formats/key.ts'
import { Job } from '../src/core/job.ts'
import { wordnet } from '../src/core/lexicon/wordnet.ts'
import { judge } from '../src/core/project/judge.ts'
import { Project } from '../src/core/project/project.ts'
import type { ItemRecord } from '../src/core/project/types.ts'
import { pick, seeded } from '../src/core/random.ts'
import { train } from '../src/core/training/train.ts'
import { outcomesOf } from '../src/core/views/outcomes.ts'
import { type QueueName, queueOf } from '../src/core/views/queues.ts'
import {
  addPublishedAnswers,
  data,
  exported,
  fresh,
  runSteps,
  show,
  trained,
  troponym,
  work,
  written
} from './harness.ts'

const [STEPS, PER_STEP, WRONG_GOLD] = [8, 50, 0.12]

/** After each retraining: the wrong tags left, and the model's errors on the items that the annotator never sees. */
async function simulate(base: string, records: ItemRecord[], queue: QueueName) {
  using project = new Project(await fresh('simulated', base))
  const isRight = (row: number, senses: readonly string[]) =>
    senses.some((sense) => records[row - 1]!.gold.includes(sense))
  const first = outcomesOf(project, {})
  const wrongAtFirst = new Set(
    first
      .filter(({ item, tag, answer }) => !isRight(item.row, tag.length > 0 ? tag : answer))
      .map(({ item }) => item.row)
  )
  const left = [wrongAtFirst.size]
  let last = first
  for (const _ of range(STEPS)) {
    const rows = queueOf(project, queue, {}, 'simulated')
      .items.slice(0, PER_STEP)
      .map(({ row }) => row)
    judge(
      project,
      'simulated',
      rows.map((row) => [row, { senses: records[row - 1]!.gold }])
    )
    await train(project, {}, new Job())
    last = outcomesOf(project, {})
    left.push(last.filter(({ item, tag, answer }) => !isRight(item.row, tag.length > 0 ? tag : answer)).length)
  }
  const seen = new Set(last.filter(({ item }) => item.judgements.length > 0).map(({ item }) => item.row))
  const rightAmongUnseen = (outcomes: typeof first) =>
    outcomes.filter(({ item, answer }) => !seen.has(item.row) && isRight(item.row, answer)).length
  return {
    left,
    fixed: seen.intersection(wrongAtFirst).size,
    unseenGain: rightAmongUnseen(last) - rightAmongUnseen(first)
  }
}

function plot(panels: [title: string, curves: Map<string, number[]>][]): string {
  const colours = ['#1f66c1', '#b4500a', '#565f6b']
  const drawn = panels.map(([title, curves], panel) => {
    const x = scaleLinear([0, STEPS * PER_STEP], [50, 330])
    const y = scaleLinear([0, Math.max(...[...curves.values()].flat())], [240, 36]).nice()
    const grid = y
      .ticks(5)
      .map(
        (tick) =>
          `<path d="M50 ${y(tick)}H330" stroke="#ddd"/><text x="44" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`
      )
    const ticks = x.ticks(4).map((tick) => `<text x="${x(tick)}" y="256" text-anchor="middle">${tick}</text>`)
    const lines = [...curves].map(([name, left], index) => {
      const colour = name === 'random' ? colours[2] : colours[index]
      return `<path d="${line<number>((_, step) => x(step * PER_STEP), y)(left)}" fill="none" stroke="${colour}" stroke-width="2"/><text x="336" y="${y(left.at(-1)!) + (name === 'errors' ? -3 : 8)}" fill="${colour}">${name}</text>`
    })
    return `<g transform="translate(${410 * panel} 0)"><text x="50" y="18" font-weight="600">${title}</text>${[...grid, ...ticks, ...lines].join('')}<text x="190" y="274" text-anchor="middle">judgements</text></g>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="820" height="284" font-family="sans-serif" font-size="12"><rect width="820" height="284" fill="white"/>${drawn.join('')}</svg>\n`
}

await runSteps({
  async suspects() {
    const corrected = await readKeys(fileInput(data('lexen/lexen-v1.gold.key.txt')))
    const project = await fresh('suspects', trained('verbs'))
    const isReplaced = ({ id, gold }: ItemRecord) => !gold.some((sense) => corrected.get(id)!.includes(sense))
    const covered = (await exported(project, '--split', 'test')).filter(({ id }) => corrected.has(id))
    const found = async () =>
      ((await troponym('queue', project, 'suspects', '--split', 'test', '--limit', 2000)) as ItemRecord[])
        .filter(({ id }) => corrected.has(id))
        .slice(0, 100)
        .filter(isReplaced).length
    const alone = await found()
    await addPublishedAnswers(project)
    show('suspects', {
      verbs: covered.length,
      replaced: covered.filter(isReplaced).length,
      alone,
      withPublishedAnswers: await found()
    })
  },

  async annotator() {
    const records = await exported(trained('verbs'), '--split', 'test')
    const random = seeded('wrong gold')
    const spoiled = (record: ItemRecord) => {
      const others = wordnet.candidates(record).filter(({ id }) => !record.gold.includes(id))
      return others.length > 0 && random() < WRONG_GOLD ? [pick(others, random).id] : record.gold
    }
    const settings: [string, (record: ItemRecord) => string[], QueueName[]][] = [
      ['Wrong tags left in a tagged corpus', spoiled, ['suspects', 'errors', 'random']],
      ['Wrong predictions left in untagged text', () => [], ['unsure', 'random']]
    ]
    const panels: Parameters<typeof plot>[0] = []
    for (const [title, goldOf, queues] of settings) {
      const base = await fresh('unjudged')
      await troponym(
        'import',
        base,
        written(
          'hidden.jsonl',
          records.map((record) => ({ ...record, gold: goldOf(record) }))
        ),
        '--split',
        'train'
      )
      await troponym('train', base)
      const curves = new Map<string, number[]>()
      for (const queue of queues) {
        const { left, ...gains } = await simulate(base, records, queue)
        curves.set(queue, left)
        show(`${title}, ${queue}`, { left, meanLeft: mean(left), ...gains })
      }
      panels.push([title, curves])
    }
    fs.writeFileSync(work('queues.svg'), plot(panels))
  }
})
