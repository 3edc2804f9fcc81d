// Each reader gets its own sample, spoilt at random. It may read it or refuse it in words, and must never slip.
import fs from 'node:fs'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import { beforeEach, expect, test } from 'vitest'
import { z } from 'zod'
import { FORMATS } from '../../src/core/formats/index.ts'
import { fileInput } from '../../src/core/input.ts'
import { readLexicon } from '../../src/core/formats/lexicon-file.ts'
import { readWic } from '../../src/core/formats/mcl-wic.ts'
import { sourceNamed } from '../../src/core/formats/sources.ts'
import { PARTS_OF_SPEECH } from '../../src/core/lexicon/lexicon.ts'
import { Safetensors, toSafetensors } from '../../src/core/nn/safetensors.ts'
import { zeros } from '../../src/core/nn/tensor.ts'
import { readWordVectors } from '../../src/core/nn/word-vectors.ts'
import { importAnswers } from '../../src/core/project/answers.ts'
import { Project } from '../../src/core/project/project.ts'
import { groupSenses } from '../../src/core/project/sense-groups.ts'
import { merge } from '../../src/core/project/tasks.ts'
import { NAMES, WORDS } from '../mandarin.ts'
import { addSource, emptyProject, fixture, recordsOf, scratch } from '../support.ts'

const RUNS = Number(process.env.FUZZ_RUNS ?? 60)

const sample = (name) => fs.readFileSync(fixture(name))
const PIECES = [
  ...'"\',;:|%#=<>[]{}()&\\/-+.*_0\t\r\n\0 ',
  ...'__proto__ constructor null true -1 1e999 99999999999 NaN <!-- ]]> &#0; &#xD800; 🎉 \u202e \ufeff 打 "" [] {}'.split(
    ' '
  )
]

const place = fc.nat({ max: 2 ** 20 }).map((value) => value / 2 ** 20)
const EDITS = fc.array(
  fc.noBias(
    fc.record({
      kind: fc.constantFrom('insert', 'replace', 'word', 'cut', 'repeat', 'byte', 'end'),
      at: place,
      other: place,
      piece: fc.constantFrom(...PIECES)
    })
  ),
  { minLength: 1, maxLength: 4 }
)

function spoilt(bytes, edits) {
  return edits.reduce((now, { kind, at, other, piece }) => {
    const start = Math.floor(at * now.length)
    const [head, tail, length] = [now.subarray(0, start), now.subarray(start), 1 + Math.floor(40 * other)]
    const word = /^[\w.%:-]*/.exec(tail.toString('latin1', 0, 60))[0].length
    const parts = {
      insert: [Buffer.from(piece), tail],
      replace: [Buffer.from(piece), tail.subarray(Buffer.byteLength(piece))],
      word: [Buffer.from(piece), tail.subarray(word)],
      cut: [tail.subarray(length)],
      repeat: [tail.subarray(0, length), tail],
      byte: [Buffer.of(256 * other), tail.subarray(1)],
      end: []
    }[kind]
    return Buffer.concat([head, ...parts])
  }, Buffer.from(bytes))
}

const isSlip = (error) =>
  error instanceof z.ZodError ||
  /^(SQLITE_CONSTRAINT|ERR_)/.test(error.code) ||
  /Cannot read prop|is not (a function|iterable)|Invalid (typed )?array|call stack|constraint failed|can only bind/i.test(
    error.message
  ) ||
  [TypeError, RangeError, SyntaxError].some((kind) => error instanceof kind)

let project
beforeEach(() => {
  project = new Project(scratch('fuzz.troponym', sample('format-2.troponym')))
  return () => project.close()
})

/** What was read must come out again in every format. All is rolled back for the next run. */
const changing = (change) => async (file) => {
  const size = () => project.sql('SELECT (SELECT count(*) FROM items), (SELECT count(*) FROM log)').raw().get()
  const before = size()
  project.database.exec('BEGIN')
  try {
    await change(file)
    const writing = { lexicon: project.lexicon, fields: [], note() {} }
    for (const { write } of FORMATS.values()) Array.from(write?.(recordsOf(project), writing) ?? [])
  } catch (error) {
    if (`${size()}` !== `${before}`) throw new TypeError(`A refusal left changes behind: ${error.message}`)
    throw error
  } finally {
    project.database.exec('ROLLBACK')
    project.revise(() => {})
  }
}
const importing = (pos) => changing((file) => addSource(project, sourceNamed(file), { pos, prefix: 'new.' }))
const [corpus, allWords] = [importing(['verb']), importing(PARTS_OF_SPEECH)]
const lexicon = async (file) => emptyProject(await readLexicon(file, () => {})).close()

