import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { valueOf } from '../../src/core/findings.ts'
import { CORPUS, RUN_DIRECT, RUN_FLOW, RUN_MOVE } from '../corpus.ts'
import { cli, fixture, item, jsonLines, MINILM, run, scratch } from '../support.ts'

function projectOf(records) {
  const project = scratch('verbs.troponym')
  cli('new', project)
  cli('import', project, scratch('items.jsonl', jsonLines(records)))
  return project
}

const byName = ({ columns, rows }) =>
  Object.fromEntries(
    rows.map((cells) => [cells[0], Object.fromEntries(cells.map((cell, at) => [columns[at].header, valueOf(cell)]))])
  )

test('hard-negatives trains every arm, and writes its table and maps', () => {
  const records = CORPUS.map((record) => ({ ...record, split: /d1[01]/.test(record.document) ? 'test' : 'train' }))
  const [project, out] = [projectOf(records), scratch('findings')]
  const { tables, plots, summary } = cli(
    'experiment',
    'hard-negatives',
    project,
    '--out',
    out,
    '--encoder',
    MINILM,
    '--seeds',
    2,
    '--width',
    32,
    '--lemmas',
    'tell',
    '--device',
    'cpu'
  )
  const arms = byName(tables[0])
  expect(Object.keys(arms)).toHaveLength(8)
  for (const name of ['same lemma', 'current confusions', 'cross-entropy'])
    expect(arms[name].F1, name).toBeGreaterThan(arms['no training'].F1)
  expect(arms['same lemma']['hard negatives']).toBe(260)
  expect(arms['siblings only']['hard negatives']).toBeLessThan(260)
  expect(arms['siblings, else same lemma']['hard negatives']).toBe(arms['siblings only']['hard negatives'])
  expect(summary[0]).toMatch(/260 items with 2 seeds.* 52 test items.* width 32/)
  expect(plots[0].panels.map(({ points }) => points.length)).toEqual(Array(8).fill(18))
  expect(fs.readdirSync(out).toSorted()).toEqual([
    'arms.csv',
    'arms.tex',
    'findings.json',
    'index.html',
    'maps-of-tell.svg'
  ])
  expect(cli('rounds', project)).toEqual([])
})

test("the leaderboard keeps ours apart from others' answers, and what outvotes the gold is a suspect", () => {
  const tests = [RUN_MOVE, RUN_DIRECT, RUN_FLOW].map((gold, at) =>
    item(`It [ran] ${at}.`, 'run', gold, { id: `t${at}`, split: 'test' })
  )
  const project = projectOf([item('We [ran] home.', 'run', RUN_MOVE), ...tests])
  for (const [name, last] of [
    ['ims', RUN_MOVE],
    ['<b>other', RUN_DIRECT]
  ])
    cli('import', project, scratch('answers.key', `t0 ${RUN_MOVE}\nt1 ${RUN_DIRECT}\nt2 ${last}\n`), '--answers', name)
  const out = scratch('board')
  const { tables } = cli('experiment', 'leaderboard', project, '--systems', 'ims', '--out', out)
  const named = (title) => tables.find((table) => table.title.startsWith(title))
  expect(byName(tables[0])).toMatchObject({
    ims: { F1: expect.closeTo(33.3, 1), 'built after': 'Zhong and Ng 2010', 'published, verbs': 55.1 },
    'ims (imported answers)': { F1: expect.closeTo(66.7, 1), 'built after': '', 'published, verbs': null }
  })
  expect(named('Items by').rows.map(([, { opens }]) => opens.rows)).toEqual([[4], [], [3], [2]])
  expect(named('Systems that err').rows[0].map(valueOf)).toEqual(['ims (imported answers)', 'ims', 1, 50])
  expect(cli('queue', project, 'suspects', '--split', 'test').map(({ id }) => id)).toEqual(['t2'])
  expect(fs.readFileSync(path.join(out, 'index.html'), 'utf8')).not.toContain('<b>other')

  const taken = path.dirname(scratch('index.html', 'mine'))
  expect(run(['experiment', 'leaderboard', project, '--out', taken]).stderr).toContain('Choose an empty one')
})

test('architectures trains an encoder and a decoder, and each beats its untrained start', () => {
  const records = CORPUS.filter(({ lemma }) => lemma === 'tell').map((record) => ({
    ...record,
    split: /d1[01]/.test(record.document) ? 'test' : 'train'
  }))
  const encoders = ['tiny-deberta', 'tiny-llama'].map(fixture).join()
  const { tables, plots } = cli(
    'experiment',
    'architectures',
    projectOf(records),
    '--encoders',
    encoders,
    '--passes',
    4,
    '--rate',
    0.01,
    '--context',
    30,
    '--device',
    'cpu'
  )
  const results = byName(tables[0])
  expect(Object.values(results).map(({ kind }) => kind)).toEqual(['encoder', 'decoder'])
  for (const result of Object.values(results))
    expect(result['by item']).toBeGreaterThan(Math.max(result.untrained, result.chance))
  expect(byName(tables[2])['tiny-llama']['tiny-deberta']).toBeTypeOf('number')
  expect(plots[0].panels.map(({ points }) => points.length)).toEqual([2, 2])
})
