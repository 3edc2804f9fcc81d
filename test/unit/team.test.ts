import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { addTarget, changeTarget, judge } from '../../src/core/project/judge.ts'
import { batches, step, toggleBatch } from '../../src/core/project/log.ts'
import { addSense } from '../../src/core/project/own-lexicon.ts'
import { Project } from '../../src/core/project/project.ts'
import { mergeSenses } from '../../src/core/project/sense-groups.ts'
import { setSenseNote } from '../../src/core/project/sense-notes.ts'
import { assign, merge } from '../../src/core/project/tasks.ts'
import { agreement } from '../../src/core/views/agreement.ts'
import { queueOf } from '../../src/core/views/queues.ts'
import { reviewItem } from '../../src/core/views/review.ts'
import { CORPUS, RUN_DIRECT, RUN_FLOW, RUN_MOVE } from '../corpus.ts'
import { item, projectWith, recordsOf, scratch } from '../support.ts'

const RUNS = CORPUS.filter(({ lemma }) => lemma === 'run')
const tasksFor = (project, options) =>
  assign(
    project,
    project.items().all,
    { annotators: ['first', 'second'], overlap: 0, seed: 1, ...options },
    path.dirname(scratch('x'))
  ).map(({ file }) => new Project(file))
const ids = (project) => new Set(recordsOf(project).map(({ id }) => id))

/** Two colleagues judge the same four items, and differ on the last. */
async function returnedTasks() {
  const project = await projectWith(RUNS.slice(0, 4))
  const tasks = tasksFor(project, { size: 4, overlap: 4 })
  tasks.forEach((task, index) =>
    judge(
      task,
      task.setting('task').annotator,
      [RUN_MOVE, RUN_MOVE, RUN_DIRECT, index ? RUN_FLOW : RUN_MOVE].map((sense, at) => [at + 1, { senses: [sense] }])
    )
  )
  return { project, tasks, files: tasks.map(({ file }) => file) }
}

describe('task files', () => {
  test('they have their size and overlap, the guidelines and added senses, and no gold', async () => {
    const project = await projectWith(RUNS)
    const added = addSense(project, {
      lemma: 'run',
      pos: 'verb',
      definition: 'a sense of our own',
      examples: [],
      hypernym: null
    })
    setSenseNote(project, added, 'Use it rarely.')
    const [first, second] = tasksFor(project, { size: 20, overlap: 0.25 })
    expect([ids(first).size, ids(first).intersection(ids(second)).size]).toEqual([20, 5])
    const [third] = tasksFor(project, { annotators: ['third'], size: 20, overlap: 5 })
    expect(ids(third).intersection(ids(first).union(ids(second))).size).toBe(5)
    expect(reviewItem(first, 1, 'first', false)).toMatchObject({
      isBlind: true,
      candidates: expect.arrayContaining([expect.objectContaining({ id: added, note: 'Use it rarely.' })])
    })
    first.close()
    expect(fs.readFileSync(first.file, 'latin1')).not.toMatch(/run%2|early|late"/)
  })

  test('they merge in any order, and twice without harm', async () => {
    const { project, tasks, files } = await returnedTasks()
    changeTarget(tasks[0], 'first', 1, { lemma: 'run', pos: 'verb', spans: [[0, 7]] })
    const own = addSense(tasks[1], {
      lemma: 'catch',
      pos: 'verb',
      definition: 'be in time for',
      examples: [],
      hypernym: null
    })
    judge(tasks[1], 'second', [
      [addTarget(tasks[1], 1, { lemma: 'catch', pos: 'verb', spans: [[25, 30]] }), { senses: [own] }]
    ])
    const other = await projectWith(RUNS.slice(0, 4))
    expect([...files, files[0]].map((file) => merge(project, file))).toEqual([5, 5, 0])
    for (const file of files.toReversed()) merge(other, file)
    expect(recordsOf(other)).toEqual(recordsOf(project))
    expect(recordsOf(project).map(({ tag }) => tag)).toEqual([[RUN_MOVE], [RUN_MOVE], [RUN_DIRECT], [], [own]])
    expect(recordsOf(project)[0].spans).toEqual([[0, 7]])

    step(tasks[1], 'undo')
    expect(merge(project, files[1])).toBe(1)
    expect(recordsOf(project)[4].tag).toEqual([])
  })

  test("one annotator's batch can be taken back and restored, and a stranger's file is refused", async () => {
    const { project, files } = await returnedTasks()
    for (const file of files) merge(project, file)
    const { id } = batches(project).find(({ annotator }) => annotator === 'second')
    toggleBatch(project, id, 'me')
    expect([merge(project, files[1]), project.items().at(4).tag]).toEqual([0, [RUN_MOVE]])
    toggleBatch(project, id, 'me')
    expect(project.items().at(4).status).toBe('disputed')
    const stranger = await projectWith([item('It [ran].', 'run', [], { id: RUNS[0].id })])
    expect(() => merge(stranger, files[0])).toThrow('not from this project')
    expect(batches(stranger)).toEqual([])
  })
})

test('agreement counts blind judgements, fine and coarse, and adjudication leaves it as it was', async () => {
  const { project, files } = await returnedTasks()
  for (const file of files) merge(project, file)
  expect(queueOf(project, 'disputed', {}, 'me').items.map(({ row }) => row)).toEqual([4])
  judge(project, 'me', [
    [4, { senses: [RUN_MOVE], adjudicates: true }],
    [1, { senses: [RUN_FLOW] }]
  ])
  expect(queueOf(project, 'disputed', {}, 'me').items.map(({ row }) => row)).toEqual([1])
  mergeSenses(project, [[RUN_MOVE, RUN_FLOW]])
  expect(agreement(project, {})).toMatchObject({
    items: 4,
    annotators: ['first', 'second'],
    fine: { raw: { value: 0.75 }, pairs: [{ cohen: { value: expect.closeTo(5 / 9) } }] },
    coarse: { fleiss: { value: 1 } }
  })
  expect(agreement(project, {}, { all: true }).annotators).toEqual(['first', 'me', 'second'])
})
