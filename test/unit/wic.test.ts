import fs from 'node:fs'
import { range } from 'd3'
import { expect, test } from 'vitest'
import { readWic } from '../../src/core/formats/mcl-wic.ts'
import { Job } from '../../src/core/job.ts'
import { wordnet } from '../../src/core/lexicon/wordnet.ts'
import { Safetensors } from '../../src/core/nn/safetensors.ts'
import { pick, seeded } from '../../src/core/random.ts'
import { Workshop } from '../../src/core/systems/workshop.ts'
import { train } from '../../src/core/training/train.ts'
import { oddPairs } from '../../src/core/views/pairs.ts'
import { CORPUS, FLAWED } from '../corpus.ts'
import { cli, MINILM, projectWith, run, scratch } from '../support.ts'

/** X.data and X.gold, with every other pair meaning the same. */
function pairsFile(documents, count) {
  const [uses, random] = [CORPUS.filter(({ document }) => documents.test(document)), seeded(count)]
  const pairs = range(count).map((id) => {
    const first = pick(uses, random)
    return [
      first,
      pick(
        uses.filter(
          ({ lemma, gold, text }) =>
            lemma === first.lemma && text !== first.text && (gold[0] === first.gold[0]) === (id % 2 === 0)
        ),
        random
      )
    ]
  })
  const side = ({ text, spans: [[start, end]] }, number) => ({
    [`sentence${number}`]: text,
    [`start${number}`]: String(start),
    [`end${number}`]: String(end)
  })
  const file = scratch(
    'x.data',
    JSON.stringify(pairs.map(([a, b], id) => ({ id: `x.${id}`, ...side(a, 1), ...side(b, 2) })))
  )
  fs.writeFileSync(
    file.replace(/data$/, 'gold'),
    JSON.stringify(pairs.map((_, id) => ({ id: `x.${id}`, tag: id % 2 === 0 ? 'T' : 'F' })))
  )
  return file
}
const [TRAIN, TEST] = [pairsFile(/^d\d$/, 300), pairsFile(/^d1\d$/, 60)]

test("train, evaluate and predict agree, in the task's own format", () => {
  const model = scratch('model')
  cli('wic', 'train', TRAIN, '--out', model, '--encoder', MINILM, '--device', 'cpu')
  const { accuracy, baseline } = cli('wic', 'evaluate', model, TEST)
  expect([accuracy > 80, baseline]).toEqual([true, 50])
  const answers = JSON.parse(run(['wic', 'predict', model, scratch('bare.data', fs.readFileSync(TEST))]).stdout)
  expect(answers[0]).toEqual({ id: 'x.0', tag: expect.stringMatching(/^[TF]$/) })
  expect((100 * answers.filter(({ tag }, id) => tag === (id % 2 === 0 ? 'T' : 'F')).length) / 60).toBe(accuracy)
  expect(run(['wic', 'evaluate', TEST, TEST]).stderr).toContain('is not a safetensors file')
})

test('fine-tuning lowers the held-out loss, and the model keeps the tuned encoder', () => {
  const model = scratch('model')
  const tuning = ['--passes', 1, '--layers', 1, '--batch', 480, '--rate', 0.0003]
  const { stdout } = run(['wic', 'train', TRAIN, '--out', model, '--encoder', MINILM, '--device', 'cpu', ...tuning])
  const losses = stdout.match(/(?<=was |, )\d\.\d{3}\b/g).map(Number)
  expect(losses.at(-1)).toBeLessThan(0.8 * losses[0])
  expect(Safetensors.open(model).names.some((name) => name.startsWith('encoder:'))).toBe(true)
  expect(cli('wic', 'evaluate', model, TEST).accuracy).toBeGreaterThan(80)
})

test('the experiment compares every option, and spans are found far above chance', () => {
  const { tables, summary } = cli('experiment', 'wic', TRAIN, '--test', TEST, '--encoder', MINILM, '--device', 'cpu')
  const accuracy = Object.fromEntries(tables[0].rows)
  expect(Object.keys(accuracy)).toHaveLength(8)
  for (const name of ['max pooling', 'first subword', 'no batch normalisation', 'span prediction'])
    expect(accuracy[name], name).toBeGreaterThan(65)
  const [found, chance] = summary
    .at(-1)
    .match(/[\d.]+(?=%)/g)
    .map(Number)
  expect(found).toBeGreaterThan(5 * chance)
})

test('two languages give their targets as ranges, and bad data is refused with its place', async () => {
  const data = (changes) =>
    scratch(
      'x.data',
      `\uFEFF${JSON.stringify([{ id: 'a', sentence1: 'They called it off.', sentence2: '\u{20BB7}取消了。', ranges1: '5-11,15-18', ranges2: '1-3', ...changes }])}`
    )
  expect((await readWic(data(), false))[0].uses.map(({ spans }) => spans)).toEqual([
    [
      [5, 11],
      [15, 18]
    ],
    [[1, 3]]
  ])
  await expect(readWic(data({ ranges2: '1-30' }), false)).rejects.toThrow('pair a: The span [1, 30] does not lie')
  await expect(readWic(data({ sentence1: 3 }), false)).rejects.toThrow('damaged at 0.sentence1')
  await expect(readWic(data(), true)).rejects.toThrow('x.gold beside the data')
})

test("a project's odd pairs lead to its wrong tags", async () => {
  const project = await projectWith(FLAWED)
  await train(project, { options: { encoder: MINILM }, device: 'cpu', folds: false }, new Job())
  await using workshop = new Workshop(wordnet, new Job(), 'cpu')
  const { differing, alike } = await oddPairs(project, { lemma: 'tell', pos: 'verb' }, workshop)
  const isWrong = ({ text, tag }) => text.includes('long story') && tag[0].number === 1
  for (const pairs of [differing, alike]) expect(pairs[0].uses.filter(isWrong)).toHaveLength(1)
})
