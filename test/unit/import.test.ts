import fs from 'node:fs'
import path from 'node:path'
import { gzipSync } from 'node:zlib'
import Database from 'better-sqlite3'
import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { sourceNamed } from '../../src/core/formats/sources.ts'
import { PARTS_OF_SPEECH } from '../../src/core/lexicon/lexicon.ts'
import { NewerFormat } from '../../src/core/project/file.ts'
import { holdOut } from '../../src/core/project/hold-out.ts'
import { Project } from '../../src/core/project/project.ts'
import { neighboursOf } from '../../src/core/project/texts.ts'
import { formOf } from '../../src/core/text.ts'
import { RUN_DIRECT, RUN_MOVE } from '../corpus.ts'
import {
  addRecords,
  addSource,
  addText,
  emptyProject,
  fixture,
  item,
  jsonLines,
  projectWith,
  recordsOf,
  scratch
} from '../support.ts'

const forms = (project) => recordsOf(project).map(({ text, spans }) => formOf(text, spans))
async function read(file, options) {
  const project = emptyProject()
  return { project, report: await addSource(project, sourceNamed(file), options), records: recordsOf(project) }
}

describe('SemCor', () => {
  test('reports dropped senses, names and split phrases, and keeps stale keys from being tags', async () => {
    const { project, report, records } = await read(fixture('br-a99.xml'), { pos: PARTS_OF_SPEECH })
    expect(report).toMatchObject({ added: 6, skipped: 0, unresolved: 1 })
    expect(Object.entries(report.notes).map(([note, count]) => [/\((.*)\)/.exec(note)[1], count])).toEqual([
      ['pn=', 1],
      ['rdf=', 1],
      ['wnsn="0"', 1]
    ])
    expect(forms(project)).toEqual(['The Night Porter', 'watched', 'front door', 'sized up', 'arranged', 'took place'])
    expect(records[1]).toMatchObject({
      text: 'The Night Porter watched the front door.',
      tag: ['watch%2:39:00::', 'watch%2:41:00::']
    })
    expect(records[4]).toMatchObject({ gold: ['arrange%2:36:44::'], tag: [] })
    expect(neighboursOf(project, project.items().at(1)).after).toBe('"Well".')
  })

  test('reads the same from a zip and a folder, and adds nouns to the sentences that it has', async () => {
    const bytes = fs.readFileSync(fixture('br-a99.xml'))
    const fromZip = await read(
      scratch('semcor.zip', zipSync({ 'semcor/README': Buffer.from('x'), 'semcor/brown1/tagfiles/br-a99.xml': bytes }))
    )
    expect((await read(path.dirname(scratch('br-a99.xml', bytes)))).records).toEqual(fromZip.records)
    expect(fromZip.report).toMatchObject({ added: 4, skipped: 2 })
    expect(
      await addSource(fromZip.project, sourceNamed(fixture('br-a99.xml')), { pos: PARTS_OF_SPEECH })
    ).toMatchObject({ added: 2, skipped: 4 })
    expect(fromZip.project.sql('SELECT count(*) FROM sentences').pluck().get()).toBe(3)
  })
})

describe('other corpora', () => {
  test('Raganato XML takes the keys beside it', async () => {
    const { records } = await read(fixture('small.data.xml'))
    expect(records).toMatchObject([
      {
        id: 'small.d000.s000.t000',
        text: "We run a shop, don't we?",
        spans: [[3, 6]],
        gold: [RUN_DIRECT],
        dataset: 'small'
      }
    ])
  })

  test('CoNLL-U joins a particle, and leaves the auxiliary out', async () => {
    const { records } = await read(fixture('small.conllu'))
    expect(records).toMatchObject([
      {
        document: 'match',
        text: "They didn't call the match off.",
        lemma: 'call_off',
        spans: [
          [12, 16],
          [27, 30]
        ],
        tag: ['call_off%2:41:00::']
      }
    ])
  })

  test('the gloss corpus is read, also gzipped', async () => {
    const { project, records } = await read(
      scratch('verb.xml.gz', gzipSync(fs.readFileSync(fixture('gloss-corpus.xml'))))
    )
    expect(forms(project)).toEqual(['call off', 'run'])
    expect(records[1]).toMatchObject({ text: 'call a game off and run', tag: [RUN_MOVE] })
  })

  test("WordNet's examples become items whose ids do not give the sense away", async () => {
    const { records } = await read('wordnet-examples', { lemma: 'sprint' })
    const starter = await read('starter')
    expect(records.length + starter.records.length).toBeGreaterThan(600)
    expect(new Set(starter.records.map(({ lemma }) => lemma)).size).toBe(30)
    expect(
      starter.records.every(({ id, tag, lemma }) => /^i-[0-9a-f-]+$/.test(id) && tag[0].startsWith(`${lemma}%`))
    ).toBe(true)
  })
})

describe('raw text', () => {
  async function targetsIn(text, options) {
    const project = emptyProject()
    await addText(project, 'notes.txt', text, options)
    return recordsOf(project).map(({ lemma, spans }) => [lemma, ...spans])
  }

  test('a split phrasal verb is one target, and a preposition is no particle', async () => {
    expect(await targetsIn('They called the match off.')).toEqual([['call_off', [5, 11], [22, 25]]])
    expect(await targetsIn('They called the coach off the field.')).toEqual([['call', [5, 11]]])
  })

  test('auxiliaries are not targets, but have and do can be main verbs', async () => {
    const found = await targetsIn(
      "She has been running. Did he leave? We have a dog. They didn't do the work. It is red."
    )
    expect(found.map(([lemma]) => lemma)).toEqual(['run', 'leave', 'have', 'do'])
  })

  test('spans count code points, and wrapped lines are joined', async () => {
    expect(await targetsIn('\u{1F389} \u732B\u{20BB7} cafe\u0301 staff sprinted home.')).toEqual([['sprint', [17, 25]]])
    expect(await targetsIn('The children\r\nsprinted home.\r\n')).toEqual([['sprint', [13, 21]]])
  })

  test('all words take in compounds', async () => {
    const found = await targetsIn('The old front door opened slowly.', { pos: PARTS_OF_SPEECH })
    expect(found.map(([lemma]) => lemma)).toEqual(['old', 'front_door', 'open', 'slowly'])
  })
})

