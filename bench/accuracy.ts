// Scores on Raganato's ALL, all through the command line.
import fs from 'node:fs'
import path from 'node:path'
import { cachePath } from '../src/core/cache.ts'
import { Job } from '../src/core/job.ts'
import { findModel } from '../src/core/nn/hub.ts'
import { ROBERTA } from '../src/core/systems/encoder-options.ts'
import {
  ALL,
  ALL_GOLD,
  benchmarkProject,
  data,
  exported,
  fresh,
  runSteps,
  SEMCOR,
  show,
  timed,
  troponym,
  work
} from './harness.ts'

async function trainAndScore(name: string, project: string, ...options: string[]): Promise<void> {
  const { seconds, megabytes } = await timed('train', project, ...options)
  const { items, f1, interval, baseline, calibration, slices } = await troponym('evaluate', project, '--by', 'pos')
  const parts = Object.fromEntries(slices.map((slice: { value: string; f1: number }) => [slice.value, slice.f1]))
  show(name, { items, f1, interval, baseline, parts, calibrationGap: calibration.error, seconds, megabytes })
}

/** With a cache as it is when the encoder's download has just ended. */
async function withOnlyDownloads(measure: () => Promise<void>): Promise<void> {
  await findModel(ROBERTA, new Job())
  const [models, cold] = [cachePath('models'), fs.mkdtempSync(work('cache-'))]
  fs.symlinkSync(models, path.join(cold, 'models'))
  process.env.TROPONYM_CACHE = cold
  await measure()
  process.env.TROPONYM_CACHE = path.dirname(models)
  fs.rmSync(cold, { recursive: true })
}

const variant =
  (name: string, ...options: string[]) =>
  async () =>
    trainAndScore(name, await benchmarkProject(name), ...options)

await runSteps({
  async scorer() {
    for (const file of fs.readdirSync(data('predictions'))) {
      const f1 = async (pos: string) => (await troponym('score', ALL_GOLD, data('predictions', file), '--pos', pos)).f1
      show(file, { all: await f1('all'), nouns: await f1('noun'), verbs: await f1('verb') })
    }
    await trainAndScore('most frequent sense', await benchmarkProject('mfs', 'all'), '--system', 'mfs')
    const untrained = await fresh('first-sense')
    await troponym('import', untrained, ALL, '--split', 'test', '--pos', 'all')
    await trainAndScore('first sense', untrained, '--system', 'mfs')
  },

  async verbs() {
    const project = await benchmarkProject('verbs')
    await trainAndScore('blend', project)
    const { items, f1, baseline, calibration } = await troponym('evaluate', project, '--split', 'train')
    show('blend on its own folds', { items, wrong: 100 - f1, baseline, calibrationGap: calibration.error })
  },

  async 'without-gold'() {
    fs.copyFileSync(ALL, work('bare.data.xml'))
    const predictions = []
    for (const test of [ALL, work('bare.data.xml')]) {
      const project = await fresh('without-gold')
      await troponym('import', project, SEMCOR)
      await troponym('import', project, test, '--split', 'test')
      await troponym('train', project, '--only', 'say,make,take,find,call,see,use,help')
      predictions.push(
        (await exported(project)).flatMap(({ prediction }) => (prediction ? JSON.stringify(prediction) : []))
      )
    }
    const [first, second] = predictions as [string[], string[]]
    show('without the test gold', {
      predictions: first.length,
      changed: first.filter((prediction, index) => prediction !== second[index]).length
    })
  },

  async 'ready-made'() {
    const project = await fresh('ready-made')
    await troponym('import', project, ALL, '--split', 'test')
    await withOnlyDownloads(() => trainAndScore('ready-made', project))
    await trainAndScore('ready-made, in float32', project, '--precision', 'float32')
    show('float32 against int8', (await troponym('compare', project, 1, 2)).model)
  },

  async 'first-run'() {
    const [starter, semcor] = [await fresh('starter'), await benchmarkProject('first-verbs')]
    await withOnlyDownloads(async () => {
      const seconds = (await timed('import', starter, 'starter')).seconds + (await timed('train', starter)).seconds
      const { items, errors } = await troponym('evaluate', starter, '--split', 'train')
      show('starter', { items, errors, seconds })
    })
    await withOnlyDownloads(async () =>
      show('six verbs of SemCor', {
        seconds: (await timed('train', semcor, '--only', 'tell,run,call,play,hold,serve')).seconds
      })
    )
  },

  triplet: variant('triplet', '--system', 'triplet', '--negatives', 'lemma', '--no-folds'),
  'semcor-alone': variant('semcor-alone', '--examples', 'no', '--no-folds'),
  async best() {
    const project = await benchmarkProject('best')
    await troponym('import', project, data('wngt/verb.xml.gz'))
    await trainAndScore('best', project, '--system', 'best', '--minutes', '4')
    console.log((await troponym('rounds', project))[0].remark)
  },
  'all-words': async () => trainAndScore('all-words', await benchmarkProject('all-words', 'all'), '--no-folds')
})
