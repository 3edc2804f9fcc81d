import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { CORPUS, FLAWED, RUN_DIRECT, RUN_MOVE, TELL_NARRATE } from '../corpus.ts'
import { CLI, cli, jsonLines, MINILM, parseLines, run, scratch } from '../support.ts'

const project = scratch('verbs.troponym')
const percent = expect.toSatisfy((value) => value >= 0 && value <= 100)

describe('the loop', () => {
  test('import, train, see errors, correct, retrain, undo', () => {
    cli('new', project)
    const [train, held] = [FLAWED.slice(0, -26), FLAWED.slice(-26)].map((records) =>
      scratch('items.jsonl', jsonLines(records))
    )
    expect(cli('import', project, train)).toMatchObject({ added: 286, skipped: 0, unresolved: 0 })
    cli('import', project, held, '--split', 'test')
    expect(cli('train', project, '--encoder', MINILM, '--device', 'cpu')).toMatchObject({
      round: 1,
      device: 'cpu',
      seconds: expect.any(Number)
    })
    expect(cli('evaluate', project)).toMatchObject({
      items: 26,
      precision: percent,
      recall: percent,
      f1: expect.toSatisfy((f1) => f1 > 90),
      interval: [percent, percent],
      baseline: percent
    })
    expect(cli('confusions', project, '--lemma', 'tell')).toEqual([
      {
        lemma: 'tell',
        pos: 'verb',
        tag: 'tell%2:32:04::',
        predicted: TELL_NARRATE,
        count: 3,
        relation: expect.any(String)
      }
    ])

    const errors = cli('queue', project, 'errors', '--lemma', 'tell')
    expect(
      cli(
        'judge',
        project,
        '--file',
        scratch('fixed.key', errors.map(({ id, prediction }) => `${id} ${prediction.sense}\n`).join(''))
      )
    ).toEqual({ judged: 3 })
    expect(cli('queue', project, 'errors', '--lemma', 'tell')).toEqual([])
    expect(cli('train', project, '--device', 'cpu')).toMatchObject({ round: 2, kind: 'retraining', judged: 3 })
    expect(parseLines(run(['export', project, '--changes']).stdout)).toHaveLength(3)
    expect(cli('undo', project)).toEqual({ items: 3 })
    expect(
      run(['export', project, '--format', 'key', '--lemma', 'tell', '--split', 'train'])
        .stdout.split('\n')
        .filter((line) => line.endsWith(TELL_NARRATE))
    ).toHaveLength(30)
  })

  test('score counts unanswered and unknown items', () => {
    const gold = scratch('gold.key', `a watch%2:39:00::\nb ${RUN_MOVE}\nc call_off%2:41:00::\na watch%2:41:00::\n`)
    const answers = scratch('answers.key', `a watch%2:41:00::\nb ${RUN_MOVE} run%2:38:04::\nz ${RUN_MOVE}\n`)
    expect(cli('score', gold, answers)).toEqual({
      items: 3,
      precision: 75,
      recall: 50,
      f1: 60,
      unanswered: ['c'],
      unknown: ['z']
    })
    expect(cli('score', gold, answers, '--lemma', 'watch')).toMatchObject({ items: 1, f1: 100, unknown: [] })
  })

  test.each([
    [['evaluate', 'nowhere.troponym'], 'There is no project'],
    [['judge', project, 'd0.0', 'walk%2:38:00::'], 'is not a sense of the verb'],
    [['import', project, 'nothing'], 'There is no file or folder'],
    [['train', project, '--system', 'oracle'], 'There is no system'],
    [['queue', project, 'errors', '--limit', 'many'], 'whole number'],
    [['tag', '--pos', 'all'], 'covers verbs only']
  ])('a failure is one line: %j', (args, cause) => {
    const { status, stdout, stderr } = run(args)
    expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([1, '', [expect.stringContaining(cause)]])
  })

  test('every other command runs', () => {
    const task = scratch('task.troponym')
    const commands = [
      ['senses', 'ran'],
      ['systems'],
      ['status', project],
      ['rounds', project],
      ['compare', project, 1, 2],
      ['snapshot', project, 'paper'],
      ['report', project, '--snapshot', 'paper', '--out', scratch('report.html')],
      ['groups', project, '--from', 'verb-groups'],
      ['guideline', project, RUN_MOVE, 'On foot.'],
      ['field', project, 'metaphor', 'yes', 'd0.0'],
      ['target', project, 'd0.0', '--spans', '4-12'],
      ['add-sense', project, 'run', 'a new one', '--hypernym', RUN_MOVE],
      ['audit', project, '--draw', 'gold', '--size', 2],
      ['assign', project, '--annotator', 'first', '--size', 3, '--out', task],
      ['merge', project, task],
      ['agreement', project, '--rounds', '1,2'],
      ['rule', project],
      ['undo', project],
      ['redo', project]
    ]
    for (const args of commands)
      expect(run(args), args[0]).toMatchObject({ status: 0, stdout: expect.stringMatching(/\w/) })
  })
})

describe('tag', () => {
  const text = (copies) =>
    Array.from({ length: copies }, (_, copy) =>
      CORPUS.map((record) => record.text.replace(/\.$/, ` on day ${copy}.`)).join('\n')
    ).join('\n')

  test('the ready-made model tags standard input', () => {
    const records = parseLines(
      run(['tag', '--device', 'cpu'], { input: 'She runs a clinic. They called the match off.' }).stdout
    )
    expect(records).toMatchObject([
      { lemma: 'run', prediction: { sense: RUN_DIRECT } },
      {
        lemma: 'call_off',
        spans: [
          [5, 11],
          [22, 25]
        ]
      }
    ])
  })

  test('an exported round holds no sentence, and tags as the project does', () => {
    const [shared, file] = [scratch('round.troponym'), scratch('text.txt', text(1))]
    cli('export-round', project, '--out', shared)
    expect(fs.readFileSync(shared, 'latin1')).not.toContain('bakery')
    const [theirs, ours] = [shared, project].map((from) =>
      parseLines(run(['tag', file, '--project', from, '--device', 'cpu']).stdout).map(
        ({ prediction }) => prediction.sense
      )
    )
    expect(theirs).toEqual(ours)
    expect(ours.length).toBeGreaterThan(CORPUS.length)
  })

  test('shards run by GNU parallel together equal one run', () => {
    const args = ['tag', scratch('text.txt', text(1)), '--project', project, '--device', 'cpu']
    const sharded = spawnSync(
      'parallel',
      ['--will-cite', '--quote', process.execPath, CLI, ...args, '--shard', '{}/3', ':::', '1', '2', '3'],
      { encoding: 'utf8' }
    )
    expect(sharded.status).toBe(0)
    expect(sharded.stdout.split('\n').toSorted()).toEqual(run(args).stdout.split('\n').toSorted())
  })

  test('a run that was killed goes on, and ends with the same file', async () => {
    const out = scratch('tagged.jsonl')
    const args = ['tag', scratch('text.txt', text(9)), '--project', project, '--device', 'cpu']
    const child = spawn(process.execPath, [CLI, ...args, '--out', out], { stdio: 'ignore' })
    await vi.waitFor(() => fs.accessSync(`${out}.progress`), { timeout: 120_000, interval: 5 })
    child.kill('SIGKILL')
    await once(child, 'exit')
    fs.appendFileSync(`${out}.part`, '{"half a rec')
    const whole = run(args).stdout
    expect(cli(...args, '--out', out).targets).toBeLessThan(parseLines(whole).length - 1000)
    expect(fs.readFileSync(out, 'utf8')).toBe(whole)
  })
})
