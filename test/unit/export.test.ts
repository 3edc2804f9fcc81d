import fs from 'node:fs'
import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { linesOf, textInput } from '../../src/core/input.ts'
import { readKeys } from '../../src/core/formats/key.ts'
import { sourceNamed } from '../../src/core/formats/sources.ts'
import { judge, setField } from '../../src/core/project/judge.ts'
import { takeSnapshot } from '../../src/core/project/snapshots.ts'
import { examplesAsLatex, tableAsCsv, tableAsLatex } from '../../src/core/report/for-paper.ts'
import { formOf } from '../../src/core/text.ts'
import { exportItems } from '../../src/core/views/export.ts'
import { RUN_DIRECT, RUN_MOVE } from '../corpus.ts'
import {
  addSource,
  addText,
  emptyProject,
  fixture,
  item,
  parseLines,
  projectWith,
  recordsOf,
  scratch
} from '../support.ts'

async function judgedProject() {
  const project = await projectWith([
    item('We [watch] the door.', 'watch', ['watch%2:39:00::', 'watch%2:41:00::'], { id: 'a', meta: { genre: 'news' } }),
    item('=They [ran] it, "really".', 'run', RUN_MOVE, { id: 'b' }),
    item('They [called] the match [off].', 'call_off', [], { id: 'c', split: 'test' })
  ])
  judge(project, 'first', [[2, { flag: 'no-sense', note: 'slang, "new"\nsecond line', round: 3, queue: 'errors' }]])
  judge(project, 'second', [[3, { senses: ['call_off%2:41:00::'], blind: true }]])
  setField(project, 'first', [2], 'metaphor', '+yes')
  return project
}

async function throughFile(project, name) {
  const [file, copy] = [scratch(name), emptyProject()]
  const { notes } = await exportItems(project, {}, {}, file)
  await addSource(copy, sourceNamed(file))
  return { file, copy, notes }
}

describe('round trips', () => {
  test.each(['out.jsonl', 'out.csv'])('%s carries every field, and a second import adds nothing', async (name) => {
    const project = await judgedProject()
    const { file, copy } = await throughFile(project, name)
    expect(recordsOf(copy)).toEqual(recordsOf(project))
    for (const again of [copy, project])
      expect(await addSource(again, sourceNamed(file))).toMatchObject({ added: 0, skipped: 3, notes: {} })
    expect(recordsOf(copy)).toEqual(recordsOf(project))
  })

  test('CoNLL-U and XML carry the tags, and say what they leave out', async () => {
    const project = await judgedProject()
    const essence = (one) =>
      recordsOf(one).map(({ id, lemma, tag, text, spans }) => [id, lemma, tag, formOf(text, spans)])
    const [conllu, xml] = [await throughFile(project, 'out.conllu'), await throughFile(project, 'out.data.xml')]
    expect(essence(conllu.copy)).toEqual(essence(project))
    expect(recordsOf(conllu.copy).map(({ text }) => text)).toEqual(recordsOf(project).map(({ text }) => text))
    expect(essence(xml.copy)).toEqual(essence(project).with(2, ['c', 'call_off', ['call_off%2:41:00::'], 'called']))
    expect(Object.keys(xml.notes).join()).toMatch(/meta.*judgements.*split targets/)
  })

  test('any text survives JSON Lines and CSV', async () => {
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom(...'"\',;\t\r\n=+-@<>[]\\ '),
        fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })
      ),
      maxLength: 12
    })
    const records = fc
      .sample(fc.tuple(text, text, text), { seed: 1, numRuns: 300 })
      .map(([left, right, value], index) => ({
        id: `r${index}`,
        text: `${left}run${right}`,
        spans: [[[...left].length, [...left].length + 3]],
        lemma: 'run',
        meta: { value: `${value}.` }
      }))
    const project = await projectWith(records)
    for (const name of ['out.jsonl', 'out.csv'])
      expect(recordsOf((await throughFile(project, name)).copy)).toEqual(recordsOf(project))
  })
})

