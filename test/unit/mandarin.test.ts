import { describe, expect, test } from 'vitest'
import { Job } from '../../src/core/job.ts'
import { Project } from '../../src/core/project/project.ts'
import { glossFor } from '../../src/core/systems/cross/two-way.ts'
import { Workshop } from '../../src/core/systems/workshop.ts'
import { hideItems } from '../../src/core/training/stored-models.ts'
import { annotatedSenses } from '../../src/core/views/senses.ts'
import { cwnFolder, DOZEN, FLOWER, HIT, NAMES, PHONE, PLAY, SPEND, WORDS } from '../mandarin.ts'
import { cli, item, jsonLines, MINILM, parseLines, run, scratch } from '../support.ts'

function projectOn(lexicon) {
  const project = scratch('zh.troponym')
  cli('new', project, '--lexicon', lexicon)
  return project
}
const exported = (project, ...options) => parseLines(run(['export', project, ...options]).stdout)
const tagged = (project, text) =>
  parseLines(run(['tag', scratch('a.txt', text), '--project', project, '--pos', 'all', '--device', 'cpu']).stdout)

describe('Chinese Wordnet', () => {
  test('is a lexicon, from its folder or any of its files, and a corpus', () => {
    const folder = cwnFolder()
    const project = projectOn(`${folder}/cwn_web_data_1.json`)
    expect(cli('senses', '打', '--project', project).map(({ id, pos, number }) => [id, pos, number])).toEqual([
      [HIT, 'verb', 1],
      [PHONE, 'verb', 2],
      [PLAY, 'verb', 3],
      [DOZEN, 'noun', 1]
    ])
    expect(cli('import', project, folder, '--pos', 'all')).toMatchObject({
      added: 72,
      unresolved: 0,
      notes: { 'examples in which their word is not marked, passed over': 1 }
    })
    expect(exported(project, '--lemma', '花').at(-8)).toMatchObject({
      text: '他種的花開了。',
      spans: [[3, 4]],
      pos: 'noun',
      gold: [FLOWER]
    })
    using opened = new Project(project)
    expect(opened.lexicon.synset(HIT).relations).toEqual([{ type: 'hyponym', synset: PHONE }])
  })

  test('a damaged file is refused with its place', () => {
    const folder = cwnFolder([{ 打: [{ ...WORDS[0].打[0], cwn_id: 101 }] }])
    expect(run(['new', scratch('zh.troponym'), '--lexicon', folder]).stderr).toContain(
      'cwn_web_data_0.json is damaged at 打.0.cwn_id'
    )
  })

  test("a held-out example is never part of its sense's gloss", () => {
    const project = projectOn(cwnFolder())
    cli(
      'import',
      project,
      scratch('a.jsonl', jsonLines([item('他昨晚[打]電話給我。', '打', PHONE, { split: 'test' })]))
    )
    using opened = new Project(project)
    const [workshop, entry] = [new Workshop(opened.lexicon, new Job()), { lemma: '打', pos: 'verb' }]
    hideItems(workshop, opened.items().all, Infinity)
    expect(glossFor(workshop, { ...entry, text: '他打手機問路。' }, opened.lexicon.sense(PHONE))).toBe(
      '打: 用電話聯絡別人。, 媽媽昨晚打電話給我。'
    )
    expect(annotatedSenses(opened, entry)[1].examples[0]).toBe('他打手機問路。')
  })

  test('trains with and without hints, and tags raw text, where a name that it lacks gets a type class', () => {
    const [folder, names] = [cwnFolder(), scratch('names.csv', NAMES)]
    const project = projectOn(folder)
    expect(cli('add-names', project, names)).toEqual({ added: 2, known: 1 })
    cli('import', project, folder, names, '--pos', 'all')
    // Its part of speech is wrong, so only a model with no hints can find the flower.
    cli(
      'import',
      project,
      scratch('a.jsonl', jsonLines([item('院子裡的[花]開了。', '花', [], { pos: 'verb', split: 'test' })]))
    )
    const senseWith = (hints) => {
      cli('train', project, hints, '--no-folds', '--device', 'cpu')
      return exported(project, '--split', 'test')[0].prediction.sense
    }
    expect([senseWith('--no-hints'), senseWith('--hints')]).toEqual([FLOWER, SPEND])
    expect(
      tagged(project, '弟弟到冰島旅行。陽台的花很香。她花了三百元。').map(({ lemma, pos, prediction }) => [
        lemma,
        pos,
        prediction.sense
      ])
    ).toEqual([
      ['冰島', 'noun', '冰島#location'],
      ['花', 'noun', FLOWER],
      ['花', 'verb', SPEND]
    ])
  })
})

describe('regular polysemy', () => {
  test.each([
    ['as published', NAMES],
    [
      'from a spreadsheet',
      `\uFEFFNames\r\n\r\n${NAMES.replaceAll(',', ';').replaceAll('\n', '\r\n').replace('dot_obj', 'Dot Object')}\r\n;;;\r\n`
    ]
  ])('reads %s, with scores by dot object', (_, table) => {
    const file = scratch('names.csv', table)
    const project = projectOn(file)
    expect(cli('import', project, file)).toMatchObject({
      added: 33,
      notes: { 'rows whose class is not in their dot object, passed over': 1 }
    })
    cli('train', project, '--system', 'mfs')
    const { slices } = cli('evaluate', project, '--split', 'train', '--by', 'dot-object')
    expect(slices.map(({ value, items }) => [value, items])).toEqual([
      ['location · organization', 32],
      ['organization · human', 1]
    ])
    const again = projectOn(file)
    expect(cli('import', again, scratch('out.csv', run(['export', project, '--format', 'csv']).stdout)).added).toBe(33)
  })

  test('in English, beside WordNet, and an unknown class is named', () => {
    const project = scratch('en.troponym')
    cli('new', project)
    expect(
      cli(
        'add-names',
        project,
        scratch(
          'names.csv',
          'name,dot object\nVelmar Times,organization·information·physical\nHarvard,organization*location'
        )
      )
    ).toEqual({ added: 1, known: 1 })
    const rows = ['The <Velmar Times> sacked its editor.,organization', 'Coffee stained my <Velmar Times>.,physical']
    cli('import', project, scratch('a.csv', `text,sense\n${rows.join('\n')}`), '--pos', 'all')
    cli('train', project, '--encoder', MINILM, '--device', 'cpu')
    expect(
      tagged(project, 'Yesterday the Velmar Times sacked Jones.')
        .filter(({ pos }) => pos === 'noun')
        .at(-1)
    ).toMatchObject({ lemma: 'velmar_times', prediction: { sense: 'velmar_times#organization' } })
    expect(run(['add-names', project, scratch('b.csv', 'name,dot object\nOslo,place*organization')]).stderr).toMatch(
      /line 2: "place" is not a type class/
    )
  })
})
