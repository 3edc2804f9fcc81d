// An encoder against a decoder, and word in context.
import fs from 'node:fs'
import path from 'node:path'
import { fileInput, membersOf, wholeOf } from '../src/core/input.ts'
import { benchmarkProject, data, runSteps, show, timed, troponym, work } from './harness.ts'

const TESTS = ['en-en', 'fr-fr', 'zh-zh', 'en-fr', 'en-zh']
const SETS = ['dev.en-en', ...TESTS.map((set) => `test.${set}`)]
const TUNED = ['--passes', '1', '--layers', '4', '--batch', '768']

/** MCL-WiC's files, all in one folder. */
async function wicFile(name: string): Promise<string> {
  if (!fs.existsSync(work('wic'))) {
    fs.mkdirSync(work('wic'))
    const zip = await wholeOf(fileInput(data('mcl-wic/SemEval-2021_MCL-WiC_all-datasets.zip')))
    for (const member of membersOf('MCL-WiC', zip, /(^|\/)(training|dev|test)\.[\w-]+\.(data|gold)$/))
      fs.writeFileSync(work(`wic/${member.name}`), await wholeOf(member))
    for (const set of TESTS) fs.copyFileSync(data(`mcl-wic/test.${set}.gold`), work(`wic/test.${set}.gold`))
  }
  return path.join(work('wic'), `${name}.data`)
}

async function wic(name: string, sets: string[], ...options: string[]): Promise<void> {
  const { seconds } = await timed(
    'wic',
    'train',
    await wicFile('training.en-en'),
    '--out',
    work(`${name}.wic`),
    ...options
  )
  show(name, { seconds })
  for (const set of sets)
    show(`${name}, ${set}`, await troponym('wic', 'evaluate', work(`${name}.wic`), await wicFile(set)))
}

await runSteps({
  async decoders() {
    const options = [
      '--lemmas',
      'want,ask,use,need,believe,provide,describe,explain',
      '--items',
      100,
      '--batch',
      430,
      '--rate',
      0.0003,
      '--tune',
      'upper',
      '--context',
      12,
      '--minutes',
      3
    ]
    console.log(
      (
        await timed(
          'experiment',
          'architectures',
          await benchmarkProject('architectures'),
          '--out',
          work('architectures'),
          ...options
        )
      ).output
    )
  },
  async 'wic-options'() {
    console.log(
      (
        await timed(
          'experiment',
          'wic',
          await wicFile('training.en-en'),
          '--test',
          await wicFile('dev.en-en'),
          '--out',
          work('wic-options')
        )
      ).output
    )
  },
  wic: () => wic('frozen', SETS),
  'wic-tuned': () => wic('tuned', SETS, ...TUNED),
  'wic-english': () => wic('English', SETS.slice(0, 2), '--encoder', 'FacebookAI/roberta-base', ...TUNED)
})