describe('parsers', () => {
  test('lines do not depend on where the bytes are cut', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.stringMatching(/^[a-zé猫 ]{1,4}$/u)),
        fc.constantFrom('\n', '\r\n', '\r'),
        fc.integer({ min: 1, max: 5 }),
        async (lines, ending, size) => {
          const bytes = Buffer.from(`\uFEFF${lines.map((line) => line + ending).join('')}`)
          const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
            bytes.subarray(at * size, (at + 1) * size)
          )
          expect((await Array.fromAsync(linesOf({ name: 'a', bytes: () => chunks }))).map(({ text }) => text)).toEqual(
            lines
          )
        }
      ),
      { seed: 2 }
    ))

  test('a key file with a byte-order mark and CRLF has one id with one key', async () => {
    expect([...(await readKeys(textInput('a.key', '\uFEFFa run%2:38:00::\r\n')))]).toEqual([['a', [RUN_MOVE]]])
  })

  test.each(['br-a99.xml', 'small.data.xml', 'small.conllu', 'uses.csv', 'gloss-corpus.xml'])(
    'a damaged %s is read or refused by name, and never half imported',
    async (name) => {
      const clean = fs.readFileSync(fixture(name), 'utf8')
      const edits = fc.sample(
        fc.tuple(fc.nat(clean.length), fc.nat(12), fc.constantFrom('', '"', '<', '>', '\t', '\n', '-1', '%', ',')),
        { seed: 3, numRuns: 60 }
      )
      const project = emptyProject()
      for (const [index, [at, length, insert]] of edits.entries()) {
        const before = project.items().all.length
        const added = await addText(project, name, clean.slice(0, at) + insert + clean.slice(at + length), {
          prefix: `${index}.`
        }).then(
          (report) => report.added,
          (error) => (
            expect(error.message).toContain(name),
            expect(error.message).not.toMatch(/undefined|Cannot read/),
            0
          )
        )
        expect(project.items().all).toHaveLength(before + added)
      }
    }
  )
})

describe('for spreadsheets and papers', () => {
  test('a CSV opens as UTF-8, and no cell is a formula', async () => {
    const { file } = await throughFile(await judgedProject(), 'out.csv')
    const text = fs.readFileSync(file, 'utf8')
    expect(text.startsWith('\uFEFFid,')).toBe(true)
    expect(
      parse(text, { bom: true })
        .flat()
        .filter((cell) => /^[=+\-@]/.test(cell))
    ).toEqual([])
    expect(tableAsCsv([['=1+1', -2]])).toBe("\uFEFF'=1+1,-2\r\n")
  })

  test('LaTeX gets text, not commands', () => {
    expect(
      tableAsLatex([
        ['a', 'b'],
        ['\\input{x} 5%', 1]
      ])
    ).toContain('\\textbackslash{}input\\{x\\} 5\\% & 1 \\\\')
    expect(examplesAsLatex([{ id: 'a_1', ...item('We [ran] & hid.', 'run') }])).toContain(
      '\\ex We \\textbf{ran} \\& hid. \\hfill (a\\_1)'
    )
  })

  test('changes list their place and reason, and a snapshot keeps the tags of its day', async () => {
    const project = await projectWith([
      item('We [run] a shop.', 'run', RUN_MOVE, { id: 'a' }),
      item('We [ran].', 'run', RUN_MOVE)
    ])
    takeSnapshot(project, 'before')
    judge(project, 'first', [
      [1, { senses: [RUN_DIRECT], note: 'a shop' }],
      [2, { senses: [RUN_MOVE] }]
    ])
    const file = scratch('changes.jsonl')
    await exportItems(project, {}, { changes: true }, file)
    expect(parseLines(fs.readFileSync(file, 'utf8'))).toMatchObject([
      {
        id: 'a',
        place: 'items.jsonl, line 1',
        old: [RUN_MOVE],
        new: [RUN_DIRECT],
        annotators: ['first'],
        note: 'a shop'
      }
    ])
    expect(recordsOf(project, { snapshot: 'before' })[0]).toMatchObject({ tag: [RUN_MOVE], judgements: [] })
    await expect(exportItems(project, {}, {}, project.file)).rejects.toThrow('is a project')
  })
})
