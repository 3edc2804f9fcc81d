import fs from 'node:fs'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { readLexicon } from '../../src/core/formats/lexicon-file.ts'
import { Job } from '../../src/core/job.ts'
import { hyponyms, kinship } from '../../src/core/lexicon/relations.ts'
import { judge } from '../../src/core/project/judge.ts'
import { train } from '../../src/core/training/train.ts'
import { addRecords, addText, emptyProject, fixture, item, recordsOf, scratch } from '../support.ts'

const projectOn = async (file) => emptyProject(await readLexicon(file, () => {}))

test('WN-LMF gives senses in order, with frames, forms and both directions of a hypernym', async () => {
  const { lexicon } = await projectOn(scratch('lexicon.xml.gz', gzipSync(fs.readFileSync(fixture('lexicon.xml')))))
  expect(lexicon).toMatchObject({ name: 'A few Arabic verbs', language: 'ar' })
  expect(lexicon.candidates({ lemma: 'فتح', pos: 'verb' })).toMatchObject([
    { id: 'open-1', number: 1, frames: ['Somebody ----s something'] },
    { id: 'open-2', number: 2 }
  ])
  expect(hyponyms(lexicon, 'change')).toEqual(['open', 'shut'])
  expect(kinship(lexicon, lexicon.sense('open-1'), lexicon.sense('shut-1'))).toBe('sibling')
})

test('a project in another language finds its words, and trains with a multilingual encoder', async () => {
  const project = await projectOn(fixture('lexicon.xml'))
  await addText(project, 'text.txt', 'فتحت البنت النافذة. فتح القائد المدينة. فتحت الأم النافذة.')
  expect(recordsOf(project).map(({ lemma, spans }) => [lemma, ...spans])).toEqual([
    ['فتح', [0, 4]],
    ['فتح', [0, 3]],
    ['فتح', [0, 4]]
  ])
  judge(project, 'me', [
    [1, { senses: ['open-1'] }],
    [2, { senses: ['open-2'] }]
  ])
  expect((await train(project, { device: 'cpu' }, new Job())).options.encoder).toContain('xlm-roberta-base')
  expect(recordsOf(project)[2].prediction.sense).toBe('open-1')
})

test('a table is a lexicon, also if its ids start anew with each lemma', async () => {
  const project = await projectOn(
    scratch(
      'senses.csv',
      'My senses\nLemma;Sense ID;Definition\nrun;1;to move on foot\nrun;2;to manage\ncall off;1;to cancel\n'
    )
  )
  expect(project.lexicon.language).toBe('en')
  await addRecords(project, [
    item('She [runs] a shop.', 'run', '2'),
    item('It was [called off].', 'call off', 'call_off#1')
  ])
  expect(recordsOf(project).map(({ tag }) => tag)).toEqual([['run#2'], ['call_off#1']])
  await expect(projectOn(scratch('senses.csv', 'lemma,definition\nrun,to move\n'))).rejects.toThrow(
    'no column for the sense id'
  )
})

test('text without spaces is cut into words', async () => {
  const project = await projectOn(scratch('senses.tsv', 'lemma\tid\tdefinition\n喜歡\tlike\t對某事物有好感\n'))
  await addText(project, 'text.txt', '我喜歡貓。')
  expect(recordsOf(project)).toMatchObject([{ lemma: '喜歡', spans: [[1, 3]] }])
})

test("a synset's lemmas are in the order of its members, whether those name entries or senses", async () => {
  const entry = (lemma) =>
    `<LexicalEntry id="${lemma}"><Lemma writtenForm="${lemma}" partOfSpeech="v"/><Sense id="${lemma}-1" synset="s"/></LexicalEntry>`
  const xml = `<LexicalResource><Lexicon language="en">${['a', 'b', 'c'].map(entry).join('')}<Synset id="s" members="c b-1"/></Lexicon></LexicalResource>`
  expect((await projectOn(scratch('members.xml', xml))).lexicon.synset('s').lemmas).toEqual(['c', 'b', 'a'])
})
