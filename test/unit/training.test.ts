import { describe, expect, test } from 'vitest'
import { sentenceKey } from '../../src/core/fingerprint.ts'
import { sourceNamed } from '../../src/core/formats/sources.ts'
import { Job } from '../../src/core/job.ts'
import { wordnet } from '../../src/core/lexicon/wordnet.ts'
import { drawAudit } from '../../src/core/project/audits.ts'
import { judge } from '../../src/core/project/judge.ts'
import { step } from '../../src/core/project/log.ts'
import { addSense } from '../../src/core/project/own-lexicon.ts'
import { activateRound, deleteRound } from '../../src/core/project/rounds.ts'
import { rowOf } from '../../src/core/project/texts.ts'
import { withDiscourse } from '../../src/core/systems/best/discourse.ts'
import { negativesFor } from '../../src/core/systems/triplet/negatives.ts'
import { fitTemperature } from '../../src/core/training/calibrate.ts'
import { drawFolds } from '../../src/core/training/folds.ts'
import { train } from '../../src/core/training/train.ts'
import { evaluate } from '../../src/core/views/evaluate.ts'
import { Space } from '../../src/core/views/space.ts'
import {
  CORPUS,
  FLAWED,
  RUN_CANDIDATE,
  RUN_DIRECT,
  RUN_FLOW,
  RUN_MOVE,
  SIMILAR,
  TO_CORRECT,
  TELL_NARRATE
} from '../corpus.ts'
import { addRecords, addSource, emptyProject, item, MINILM, projectWith, recordsOf } from '../support.ts'

const trainSmall = (project, request = {}) =>
  train(project, { device: 'cpu', ...request, options: { encoder: MINILM, ...request.options } }, new Job())
const retrain = (project, request) => train(project, { device: 'cpu', ...request }, new Job())
const predictions = (project, selection) => recordsOf(project, selection).map(({ prediction }) => prediction)
const senses = (project, selection) => predictions(project, selection).map((prediction) => prediction.sense)
const RUNS = CORPUS.filter(({ lemma }) => lemma === 'run')
const TEST = [
  item('The widow [runs] a pharmacy.', 'run', RUN_DIRECT),
  item('The thief [ran] down the street.', 'run', RUN_MOVE)
].map((record) => ({ ...record, split: 'test' }))

async function judgeNew(project, records, sense) {
  const first = project.items().all.length + 1
  await addRecords(project, records)
  judge(
    project,
    'a',
    records.map((_, index) => [first + index, { senses: [sense] }])
  )
}

describe('honest scores', () => {
  test('an item is never predicted from its own tag, also when its sentence stands in another document', async () => {
    const odd = (document) =>
      item('The clerk [ran] the zebra crossing upside down.', 'run', 'run%2:42:04::', {
        document,
        id: `odd ${document}`
      })
    const [plain, twisted] = [
      await projectWith([...RUNS, { ...odd('d0'), gold: [RUN_MOVE] }, { ...odd('d1'), gold: [RUN_MOVE] }]),
      await projectWith([...RUNS, odd('d0'), odd('d1')])
    ]
    for (const project of [plain, twisted]) await trainSmall(project)
    expect(predictions(twisted).slice(-2)).toEqual(predictions(plain).slice(-2))
    expect(predictions(twisted)).not.toEqual(predictions(plain))

    judge(plain, 'a', [[rowOf(plain, 'odd d0'), { senses: [RUN_FLOW] }]])
    const before = predictions(plain).slice(-2)
    await retrain(plain)
    expect(predictions(plain).slice(-2)).toEqual(before)
  })

  test("removing the test items' gold, correcting them or copying them into train changes no prediction", async () => {
    const copies = TEST.map((record) => ({
      ...record,
      text: record.text.replace('.', '!'),
      split: 'train',
      gold: [RUN_FLOW]
    }))
    const [withGold, without] = [
      await projectWith([...RUNS, ...TEST]),
      await projectWith([...RUNS, ...TEST.map((record) => ({ ...record, gold: [] })), ...copies])
    ]
    judge(without, 'a', [[RUNS.length + 1, { senses: [RUN_FLOW] }]])
    await trainSmall(withGold)
    expect((await trainSmall(without)).counts).toEqual({ learned: RUNS.length, judged: 0, leftOut: 1 })
    expect(predictions(without).slice(0, -2)).toEqual(predictions(withGold))
    expect(senses(withGold, { split: 'test' })).toEqual([RUN_DIRECT, RUN_MOVE])
  })

  test("a lexicon's example that becomes an item is forgotten", async () => {
    const project = await projectWith(RUNS)
    await trainSmall(project)
    await addRecords(project, [item('The horse is [running] in the derby', 'run')], { split: 'test' })
    expect((await retrain(project)).kind).toBe('retraining')
    await addSource(project, sourceNamed('starter'), { lemma: 'run', split: 'test' })
    expect((await retrain(project)).kind).toBe('full')
    expect(evaluate(project, { split: 'test' }).f1).toBeLessThan(60)
  })

  test("an audit's items never train", async () => {
    const project = await projectWith([...RUNS, ...SIMILAR])
    await trainSmall(project)
    const { items } = drawAudit(project, project.items().all, { kind: 'untagged', size: 6, seed: 1 })
    const before = predictions(project)
    judge(
      project,
      'a',
      items.map((row) => [row, { senses: [RUN_FLOW], blind: true }])
    )
    expect((await retrain(project)).counts).toMatchObject({ judged: 0, leftOut: 6 })
    expect(predictions(project)).toEqual(before)
  })

  test('folds are by document, or by sentence if there are few', async () => {
    const { all } = (await projectWith(CORPUS)).items()
    const spread = (items) => {
      const { learned, foldsBy } = drawFolds(items, 1)
      return [foldsBy, new Set(items.map(({ row, document }) => `${document.name} ${learned.get(row).fold}`)).size]
    }
    expect(spread(all)).toEqual(['document', 12])
    expect(spread(all.filter(({ document }) => document.name === 'd0'))).toEqual(['sentence', 3])
    expect(sentenceKey('He said, "no".')).toBe(sentenceKey('he said no'))
  })

  test('the temperature makes predictions as sure as they are right', () => {
    const heldOut = Array.from({ length: 400 }, (_, index) => ({
      scores: Float32Array.of(4, 0),
      isRight: index % 4 > 0
    }))
    expect(fitTemperature(heldOut)).toBeCloseTo(4 / Math.log(3), 1)
  })
})

