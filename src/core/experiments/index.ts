import { describeOptions, parseWith } from '../systems/options.ts'
import type { Findings } from '../findings.ts'
import type { Bench, Experiment } from './experiment.ts'
import { hardNegatives } from './hard-negatives.ts'
import { leaderboardExperiment } from './leaderboard.ts'

const EXPERIMENTS = new Map(
  Object.entries({ 'hard-negatives': hardNegatives, leaderboard: leaderboardExperiment }) as [string, Experiment][]
)

export const describeExperiments = () =>
  Array.from(EXPERIMENTS, ([name, { description, options }]) => ({
    name,
    description,
    options: describeOptions(options)
  }))

/** The project keeps each experiment's last findings, for the window to show. */
export async function runExperiment(name: string, given: Record<string, unknown>, bench: Bench): Promise<Findings> {
  const experiment = EXPERIMENTS.get(name)
  if (!experiment) throw new Error(`There is no experiment "${name}".`)
  const findings = await experiment.run(parseWith(experiment.options, given, `The experiment ${name}`), bench)
  const { project } = bench
  project.write(() =>
    project.set('findings', { ...project.setting('findings'), [name]: { ...findings, time: new Date().toISOString() } })
  )
  return findings
}