describe('records', () => {
  test('spans are in code points, also after astral characters and CRLF', async () => {
    const project = await projectWith([
      { text: '\u{1F389} \u732B\u{20BB7} cafe\u0301 staff sprinted home.', spans: [[17, 25]], lemma: 'sprint' },
      { text: 'We left.\r\nThey sprinted.', spans: [[15, 23]], lemma: 'sprint' }
    ])
    expect(forms(project)).toEqual(['sprinted', 'sprinted'])
  })

  test('unknown fields are kept as meta, and tag and prediction are ignored', async () => {
    const project = await projectWith([
      item('We [ran].', 'Run', [], {
        year: 1998,
        meta: { genre: 'news' },
        tag: [RUN_MOVE],
        prediction: { sense: RUN_MOVE }
      })
    ])
    expect(recordsOf(project)).toMatchObject([
      { lemma: 'run', pos: 'verb', split: 'train', meta: { genre: 'news', year: 1998 }, tag: [], prediction: null }
    ])
  })

  test('an import is all or nothing, and names every bad line', async () => {
    const project = emptyProject()
    const text = `${jsonLines([item('We [ran].', 'run')])}{oops\n${jsonLines([{ text: 'Hi', spans: [[0, 9]], lemma: 'run' }])}`
    await expect(addText(project, 'a.jsonl', text)).rejects.toThrow(
      /a.jsonl, line 2: this is not JSON.*line 3: The span \[0, 9\].*Nothing was imported/
    )
    expect(project.items().all).toEqual([])
    expect(await addText(project, 'a.jsonl', text, { skipUnreadable: true })).toMatchObject({
      added: 1,
      skipped: 2,
      unreadable: [expect.any(String), expect.any(String)]
    })
  })

  test('the same id with other content is refused, unless it gets a prefix', async () => {
    const project = await projectWith([item('We [ran].', 'run', RUN_MOVE, { id: 'a' })])
    const clash = [item('It [rains].', 'rain'), item('They [ran].', 'run', [], { id: 'a' })]
    await expect(addRecords(project, clash)).rejects.toThrow('--prefix')
    await expect(addRecords(project, [item('We [ran].', 'run', RUN_DIRECT, { id: 'a' })])).rejects.toThrow('other gold')
    expect(project.items().all).toHaveLength(1)
    expect(await addRecords(project, clash, { prefix: 'b.' })).toMatchObject({ added: 2 })
  })

  test('a document has one split', async () => {
    const project = await projectWith([item('We [ran].', 'run', [], { document: 'd', split: 'test' })])
    await expect(
      addRecords(project, [item('They [ran].', 'run', [], { document: 'd' })], { split: 'train' })
    ).rejects.toThrow('Splits are by document')
    await addRecords(project, [item('They [ran].', 'run', [], { document: 'd' })])
    expect(recordsOf(project).map(({ split }) => split)).toEqual(['test', 'test'])
  })

  test("holding out takes each lemma's share, the same for the same seed", async () => {
    const records = ['run', 'walk'].flatMap((lemma, at) =>
      Array.from({ length: 20 * (at + 1) }, (_, day) => item(`We [${lemma}] on day ${day}.`, lemma))
    )
    const [first, second] = [await projectWith(records), await projectWith(records)]
    for (const project of [first, second]) holdOut(project, project.items().all, 0.25, 7)
    expect(['run', 'walk'].map((lemma) => recordsOf(first, { lemma, split: 'test' }).length)).toEqual([5, 10])
    expect(recordsOf(second)).toEqual(recordsOf(first))
  })

  test('input past a limit, or in another encoding, is refused with the cause', async () => {
    const refusal = (name, contents) => expect(read(scratch(name, contents))).rejects
    await refusal('a.jsonl', 'x'.repeat(3e6)).toThrow('longer than')
    await refusal('a.xml', '<a>'.repeat(100)).toThrow('nested more than')
    await refusal('a.csv', Buffer.from('text\ncaf\xe9 <ran>', 'latin1')).toThrow('not UTF-8')
    await refusal('a.xml', '<corpus><sentence><wf>We').toThrow('ends in the middle')
    await refusal('a.zip', 'not a zip').toThrow('not a zip file')
  })
})

describe('the project file', () => {
  test('a newer format and a foreign file are refused, and left as they are', () => {
    const { file, database } = emptyProject()
    database.pragma('user_version = 99')
    database.close()
    const before = fs.readFileSync(file)
    expect(() => new Project(file)).toThrow(NewerFormat)
    expect(fs.readFileSync(file).equals(before)).toBe(true)
    const other = scratch('other.troponym')
    new Database(other).exec('CREATE TABLE t (x)').close()
    for (const foreign of [
      other,
      scratch('text.troponym', 'some words, and enough of them to fill a header'.repeat(9))
    ])
      expect(() => new Project(foreign)).toThrow('not a Troponym project')
    expect(() => Project.create(file)).toThrow('exists already')
  })

  test('it is one file after a clean close', async () => {
    const project = await projectWith([item('We [ran].', 'run')])
    project.close()
    expect(fs.readdirSync(path.dirname(project.file))).toEqual(['test.troponym'])
  })
})
