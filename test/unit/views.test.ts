import { describe, expect, test } from 'vitest'
import { textInput } from '../../src/core/input.ts'
import { wordnet } from '../../src/core/lexicon/wordnet.ts'
import { importAnswers } from '../../src/core/project/answers.ts'
import { drawAudit } from '../../src/core/project/audits.ts'
import { judge, setField } from '../../src/core/project/judge.ts'
import { activateRound, deleteRound } from '../../src/core/project/rounds.ts'
import { groupSenses, mergeSenses, senseGroups, separateSenses } from '../../src/core/project/sense-groups.ts'
import { takeSnapshot } from '../../src/core/project/snapshots.ts'
import { report } from '../../src/core/report/report.ts'
import { auditResults } from '../../src/core/views/audit-results.ts'
import { compareRounds } from '../../src/core/views/compare.ts'
import { concordance, crossTable } from '../../src/core/views/concordance.ts'
import { contrast } from '../../src/core/views/contrast.ts'
import { evaluate, slices } from '../../src/core/views/evaluate.ts'
import { neighbourhood } from '../../src/core/views/neighbourhood.ts'
import { overview } from '../../src/core/views/overview.ts'
import { queueOf } from '../../src/core/views/queues.ts'
import { reviewItem } from '../../src/core/views/review.ts'
import { search } from '../../src/core/views/search.ts'
import { CORPUS, RUN_DIRECT, RUN_FLOW, RUN_MOVE } from '../corpus.ts'
import { item, projectWith } from '../support.ts'

/** Adds answers as a round and makes it the active one. */
async function answer(project, answers, name = 'system') {
  const { round } = await importAnswers(
    project,
    textInput(
      'answers.key',
      Object.entries(answers)
        .map((pair) => pair.join(' '))
        .join('\n')
    ),
    name
  )
  activateRound(project, round)
  return round
}

/** Four uses of `run`, all tagged as moving. The answers have the first two right. */
async function fourRuns(split = 'train') {
  const texts = ['Zoe [ran] home.', 'Al [ran] <b>away</b>.', 'We [run] a shop.', 'They [run] banks.']
  const project = await projectWith(
    texts.map((text, index) => item(text, 'run', RUN_MOVE, { id: 'abcd'[index], split }))
  )
  await answer(project, { a: RUN_MOVE, b: RUN_MOVE, c: RUN_DIRECT, d: RUN_DIRECT })
  return project
}
const queue = (project, name, selection = {}) => queueOf(project, name, selection, 'me').items.map(({ row }) => row)

