import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { sourceNamed } from '../../src/core/formats/sources.ts'
import { addSource, addText, emptyProject, fixture, recordsOf } from '../support.ts'

async function read(name, text, options) {
  const project = emptyProject()
  await (text === undefined ? addSource(project, sourceNamed(fixture(name))) : addText(project, name, text, options))
  return recordsOf(project).map(({ text: sentence, spans, lemma, gold, meta }) => ({
    text: sentence,
    spans,
    lemma,
    gold,
    meta
  }))
}

const CLEAN = fs.readFileSync(fixture('uses.csv'), 'utf8')
const EXPECTED = [
  {
    text: 'She runs a shop, and likes it.',
    spans: [[4, 8]],
    lemma: 'run',
    gold: ['run%2:41:02::'],
    meta: { Year: '1998' }
  },
  {
    text: 'They called the match off.',
    spans: [
      [5, 11],
      [22, 25]
    ],
    lemma: 'call_off',
    gold: ['call_off%2:41:00::'],
    meta: { Year: '2001' }
  },
  { text: 'He asked her name.', spans: [[3, 8]], lemma: 'ask', gold: ['ask%2:32:00::'], meta: { Year: '2004' } },
  { text: 'We saw the comet.', spans: [[3, 6]], lemma: 'see', gold: [], meta: { Year: '2010' } }
]
const separated = (mark) => CLEAN.replace(/"[^"]*"|,/g, (match) => (match === ',' ? mark : match.slice(1, -1)))

describe('a table reads the same', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      'with a byte-order mark': `\uFEFF${CLEAN}`,
      'with CRLF': CLEAN.replaceAll('\n', '\r\n'),
      'with semicolons': separated(';'),
      'with tabs': separated('\t'),
      "with Excel's separator line": `sep=;\n${separated(';')}`,
      'with other letter case and spaces in its header': CLEAN.replace(
        'Sentence,Lemma,Sense',
        'SENTENCE , lemma,sense '
      ),
      'with empty rows': CLEAN.replaceAll('\n', '\n\n,,,\n'),
      'with a title above its header': `Verbs in use, 2010\nText\n\n${CLEAN}`,
      'with a separator too many': CLEAN.replaceAll('\n', ',\n')
    })
  )('%s', async (_, text) => expect(await read('uses.csv', text)).toEqual(EXPECTED))

  test('as a workbook', async () => expect(await read('uses.xlsx')).toEqual(EXPECTED))
})

describe('concordancers', () => {
  const line = { text: '"Well, she runs the clinic.', spans: [[11, 15]], lemma: 'run' }

  test("AntConc's tabs, with a quotation mark that nothing closes", async () => {
    expect(
      await read(
        'hits.txt',
        'File\tLeft Context\tHit\tRight Context\na.txt\t"Well, she \truns\t the clinic.\nb.txt\tWe\tran\t.\n'
      )
    ).toMatchObject([line, { text: 'We ran.' }])
  })

  test("Sketch Engine's preamble and sentence tags", async () => {
    const text =
      '"corpus","mine"\n"query","run"\n"Reference","Left","KWIC","Right"\n"doc#1","<s> ""Well, she","runs","the clinic. </s>"\n'
    expect(await read('concordance.csv', text)).toMatchObject([{ ...line, meta: { Reference: 'doc#1' } }])
  })
})

describe('columns', () => {
  test('the user can name them, and marks are found without a header', async () => {
    expect(await read('a.csv', 'Satz;Sinn\nWe <ran>.;1\n', { columns: { text: 'Satz', gold: '2' } })).toMatchObject([
      { gold: ['run%2:38:00::'], meta: {} }
    ])
    expect(await read('a.tsv', '7\tWe <ran>.\n8\tShe <runs>.\n')).toMatchObject([
      { lemma: 'run' },
      { meta: { 'column 1': '8' } }
    ])
    await expect(read('a.csv', 'a,b\n1,2\n')).rejects.toThrow('no column for the sentence')
  })

  test("an editor's brackets stay where the lemma is named", async () => {
    expect(await read('a.csv', 'text,lemma\nHe [sic] ran home.,run\n')).toMatchObject([
      { text: 'He [sic] ran home.', spans: [[9, 12]] }
    ])
  })

  test('a row that cannot be read is reported with its line and cause', async () => {
    const text =
      'text,lemma,sense\n"Two\nlines <run>.",run,1\nNo verb here.,run,\nRun and run.,run,\nWe <ran>.,run,77\nWe <ran>, fast,run,1\n'
    await expect(read('a.csv', text)).rejects.toThrow(
      /line 4: "run" is not in.*line 5: .*more than once.*line 6: .*no sense 77.*line 7: the row has 4 cells/
    )
  })
})
