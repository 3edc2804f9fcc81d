// What must never lose work: migrations, backups, and the ways in which a disk or a file goes wrong.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import Database from 'better-sqlite3'
import { range } from 'd3'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { backUp, backupFolder, backUpIfDue, backupsOf } from '../../src/core/project/backups.ts'
import { draftOf, setDraft } from '../../src/core/project/drafts.ts'
import { judge } from '../../src/core/project/judge.ts'
import { Project } from '../../src/core/project/project.ts'
import { FORMAT_VERSION } from '../../src/core/project/schema.ts'
import { cli, CLI, fixture, item, jsonLines, parseLines, recordsOf, run, scratch } from '../support.ts'

const copyOf = (format = FORMAT_VERSION) =>
  scratch('old.troponym', fs.readFileSync(fixture(`format-${format}.troponym`)))
const storedIn = (format = FORMAT_VERSION) => parseLines(fs.readFileSync(fixture(`format-${format}.jsonl`), 'utf8'))
const exported = (file) => parseLines(run(['export', file]).stdout)
const altered = (source, file = copyOf()) => (new Database(file).unsafeMode().exec(source).close(), file)
const under = (wrapper, ...args) =>
  spawnSync(wrapper[0], [...wrapper.slice(1), process.execPath, CLI, ...args], { encoding: 'utf8' })
const isLinux = process.platform === 'linux'

