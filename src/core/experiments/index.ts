import { describeOptions, parseWith } from '../systems/options.ts'
import type { Findings } from '../findings.ts'
import { architectures } from './architectures.ts'
import type { Bench, Experiment, FileBench } from './experiment.ts'
import { hardNegatives } from './hard-negatives.ts'
import { leaderboardExperiment } from './leaderboard.ts'
import { wicExperiment } from './wic.ts'

type Input = Bench | FileBench | (Bench & FileBench)

const TABLE = { 'hard-negatives': hardNegatives, leaderboard: leaderboardExperiment, architectures, wic: wicExperiment }
const EXPERIMENTS = new Map(Object.entries(TABLE) as [string, Experiment<Record<string, unknown>, Input>][])

export const describeExperiments = () =>
  Array.from(EXPERIMENTS, ([name, { description, reads, options }]) => ({
    name,
    description,
    reads,
    options: describeOptions(options)
  }))

/** A project keeps each experiment's last findings, for the window to show. */
export async function runExperiment(name: string, given: Record<string, unknown>, input: Input): Promise<Findings> {
  const experiment = EXPERIMENTS.get(name)
  if (!experiment) throw new Error(`There is no experiment "${name}".`)
  const findings = await experiment.run(parseWith(experiment.options, given, `The experiment ${name}`), input)
  if ('project' in input) {
    const { project } = input
    project.write(() =>
      project.set('findings', {
        ...project.setting('findings'),
        [name]: { ...findings, time: new Date().toISOString() }
      })
    )
  }
  return findings
}
