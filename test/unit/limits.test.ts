// Files past the limits, and awkward ones within them, each under a cap on memory and on processor time.
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import { gzipSync } from 'node:zlib'
import { unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { REPORT_MEMORY } from '../../bench/memory.ts'
import { CLI, emptyProject, fixture, scratch } from '../support.ts'

/** The caps are there to stop a runaway. Electron's Node reserves too much for the system's own cap on memory. */
function capped(...args) {
  const node = [process.execPath, '--max-old-space-size=768', '--import', REPORT_MEMORY]
  const result = spawnSync('prlimit', ['--cpu=30', '--core=0', ...node, CLI, ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe']
  })
  expect(result.signal).toBeNull()
  expect(result.output[3] / 1024).toBeLessThan(1024)
  return result
}

function importing(name, contents, ...options) {
  using project = emptyProject()
  const file = scratch(name, typeof contents === 'number' ? '' : contents)
  if (typeof contents === 'number') fs.truncateSync(file, contents)
  const result = capped('import', project.file, file, ...options)
  return { ...result, items: project.items().all.length }
}

const repeated = (buffer, count) => Buffer.concat(Array(count).fill(buffer))
const gzipBomb = (filling) => repeated(gzipSync(Buffer.alloc(1e7, filling)), 300)

/** A member's size is read from the directory at the archive's end. */
function zipClaiming(name, size) {
  const zip = Buffer.from(zipSync({ [name]: Buffer.from(randomBytes(5e6).toString('hex')) }, { level: 1 }))
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02', 0, 'latin1') + 24)
  return zip
}

function workbookWith(row) {
  const members = unzipSync(fs.readFileSync(fixture('uses.xlsx')))
  const sheet = Object.keys(members).find((name) => /worksheets\/sheet\d+\.xml$/.test(name))
  const xml = Buffer.from(members[sheet]).toString().replace('</sheetData>', `${row}</sheetData>`)
  return zipSync({ ...members, [sheet]: Buffer.from(xml) })
}

const ENTITIES = Array.from({ length: 12 }, (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`).join('')
const inSentence = (xml) => `<corpus><text><sentence>${xml}</sentence></text></corpus>`
const CWN = '{"x": [{"cwn_id": '

const REFUSED = [
  ['a line with no end', 'a.jsonl', () => 4e9, 'longer than 2,000,000'],
  ['a long sentence', 'a.csv', () => `text\n${'a '.repeat(2e5)}<ran>`, 'longer than 100,000'],
  ['a long cell', 'a.csv', () => `text,note\nWe <ran>.,"${'a\n'.repeat(1e7)}`, 'too long'],
  ['a wide row', 'a.csv', () => `text${',x'.repeat(5e5)}\n`, '2,000 columns'],
  ['a CoNLL-U sentence with no end', 'a.conllu', () => '1\n'.repeat(1e7), 'has no end'],
  ['a deep record', 'a.jsonl', () => `{"meta": ${'['.repeat(1e6)}`, 'nested more than 64'],
  ['deep JSON', 'a.json', () => CWN + '['.repeat(4e7), 'nested more than 64'],
  ['large JSON', 'a.json', () => CWN + ' '.repeat(6e7), 'more than 50 MB'],
  ['deep XML', 'a.xml', () => `<corpus>${'<a>'.repeat(1e7)}`, 'nested more than 64'],
  ['wide XML', 'a.xml', () => inSentence('<a/>'.repeat(1e7)), 'more than 200,000 others'],
  ['long XML text', 'a.xml', () => inSentence('a'.repeat(5e7)), 'too much text'],
  ['a long XML attribute', 'a.xml', () => `<corpus a="${'a'.repeat(5e7)}"/>`, 'not well-formed'],
  [
    'nested entities',
    'a.xml',
    () => `<!DOCTYPE corpus [<!ENTITY e0 "a">${ENTITIES}]>${inSentence('&e12;')}`,
    'not well-formed'
  ],
  [
    'an outside entity',
    'a.xml',
    () => `<!DOCTYPE corpus [<!ENTITY e SYSTEM "${scratch('a.txt', 'ran')}">]>${inSentence('&e;')}`,
    'not well-formed'
  ],
  ['3 GB of empty lines, gzipped', 'a.txt.gz', () => gzipBomb('\n'), 'more than 500 MB'],
  ['3 GB of rows, gzipped', 'a.csv.gz', () => gzipBomb('<ran>,a\n'), 'more than 500 MB'],
  ['a large zip', 'a.zip', () => 4e9, 'more than 500 MB'],
  ['a zip that unpacks to 4 GB', 'a.zip', () => zipClaiming('br-a01.xml', 4e9), 'more than 500 MB'],
  ['a zip that understates its size', 'a.zip', () => zipClaiming('br-a01.xml', 100), 'not XML'],
  ['a workbook that unpacks to 4 GB', 'a.xlsx', () => zipClaiming('xl/workbook.xml', 4e9), 'more than 500 MB'],
  [
    'a cell in the far corner',
    'a.xlsx',
    () => workbookWith('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    'cells'
  ],
  ['a row past the last', 'a.xlsx', () => workbookWith('<row r="9999999999"/>'), 'cells']
]

test.runIf(process.platform === 'linux').each(REFUSED)('%s is refused', (_, name, contents, cause) => {
  const { status, stderr, items } = importing(name, contents())
  expect(stderr.trim().split('\n').at(-1)).toMatch(new RegExp(`^troponym: .*${cause}`))
  expect([status, items]).toEqual([1, 0])
})

const AWKWARD = [
  [
    'a paragraph of 1 MB',
    'a.txt',
    () => 'She ran home. '.repeat(2e3) + 'The old tree 🌳 by the door. '.repeat(3e4),
    2e3
  ],
  ['a word of a million letters', 'a.txt', () => `She ran to ${'a'.repeat(1e6)}.`, 1],
  ['a cell full of open brackets', 'a.csv', () => `text\n${'[<'.repeat(4e4)} <ran>\n`, 1],
  ['a cell full of spaces', 'a.csv', () => `text,note\nWe <ran>.,a${' '.repeat(1e6)}b\n`, 1],
  ['a cell full of quotation marks', 'a.tsv', () => `text\tnote\nWe <ran>.\t${'""a'.repeat(3e5)}\n`, 1],
  [
    'a sentence of 10,000 targets',
    'a.xml',
    () => inSentence(`<wf>🌳</wf>${'<instance lemma="run" pos="VERB">ran</instance>'.repeat(1e4)}`),
    1e4
  ]
]

test.runIf(process.platform === 'linux').each(AWKWARD)('%s is read', (_, name, contents, count) => {
  const { status, stderr, items } = importing(name, contents())
  expect([status, items], stderr).toEqual([0, count])
})