function expectRefusal({ status, stderr }, cause) {
  expect([status, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^troponym: .*${cause}.*\n$`))])
}

afterEach(() => vi.useRealTimers())

test.each(range(1, FORMAT_VERSION + 1))('a project of format %i opens whole, and its model retrains', (format) => {
  const file = copyOf(format)
  expect(exported(file)).toMatchObject(storedIn(format))
  expect(backupsOf(file).map((backup) => backup.format)).toEqual(format < FORMAT_VERSION ? [format] : [])
  expect(cli('rounds', file).map(({ kind }) => kind)).toEqual(['full', 'answers', 'retraining'])
  expect(cli('snapshot', file)).toMatchObject([{ name: 'paper', round: 1 }])
  expect(cli('groups', file)).toEqual([['run%2:38:00::', 'run%2:38:04::']])
  expect(cli('audit', file)).toHaveLength(1)
  expect(cli('senses', 'run', '--pos', 'verb', '--project', file).at(-1).definition).toBe('stay alive as a process')
  cli('undo', file)
  expect(cli('train', file, '--device', 'cpu')).toMatchObject({ round: 4, kind: 'retraining' })
})

test('a migration that fails leaves the earlier format, and one backup however often it is tried', () => {
  const file = altered('DROP INDEX log_by_item', copyOf(1))
  for (const _ of range(2)) expect(() => new Project(file)).toThrow('"log_by_item" is not as Troponym made it')
  const database = new Database(file)
  expect(
    database
      .prepare(
        "SELECT user_version, (SELECT count(*) FROM sqlite_schema WHERE name = 'drafts') FROM pragma_user_version"
      )
      .raw()
      .get()
  ).toEqual([1, 0])
  database.close()
  expect(backupsOf(file)).toHaveLength(1)
})

test('a note waits in the project for its judgement', () => {
  using project = new Project(copyOf())
  setDraft(project, 'me', 2, 'Ask about this.')
  expect(draftOf(project, 'other', 2)).toBeUndefined()
  judge(project, 'me', [[2, { senses: ['1'] }]])
  expect([recordsOf(project)[1].judgements[0].note, draftOf(project, 'me', 2)]).toEqual(['Ask about this.', undefined])
})

describe('backups', () => {
  test('one is made when there is new work and the last is half an hour old', () => {
    vi.useFakeTimers({ now: new Date('2040-01-01'), toFake: ['Date'] })
    using project = new Project(copyOf())
    const after = (minutes, senses) => {
      vi.setSystemTime(Date.now() + minutes * 60_000)
      if (senses) judge(project, 'me', [[2, { senses }]])
      backUpIfDue(project.database)
      return backupsOf(project.file).length
    }
    expect([after(0), after(60), after(1, ['1']), after(10, ['2']), after(25)]).toEqual([1, 1, 2, 2, 3])
  })

  test('they thin out with age, and that of a migration stays', () => {
    vi.useFakeTimers({ now: new Date('2040-01-01'), toFake: ['Date'] })
    using project = new Project(copyOf(1))
    fs.writeFileSync(path.join(backupFolder(project.file), 'mine.txt'), '')
    const days = ['01-05', '02-05', '03-05', '03-20', '04-01', '04-02', '04-03', '04-04', '04-05']
    for (const time of days.flatMap((day) => ['09', '10', '11', '12'].map((hour) => `2040-${day}T${hour}:00Z`))) {
      vi.setSystemTime(new Date(time))
      backUp(project.database)
    }
    expect(backupsOf(project.file).map(({ time }) => time.slice(5, 13))).toEqual([
      '04-05T12',
      '04-05T11',
      '04-05T10',
      '04-04T12',
      '04-03T12',
      '04-02T12',
      '03-20T12',
      '02-05T12',
      '01-01T00'
    ])
    expect(fs.readdirSync(backupFolder(project.file))).toHaveLength(10)
  })

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2), 'is damaged. Restore a backup'],
    ['overwritten inside', (bytes) => bytes.fill(255, 8192, 100_000), 'is damaged. Restore a backup'],
    ['overwritten at its start', (bytes) => bytes.fill(0, 0, 100), 'its start is damaged']
  ])('a project that is %s says so, stays as it is, and is restored', (_, spoil, cause) => {
    const file = copyOf()
    cli('backups', file, '--now')
    const damaged = spoil(fs.readFileSync(file))
    fs.writeFileSync(file, damaged)
    for (const args of [
      ['judge', file, 'b', '1'],
      ['backups', file, '--now']
    ])
      expectRefusal(run(args), cause)
    expect(exported(cli('backups', file, '--restore').project)).toEqual(storedIn())
    expect([fs.readFileSync(file).equals(damaged), backupsOf(file).length]).toEqual([true, 1])
  })

  test('a damaged backup is not restored', () => {
    const file = copyOf()
    fs.truncateSync(path.join(backupFolder(file), cli('backups', file, '--now')[0].name), 20_000)
    expectRefusal(run(['backups', file, '--restore']), 'cannot be restored.* is damaged')
  })
})

describe('a failing disk', () => {
  test.runIf(isLinux)('when it takes no more, an import adds nothing and an export leaves the earlier file', () => {
    const file = copyOf()
    const many = scratch('many.jsonl', jsonLines(range(5000).map((at) => item(`We [ran] ${at} miles.`, 'run'))))
    const full = (...args) => under(['prlimit', '--fsize=400000'], ...args)
    expectRefusal(full('import', file, many), 'disk.* full')
    expect(exported(file)).toEqual(storedIn())
    cli('import', file, many)
    const out = scratch('out.jsonl', 'earlier')
    expectRefusal(full('export', file, '--out', out), 'disk is full')
    expect([fs.readFileSync(out, 'utf8'), fs.readdirSync(path.dirname(out))]).toEqual(['earlier', ['out.jsonl']])
  })

  test.runIf(isLinux)('a read-only folder is named as the cause, and a task file in it still merges', () => {
    const [file, own] = [copyOf(), copyOf()]
    cli('judge', file, 'b', '2')
    const [folder, before] = [path.dirname(file), fs.readFileSync(file)]
    // Root may write anywhere until it gives that right up.
    const asUser = (...args) =>
      under(process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'], ...args)
    fs.chmodSync(folder, 0o555)
    expectRefusal(asUser('judge', file, 'b', '1'), 'cannot be written to')
    expectRefusal(asUser('new', path.join(folder, 'new.troponym')), 'cannot be written to')
    expectRefusal(asUser('export', own, '--out', path.join(folder, 'a.csv')), 'a.csv is read-only')
    expect(asUser('merge', own, file).stdout).toContain('Added 1 change.')
    fs.chmodSync(folder, 0o755)
    expect(fs.readFileSync(file).equals(before)).toBe(true)
  })

  test('a project that is moved while it is open takes no more work', () => {
    using project = new Project(copyOf())
    fs.renameSync(project.file, `${project.file}.moved`)
    expect(() => judge(project, 'me', [[2, { senses: ['1'] }]])).toThrow('moved, deleted or replaced')
  })

  test('a damaged cache is mended, or named with its cure', () => {
    const [file, cache] = [copyOf(), scratch('cache')]
    const model = path.join(cache, 'models', 'lab', 'tiny', 'c'.repeat(40))
    fs.cpSync(fixture('tiny-bert'), model, { recursive: true })
    const env = { ...process.env, TROPONYM_CACHE: cache }
    const train = () =>
      run(
        ['train', file, '--full', '--device', 'cpu', '--precision', 'int8', '--encoder', `lab/tiny@${'c'.repeat(40)}`],
        { env }
      )
    const spoil = (folder) => {
      for (const name of fs.readdirSync(folder)) fs.writeFileSync(path.join(folder, name), 'not what it was'.repeat(99))
    }
    expect(train().status).toBe(0)
    spoil(path.join(cache, 'vectors'))
    expectRefusal(train(), 'sqlite is damaged.*cache --clear')
    fs.rmSync(path.join(cache, 'vectors'), { recursive: true })
    spoil(path.join(cache, 'graphs'))
    expect(train().status).toBe(0)
    fs.truncateSync(path.join(model, 'model.safetensors'), 9000)
    expectRefusal(train(), 'safetensors is damaged.*cache --clear')
    expect(JSON.parse(run(['cache', '--clear', '--json'], { env }).stdout).bytes).toBe(0)
    expect(cli('rounds', file)).toHaveLength(5)
  })
})

describe("a colleague's project", () => {
  test.each([
    ['an index that can block a write', 'CREATE UNIQUE INDEX sly ON actions (kind, time)'],
    ['a trigger', 'CREATE TRIGGER sly AFTER INSERT ON log BEGIN DELETE FROM sense_notes; END'],
    [
      'an endless view',
      'DROP TABLE settings; CREATE VIEW settings AS WITH RECURSIVE s(name, value) AS (SELECT 1, 1 UNION ALL SELECT * FROM s) SELECT * FROM s'
    ]
  ])('with %s is refused', (_, source) => {
    expectRefusal(run(['status', altered(source)]), 'changed by another program')
    expectRefusal(run(['merge', copyOf(), altered(source)]), 'changed by another program')
  })

  test("with a view and an index of the user's own opens", () => {
    const file = altered('CREATE VIEW mine AS SELECT lemma FROM items; CREATE INDEX by_lemma ON items (lemma); ANALYZE')
    expect(exported(file)).toEqual(storedIn())
  })

  test.each([
    ['https://host.invalid/model', 'neither a folder nor'],
    ['\\\\host.invalid\\share', 'names another computer'],
    ['//host.invalid/share', 'names another computer'],
    ['lab/../../outside', 'neither a folder nor']
  ])('cannot send us to %s for its encoder', (encoder, cause) => {
    const file = altered(`UPDATE trainings SET recipe = json_set(recipe, '$.options.encoder', '${encoder}')`)
    expectRefusal(run(['tag', '--project', file], { input: 'We ran.' }), cause)
  })

  test('cannot name weights outside its folder, nor pass off damaged ones', () => {
    const tag = (source) => run(['tag', '--project', altered(source)], { input: 'We ran.' })
    expectRefusal(tag("UPDATE models SET bytes = NULL, sha256 = '../../secret'"), 'names its weights wrongly')
    expectRefusal(tag('UPDATE models SET bytes = zeroblob(99)'), 'weights are damaged')
  })

  test('of an earlier format is merged and left as it is', () => {
    const file = copyOf(1)
    expect(cli('merge', copyOf(1), file).added).toBe(0)
    expect(fs.readdirSync(path.dirname(file))).toEqual(['old.troponym'])
    expect(fs.readFileSync(file).equals(fs.readFileSync(fixture('format-1.troponym')))).toBe(true)
  })
})
