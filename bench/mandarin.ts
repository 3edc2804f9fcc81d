// Chinese Wordnet and regular polysemy. DATA holds their files, as cwn_web/ and RP_train.csv with RP_valid.csv.
import { mean } from 'd3'
import fs from 'node:fs'
import { Project } from '../src/core/project/project.ts'
import { withoutHints } from '../src/core/lexicon/hints.ts'
import { data, exported, runSteps, show, timed, troponym, work } from './harness.ts'

async function projectOn(name: string, lexicon: string): Promise<string> {
  fs.rmSync(work(`${name}.troponym`), { force: true })
  return (await troponym('new', work(`${name}.troponym`), '--lexicon', lexicon)).project
}

await runSteps({
  async cwn() {
    const project = await projectOn('cwn', data('cwn_web'))
    show('Chinese Wordnet', await troponym('import', project, data('cwn_web'), '--pos', 'all'))
    await troponym('hold-out', project, '--share', '20%')
    for (const hints of ['--hints', '--no-hints']) {
      const { seconds, megabytes } = await timed('train', project, hints, '--no-folds')
      using opened = new Project(project)
      const lexicon = hints === '--hints' ? opened.lexicon : withoutHints(opened.lexicon)
      const records = (await exported(project, '--split', 'test')).filter(
        (record) => lexicon.candidates(record).length > 1
      )
      // Ids follow the order of the senses in the dictionary.
      const first = (record: (typeof records)[number]) =>
        lexicon
          .candidates(record)
          .map(({ id }) => id)
          .toSorted()[0]!
      show(`blend ${hints}`, {
        items: records.length,
        accuracy: mean(records, ({ gold, prediction }) => 100 * Number(gold.includes(prediction!.sense))),
        firstSense: mean(records, (record) => 100 * Number(record.gold.includes(first(record)))),
        mostFrequent: hints === '--hints' ? (await troponym('evaluate', project, '--polysemous')).baseline : undefined,
        seconds,
        megabytes
      })
    }
  },

  async polysemy() {
    const project = await projectOn('polysemy', data('RP_train.csv'))
    show('train rows', await troponym('import', project, data('RP_train.csv')))
    show('validation rows', await troponym('import', project, data('RP_valid.csv'), '--split', 'test'))
    const { seconds } = await timed('train', project)
    show('on its own folds', { f1: (await troponym('evaluate', project, '--split', 'train')).f1 })
    const { items, f1, interval, baseline, slices } = await troponym('evaluate', project, '--by', 'dot-object')
    show('regular polysemy', {
      items,
      f1,
      interval,
      baseline,
      seconds,
      slices: slices.map((one: Record<string, unknown>) => [one.value, one.items, one.f1, one.baseline])
    })
  }
})