describe('scores', () => {
  test('either of two gold senses is right, shared answers share the credit, and slices add up', async () => {
    const project = await projectWith([
      item('We [watch] it.', 'watch', ['watch%2:41:00::', 'watch%2:39:00::'], { id: 'a' }),
      item('We [run].', 'run', RUN_MOVE, { id: 'b' }),
      item('We [call off] it.', 'call_off', 'call_off%2:41:00::', { id: 'c' })
    ])
    await answer(project, { a: 'watch%2:41:00::', b: `${RUN_MOVE} run%2:38:04::`, z: RUN_MOVE })
    expect(evaluate(project, {})).toMatchObject({ items: 3, precision: 75, recall: 50, f1: 60, unanswered: 1 })
    expect(queue(project, 'errors')).toEqual([2])
    const parts = slices(project, {}, 'lemma')
    expect(parts.reduce((sum, { recall, items }) => sum + recall * items, 0) / 3).toBe(50)
    for (const { value, items } of parts) expect(concordance(project, { where: { lemma: value } })).toHaveLength(items)
  })

  test("correcting or flagging the model's test errors moves only the marked score, but a blind judgement counts", async () => {
    const project = await fourRuns('test')
    judge(project, 'me', [
      [3, { senses: [RUN_DIRECT] }],
      [4, { flag: 'discuss' }]
    ])
    expect(evaluate(project, { split: 'test' })).toMatchObject({
      items: 4,
      f1: 50,
      againstAllTags: { items: 3, f1: 100 }
    })
    judge(project, 'me', [[3, { senses: [RUN_DIRECT], blind: true, queue: 'errors' }]])
    expect(evaluate(project, { split: 'test' }).f1).toBe(50)
    judge(project, 'me', [[3, { senses: [RUN_DIRECT], blind: true, queue: 'random' }]])
    expect(evaluate(project, { split: 'test' }).f1).toBe(75)
  })

  test("the baseline does not count an item's own tag", async () => {
    const project = await projectWith([
      item('We [run] a shop.', 'run', RUN_DIRECT),
      item('They [run] banks.', 'run', RUN_DIRECT, { split: 'test' })
    ])
    expect(slices(project, {}, 'frequency')).toMatchObject([
      { value: 'most frequent', baseline: 100 },
      { value: 'unseen', baseline: 0 }
    ])
  })

  test('groups give a coarse score with its own baseline, and can be taken apart', async () => {
    const project = await fourRuns()
    mergeSenses(project, [[RUN_MOVE, RUN_FLOW]])
    expect(evaluate(project, {})).toMatchObject({ f1: 50, coarse: { f1: 50 } })
    await groupSenses(project, textInput('groups.csv', `sense,group\n${RUN_FLOW},x\n${RUN_DIRECT},x\n`), [])
    expect(evaluate(project, {})).toMatchObject({ f1: 50, coarse: { f1: 100, baseline: 100 } })
    separateSenses(project, [RUN_MOVE])
    expect([...senseGroups(project).keys()].toSorted()).toEqual([RUN_FLOW, RUN_DIRECT])
    await groupSenses(project, 'lexicographer-files', project.items().all, true)
    expect(senseGroups(project).get(RUN_FLOW)).toBe(RUN_MOVE)
    expect(senseGroups(project).get(RUN_DIRECT)).not.toBe(RUN_MOVE)
  })

  test('a better model and moved tags are two numbers', async () => {
    const project = await fourRuns()
    judge(project, 'me', [[3, { senses: [RUN_DIRECT] }]])
    const second = await answer(project, { a: RUN_MOVE, b: RUN_MOVE, c: RUN_DIRECT, d: RUN_MOVE })
    expect(compareRounds(project, {}, 1, second)).toMatchObject({
      model: { fixed: 1, broken: 0, gain: 25 },
      untouched: { items: 3, fixed: 1 },
      tags: { changed: [3], scoreThen: 50, gain: 25 }
    })
    takeSnapshot(project, 'paper')
    judge(project, 'me', [[1, { senses: [RUN_FLOW] }]])
    activateRound(project, 1)
    expect(evaluate(project, { snapshot: 'paper' })).toMatchObject({ round: second, f1: 100 })
    expect(() => deleteRound(project, second)).toThrow('needs round')
  })

  test("each relation's share stands beside chance", async () => {
    const { kinships, confusions } = overview(await fourRuns(), {})
    expect(confusions).toMatchObject([
      { tag: { id: RUN_MOVE }, predicted: { id: RUN_DIRECT }, count: 2, relation: 'unrelated' }
    ])
    expect(kinships.at(-1)).toMatchObject({
      share: 100,
      chance: expect.toSatisfy((chance) => chance > 50 && chance < 90)
    })
    expect(kinships.reduce((sum, { chance }) => sum + chance, 0)).toBeCloseTo(100)
  })
})