const workbook = unzipSync(sample('uses.xlsx'))
const SHEET = Object.keys(workbook).find((name) => /worksheets\/sheet\d+\.xml$/.test(name))
const PAIR = {
  id: 'a',
  sentence1: 'We ran home.',
  sentence2: 'She runs a shop.',
  start1: '3',
  end1: '6',
  ranges2: '4-8'
}
const [cwn, names] = [JSON.stringify(WORDS[1]), NAMES.split('\n').slice(0, 4).join('\n')]

const READERS = [
  ['JSON Lines', 'a.jsonl', sample('format-2.jsonl').toString().split('\n').slice(0, 3).join('\n'), corpus],
  ['CSV', 'a.csv', sample('uses.csv'), corpus],
  [
    'a concordance',
    'a.txt',
    'File\tLeft Context\tHit\tRight Context\na\tShe\truns\ta shop.\nb\tWe <s>\tran\t"home.\n',
    corpus
  ],
  ['a workbook', 'a.xlsx', sample('uses.xlsx'), corpus],
  ["a workbook's sheet", 'a.xlsx', workbook[SHEET], corpus, (bytes) => zipSync({ ...workbook, [SHEET]: bytes })],
  ['CoNLL-U', 'a.conllu', sample('small.conllu'), allWords],
  ["Raganato's XML", 'a.data.xml', sample('small.data.xml'), allWords],
  ['SemCor', 'br-a99.xml', sample('br-a99.xml'), allWords],
  ['a zip', 'a.zip', zipSync({ 'br-a99.xml': sample('br-a99.xml') }, { mtime: new Date(2020, 0) }), corpus],
  ['gzip', 'a.csv.gz', gzipSync(sample('uses.csv')), corpus],
  ['the gloss corpus', 'a.xml', sample('gloss-corpus.xml'), allWords],
  ['plain text', 'a.txt', "They called the match off.\nShe hasn't run the\nclinic since 1998. We saw it.", corpus],
  ["Chinese Wordnet's examples", 'a.json', cwn, allWords],
  ["names' uses", 'a.csv', names, allWords],
  [
    'a key file',
    'a.key',
    'a run%2:38:00:: run.v.02\nb run#3 !! why\nc 2\n',
    changing((file) => importAnswers(project, fileInput(file), 'other'))
  ],
  [
    'sense groups',
    'a.txt',
    'run%2:38:00:: run%2:38:04::\ntell%2:32:04::,say\ntell%2:32:00::,say\n',
    changing((file) => groupSenses(project, fileInput(file), []))
  ],
  ['a task file', 'a.troponym', sample('format-2.troponym'), changing((file) => merge(project, file))],
  ['WN-LMF', 'a.xml', sample('lexicon.xml'), lexicon],
  [
    'a table of senses',
    'a.csv',
    'lemma,id,definition,examples,hypernym\ngo,g,move,We go.|Go!,\nrun,r,go fast,,g\n',
    lexicon
  ],
  ['Chinese Wordnet', 'a.json', cwn, lexicon],
  ['names', 'a.csv', names, lexicon],
  ['MCL-WiC', 'a.data', JSON.stringify([PAIR]), (file) => readWic(file, false)],
  [
    'safetensors',
    'a.safetensors',
    toSafetensors([
      ['a', zeros(2, 3)],
      ['b', zeros(4)]
    ]),
    (file) => Safetensors.open(file).all()
  ],
  ['word vectors', 'a.txt', '2 3\nrun 0.1 -0.2 0.3\nshop 1 2 3e-1\n', readWordVectors],
  ['binary word vectors', 'a.bin', Buffer.from('2 2\nrun abcdefgh\nshop ijklmnop\n'), readWordVectors],
  ['gzipped word vectors', 'a.txt.gz', gzipSync('run 0.1 -0.2 0.3\nshop 1 2 3e-1\n'), readWordVectors]
].map(([title, name, bytes, read, pack = (same) => same]) => ({ title, name, bytes, read, pack }))

test.each(READERS)('$title', async ({ title, name, bytes, read, pack }) => {
  const file = scratch(name, pack(bytes))
  await read(file)
  let refused = 0
  const property = fc.asyncProperty(EDITS, async (edits) => {
    fs.writeFileSync(file, pack(spoilt(bytes, edits)))
    try {
      await read(file)
    } catch (error) {
      if (isSlip(error)) throw error
      refused++
    }
  })
  await fc.assert(property, { seed: 1, numRuns: RUNS })
  expect(refused).toBeGreaterThan(0)
  if (process.env.FUZZ_RUNS) console.log(`${title}: ${RUNS - refused} read, ${refused} refused`)
})