describe('retraining', () => {
  test('changes only the verb whose tags changed, and an undone judgement leaves no trace', async () => {
    const project = await projectWith(FLAWED)
    await trainSmall(project)
    const before = predictions(project)
    expect((await retrain(project)).kind).toBe('retraining')
    expect(predictions(project)).toEqual(before)

    const wrong = FLAWED.filter(({ text, gold }) => text.includes('long story') && gold[0] !== TELL_NARRATE)
    judge(
      project,
      'a',
      wrong.map(({ id }) => [rowOf(project, id), { senses: [TELL_NARRATE] }])
    )
    await retrain(project)
    const moved = predictions(project).flatMap((prediction, index) =>
      prediction.probability === before[index].probability ? [] : FLAWED[index].lemma
    )
    expect(new Set(moved)).toEqual(new Set(['tell']))
    step(project, 'undo')
    const last = await retrain(project)
    expect(predictions(project)).toEqual(before)

    for (const id of [1, last.id]) deleteRound(project, id)
    activateRound(project, 2)
    expect(predictions(project)).toEqual(before)
    expect((await retrain(project)).kind).toBe('retraining')
  })

  test('corrections teach a sense, spare the others, survive a full training, and show as a preview first', async () => {
    const project = await projectWith([...RUNS, ...TEST, ...SIMILAR])
    await trainSmall(project)
    const taught = () => senses(project, { text: 'young lawyer' }).filter((sense) => sense === RUN_FLOW).length
    expect(taught()).toBe(0)
    // No model would choose this sense here unless it was taught.
    await judgeNew(project, TO_CORRECT, RUN_FLOW)
    const { predictions: preview, similar } = await new Space(project).preview(project.items().all.length)
    expect(
      [...preview.values()].filter((own) => own[wordnet.sense(RUN_FLOW).number - 1] > 0.5).length
    ).toBeGreaterThanOrEqual(9)
    expect(similar.every(({ text }) => text.includes('young lawyer')) && similar.length).toBe(6)
    expect(taught()).toBe(0)
    for (const full of [false, true]) {
      expect((await retrain(project, { full })).kind).toBe(full ? 'full' : 'retraining')
      expect(taught()).toBeGreaterThanOrEqual(9)
      expect(senses(project, { split: 'test' })).toEqual([RUN_DIRECT, RUN_MOVE])
    }
  })

  test('a sense that the user adds trains like any other, and a large import trains in full', async () => {
    const project = await projectWith([...RUNS, ...SIMILAR])
    await trainSmall(project)
    const added = addSense(project, {
      lemma: 'run',
      pos: 'verb',
      definition: 'seek a public post',
      examples: [],
      hypernym: wordnet.sense(RUN_CANDIDATE).synset
    })
    await judgeNew(project, TO_CORRECT, added)
    await retrain(project)
    expect(senses(project, { text: 'young lawyer' }).filter((sense) => sense === added).length).toBeGreaterThanOrEqual(
      9
    )
    await addRecords(project, CORPUS)
    expect((await retrain(project)).kind).toBe('full')
  })
})

