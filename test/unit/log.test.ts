import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { addTarget, changeTarget, judge } from '../../src/core/project/judge.ts'
import { readLog, step } from '../../src/core/project/log.ts'
import { Project } from '../../src/core/project/project.ts'
import { currentJudgements } from '../../src/core/project/settle.ts'
import { lemmaChoices, reviewItem } from '../../src/core/views/review.ts'
import { summary } from '../../src/core/views/summary.ts'
import { RUN_DIRECT, RUN_FLOW, RUN_MOVE } from '../corpus.ts'
import { item, projectWith, recordsOf } from '../support.ts'

const threeRuns = () => projectWith(['We', 'They', 'You'].map((subject) => item(`${subject} [ran].`, 'run', RUN_MOVE)))
const state = (project, row = 1) => [project.items().at(row).status, ...project.items().at(row).tag]

describe('what settles an item', () => {
  test('one judgement does, until someone contradicts it; an adjudicator ends that and the minority stays', async () => {
    const project = await threeRuns()
    judge(project, 'a', [[1, { senses: ['4'] }]])
    expect(state(project)).toEqual(['judged', RUN_DIRECT])
    judge(project, 'b', [[1, { senses: [RUN_FLOW] }]])
    expect(state(project)).toEqual(['disputed'])
    judge(project, 'c', [[1, { senses: [RUN_FLOW], adjudicates: true }]])
    expect(state(project)).toEqual(['judged', RUN_FLOW])
    expect(recordsOf(project)[0]).toMatchObject({ gold: [RUN_MOVE], judgements: { length: 3 } })
  })

  test('stricter rules leave the gold until they are met', async () => {
    const project = await threeRuns()
    const under = (rule) => (project.revise(() => project.set('rule', rule)), state(project))
    judge(project, 'a', [[1, { senses: [RUN_DIRECT] }]])
    expect(under('several')).toEqual(['gold', RUN_MOVE])
    judge(project, 'b', [[1, { senses: [RUN_DIRECT] }]])
    expect(under('several')).toEqual(['judged', RUN_DIRECT])
    expect(under('adjudicator')).toEqual(['gold', RUN_MOVE])
  })

  test('a flag takes the tag away, and a bad judgement records nothing', async () => {
    const project = await threeRuns()
    judge(project, 'a', [[1, { flag: 'context' }]])
    expect(state(project)).toEqual(['flagged'])
    expect(() =>
      judge(project, 'a', [
        [2, { senses: [RUN_FLOW] }],
        [3, { senses: ['walk%2:38:00::'] }]
      ])
    ).toThrow('is not a sense of the verb "run"')
    expect(state(project, 2)).toEqual(['gold', RUN_MOVE])
    expect(() => project.database.exec('DELETE FROM log')).toThrow('append-only')
  })
})

describe('targets', () => {
  test('changing the lemma changes the candidates and ends the old judgements, and undo brings all back', async () => {
    const project = await projectWith([item('We [saw] planks every morning.', 'see', '1')])
    expect(
      lemmaChoices(project, ['saw'])
        .filter(({ pos }) => pos === 'verb')
        .map(({ lemma }) => lemma)
    ).toEqual(['see', 'saw'])
    judge(project, 'a', [[1, { flag: 'wrong-lemma' }]])
    changeTarget(project, 'a', 1, { lemma: 'saw', pos: 'verb', spans: [[3, 6]] })
    expect(reviewItem(project, 1, 'a', false)).toMatchObject({
      status: 'untagged',
      candidates: [{ id: 'saw%2:35:00::' }]
    })
    step(project, 'undo')
    expect(reviewItem(project, 1, 'a', false)).toMatchObject({ status: 'flagged', lemma: 'see' })
  })

  test('a phrasal verb can be made plain, and a target can be added once', async () => {
    const project = await projectWith([item('They [called] the coach [off] the field.', 'call_off')])
    changeTarget(project, 'a', 1, { lemma: 'call', pos: 'verb', spans: [[5, 11]] })
    const coach = { lemma: 'coach', pos: 'noun', spans: [[16, 21]] }
    expect([addTarget(project, 1, coach), addTarget(project, 1, coach)]).toEqual([2, 2])
    expect(recordsOf(project)).toMatchObject([{ lemma: 'call', spans: [[5, 11]] }, coach])
  })
})

describe('undo', () => {
  const SENSES = [RUN_MOVE, RUN_DIRECT, RUN_FLOW]
  const edit = fc.record({
    rows: fc.subarray([1, 2, 3], { minLength: 1 }),
    senses: fc.subarray(SENSES, { minLength: 1 })
  })

  test('any run of judgements, undos, redos and restarts acts like an editor, and the log only grows', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(edit, fc.constantFrom('undo', 'undo', 'redo', 'restart')), { maxLength: 30, size: 'max' }),
        async (commands) => {
          let project = await threeRuns()
          let [done, undone, length] = [[[[RUN_MOVE], [RUN_MOVE], [RUN_MOVE]]], [], 0]
          for (const command of commands) {
            if (command === 'restart') project = (project.close(), new Project(project.file))
            else if (typeof command === 'object') {
              judge(
                project,
                'a',
                command.rows.map((row) => [row, { senses: command.senses }])
              )
              done.push(done.at(-1).map((tag, at) => (command.rows.includes(at + 1) ? command.senses : tag)))
              undone = []
            } else if (command === 'undo' ? done.length === 1 : undone.length === 0)
              expect(() => step(project, command)).toThrow('nothing to')
            else {
              step(project, command)
              if (command === 'undo') undone.push(done.pop())
              else done.push(undone.pop())
            }
            expect(project.items().all.map(({ tag }) => tag)).toEqual(done.at(-1))
            expect(readLog(project, 'position > ?', 0).length).toBeGreaterThanOrEqual(length)
            length = project.items().moment.logPosition
          }
          const log = readLog(project, 'item = ?', 1)
          for (const order of fc.sample(fc.shuffledSubarray(log, { minLength: log.length }), { seed: 5, numRuns: 3 }))
            expect(currentJudgements(order)).toEqual(currentJudgements(log))
          project.close()
        }
      ),
      { seed: 4, numRuns: 40 }
    ))

  test("it leaves a colleague's judgement alone, and another connection sees each change", async () => {
    const project = await threeRuns()
    const other = new Project(project.file)
    judge(project, 'a', [[1, { senses: [RUN_FLOW] }]])
    judge(other, 'b', [[2, { senses: [RUN_FLOW] }]])
    expect(summary(project).newJudgements).toBe(2)
    step(project, 'undo', 'a')
    expect([state(other, 1), state(other, 2)]).toEqual([
      ['gold', RUN_MOVE],
      ['judged', RUN_FLOW]
    ])
    expect(summary(other).newJudgements).toBe(1)
  })
})
