// The other systems on Raganato's ALL, and the two experiments, all through the command line.
import fs from 'node:fs'
import { addPublishedAnswers, benchmarkProject, runSteps, show, timed, troponym, work } from './harness.ts'

/** Per system, its options. `consec` and `sandwich` go on from `glossbert`. */
const ON_VERBS = {
  static: [],
  bilstm: [],
  classifier: [],
  ewiser: [],
  bem: ['--minutes', '1'],
  glossbert: ['--minutes', '4'],
  consec: ['--minutes', '1.5'],
  sandwich: ['--minutes', '1', '--context', '8']
}
const ON_ALL_WORDS = ['lesk', 'extended-lesk', 'ukb', 'ims']

/** The systems of one part of speech share a project, which the leaderboard then reads. */
const projectFor = async (pos: string) =>
  fs.existsSync(work(`systems-${pos}.troponym`))
    ? work(`systems-${pos}.troponym`)
    : benchmarkProject(`systems-${pos}`, pos)

const step = (system: string, pos: string, options: string[]) => async () => {
  const project = await projectFor(pos)
  const { output, seconds, megabytes } = await timed(
    'train',
    project,
    '--system',
    system,
    '--no-folds',
    '--json',
    ...options
  )
  const { round } = JSON.parse(output)
  const { itemsPerSecond, remark, score } = (await troponym('rounds', project, '--split', 'test')).find(
    (one: { id: number }) => one.id === round
  )
  const verbs = (await troponym('evaluate', project, '--pos', 'verb', '--round', round)).f1
  show(system, { f1: score.f1, verbs, seconds, megabytes, itemsPerSecond, remark })
}

await runSteps({
  ...Object.fromEntries(ON_ALL_WORDS.map((system) => [system, step(system, 'all', [])])),
  ...Object.fromEntries(Object.entries(ON_VERBS).map(([system, options]) => [system, step(system, 'verb', options)])),
  async leaderboard() {
    const project = await projectFor('verb')
    await addPublishedAnswers(project)
    console.log((await timed('experiment', 'leaderboard', project, '--out', work('leaderboard'))).output)
  },
  async 'hard-negatives'() {
    const { output, seconds } = await timed(
      'experiment',
      'hard-negatives',
      await projectFor('verb'),
      '--out',
      work('hard-negatives')
    )
    console.log(output)
    show('hard negatives', { seconds })
  }
})