describe('the ready-made model', () => {
  test('predicts with no tags, and twenty corrections still teach', async () => {
    const project = await projectWith([...TEST, ...SIMILAR])
    expect((await retrain(project)).remark).toContain('ready-made')
    expect(senses(project).slice(0, 3)).toEqual([RUN_DIRECT, RUN_MOVE, RUN_CANDIDATE])
    await judgeNew(project, TO_CORRECT, RUN_FLOW)
    await retrain(project)
    expect(senses(project).slice(0, 12)).toEqual([RUN_DIRECT, RUN_MOVE, ...Array(10).fill(RUN_FLOW)])
  })

  test('has not learned the starter corpus, and is not used on sentences that it has learned', async () => {
    const [starter, learned] = [emptyProject(), emptyProject()]
    await addSource(starter, sourceNamed('starter'))
    expect((await retrain(starter)).remark).toBe('It starts from the ready-made model.')
    expect(evaluate(starter, {}).f1).toSatisfy((f1) => f1 > 40 && f1 < 85)
    await addSource(learned, sourceNamed('wordnet-examples'), { lemma: 'give' })
    expect((await retrain(learned)).remark).toBeNull()
  })
})

describe('other systems', () => {
  test('mfs counts the train tags, and takes the first sense without any', async () => {
    const project = await projectWith([
      ...RUNS.filter(({ gold }) => gold[0] === RUN_DIRECT),
      item('We [told] them.', 'tell')
    ])
    await retrain(project, { system: 'mfs' })
    expect(new Set(senses(project))).toEqual(new Set([RUN_DIRECT, 'tell%2:32:04::']))
    await expect(retrain(project, { system: 'mfs', options: { negatives: 'any' } })).rejects.toThrow(
      'no option --negatives'
    )
  })

  test('triplet learns, on the CPU and through WebGPU', async () => {
    const project = await projectWith(CORPUS)
    await trainSmall(project, { system: 'triplet' })
    expect(evaluate(project, {}).f1).toBeGreaterThan(60)
    const small = await projectWith([...RUNS.slice(0, 16), ...TEST])
    const probabilities = []
    for (const device of ['cpu', 'webgpu']) {
      await trainSmall(small, {
        system: 'triplet',
        device,
        folds: false,
        options: { precision: 'int8', width: 16 }
      })
      probabilities.push(predictions(small, { split: 'test' }).map(({ probability }) => probability))
    }
    expect(probabilities[1]).toEqual(probabilities[0].map((probability) => expect.closeTo(probability, 2)))
  })

  test('neither of two right senses is ever a negative, and siblings have a fallback', () => {
    const make = wordnet.candidates({ lemma: 'make', pos: 'verb' })
    const numbers = (right, options) =>
      negativesFor(
        wordnet,
        { lemma: 'make', pos: 'verb', senses: right.map((number) => make[number - 1].id) },
        { threshold: 0.7, fallback: 'skip', ...options },
        make.map(({ synset }) => synset)
      ).map((synset) => make.findIndex((sense) => sense.synset === synset) + 1)
    for (const negatives of ['lemma', 'siblings', 'nearest', 'confusions'])
      expect(numbers([2, 18], { negatives }).filter((number) => number === 2 || number === 18)).toEqual([])
    expect(numbers([2], { negatives: 'siblings' })).toContain(18)
    expect(numbers([1], { negatives: 'siblings' })).toEqual([])
    expect(numbers([1], { negatives: 'siblings', fallback: 'lemma' })).toHaveLength(48)
    expect(numbers([8], { negatives: 'nearest' })).toEqual([5])
  })

  test('a doubtful use follows the others in its document, and only those', () => {
    const uses = [1, 1, 1, 2].map((document) => ({ lemma: 'run', pos: 'verb', document }))
    const scores = withDiscourse(
      uses,
      [
        [5, 0],
        [5, 0],
        [0, 0.5],
        [0, 0.5]
      ].map((own) => Float32Array.from(own))
    )
    expect(scores.map(([first, second]) => first > second)).toEqual([true, true, true, false])
  })
})