describe('queues', () => {
  test('judged items leave, and test items come only if asked for or if there is nothing else', async () => {
    const project = await projectWith(
      ['train', 'test'].map((split) => item(`We [run] a ${split}.`, 'run', RUN_MOVE, { id: split, split }))
    )
    await answer(project, { train: RUN_DIRECT, test: RUN_DIRECT })
    expect([queue(project, 'errors'), queue(project, 'errors', { split: 'test' })]).toEqual([[1], [2]])
    judge(project, 'me', [[1, { senses: [RUN_MOVE] }]])
    expect(queue(project, 'errors')).toEqual([])
    expect(queue(await fourRuns('test'), 'errors')).toEqual([3, 4])
  })

  test('a tag that every system doubts is the first suspect', async () => {
    const project = await fourRuns()
    await answer(project, { a: RUN_MOVE, c: RUN_MOVE, d: RUN_DIRECT }, 'second')
    await answer(project, { a: RUN_FLOW, c: RUN_DIRECT, d: RUN_DIRECT }, 'third')
    expect(queue(project, 'suspects')).toEqual([4, 3])
  })

  test('an audit is blind, stays out of other queues, and counts blind judgements only', async () => {
    const project = await fourRuns()
    expect(drawAudit(project, project.items().all, { kind: 'gold', size: 4, seed: 1 }).items).toEqual(
      queue(project, 'audit')
    )
    expect(queue(project, 'errors')).toEqual([])
    const shown = reviewItem(project, 3, 'me', false)
    expect(shown).toMatchObject({ isBlind: true, gold: [], tag: [], answer: [] })
    expect(shown.candidates.every(({ uses, probability }) => uses === null && probability === null)).toBe(true)
    judge(project, 'me', [
      [1, { senses: [RUN_MOVE], blind: true }],
      [3, { senses: [RUN_DIRECT], blind: true }],
      [4, { senses: [RUN_DIRECT] }]
    ])
    expect(auditResults(project)).toMatchObject([{ judged: 2, result: { share: 50 } }])
  })

  test('an example that is the item itself is hidden', async () => {
    const project = await projectWith([item('The children [ran] to the store.', 'run', RUN_MOVE)])
    expect(wordnet.synset(wordnet.sense(RUN_MOVE).synset).examples).toContain('The children ran to the store')
    expect(reviewItem(project, 1, 'me', false).candidates[0].examples).not.toContain('The children ran to the store')
  })
})

describe('exploring', () => {
  test('the concordance sorts and filters', async () => {
    const project = await fourRuns()
    const rows = (...args) => [...concordance(project, ...args)]
    expect([
      rows({}, 'left'),
      rows({}, 'right'),
      rows({ text: 'SHOP' }),
      rows({ where: { predicted: RUN_DIRECT } }, 'corpus', true)
    ]).toEqual([[2, 4, 3, 1], [3, 2, 4, 1], [3], [4, 3]])
  })

  test('a table against a field counts tags and predictions apart', async () => {
    const project = await fourRuns()
    setField(project, 'me', [3, 4], 'construction', 'transitive')
    expect(crossTable(project, { lemma: 'run', pos: 'verb' }, 'field:construction')).toMatchObject({
      values: ['', 'transitive'],
      rows: [
        {
          cells: [
            { tagged: 2, predicted: 2 },
            { tagged: 2, predicted: 0 }
          ]
        },
        {
          cells: [
            { tagged: 0, predicted: 0 },
            { tagged: 0, predicted: 2 }
          ]
        }
      ]
    })
  })

  test('search finds forms, keys and glosses', async () => {
    const project = await fourRuns()
    expect(search(project, 'ran')[0]).toMatchObject({ lemma: 'run', pos: 'verb', items: 4 })
    expect(search(project, 'RUN%2:41:02')).toMatchObject([{ sense: { number: 4 } }])
    expect(search(project, 'move fast feet').map(({ sense }) => sense?.id)).toContain(RUN_MOVE)
  })

  test('two senses show their own objects, and the graph has each kind of neighbour', async () => {
    const project = await projectWith(CORPUS)
    const [moving, directing] = contrast(project, {}, [RUN_MOVE, RUN_DIRECT]).sides
    expect(directing.objects.map(({ word }) => word)).toEqual(expect.arrayContaining(['bakery', 'hotel']))
    expect(moving.particles.map(({ word }) => word)).toEqual(expect.arrayContaining(['down', 'across']))
    const kinds = (key) => neighbourhood(project, {}, wordnet.sense(key).synset).groups.map(({ name }) => name)
    expect([...kinds('kill%2:35:00::'), ...kinds('breathe%2:29:00::'), ...kinds('rise%2:38:00::')]).toEqual(
      expect.arrayContaining([
        'hypernyms',
        'siblings',
        'troponyms',
        'verb group',
        'entails',
        'causes',
        'antonyms',
        'derived forms'
      ])
    )
    expect(neighbourhood(project, {}, wordnet.sense(RUN_MOVE).synset).centre.uses).toBe(48)
  })

  test('the report needs nothing else, and markup in a sentence stays text', async () => {
    const project = await fourRuns()
    await answer(project, { a: RUN_MOVE, b: RUN_FLOW })
    const page = report(project, {})
    expect(page).toContain('&#60;b&#62;away')
    expect(page).toMatch(/<h2>Methods<\/h2>/)
    expect(page).not.toMatch(/<script|src=|href=/)
  })
})
