import { z } from 'zod'
import { activateRound, activeRound } from '../project/rounds.ts'
import { systemNamed, SYSTEMS } from '../systems/index.ts'
import { train } from '../training/train.ts'
import { leaderboard } from '../views/leaderboard.ts'
import { referenceSplit } from '../views/summary.ts'
import { type Experiment, namesIn } from './experiment.ts'

const Options = z.object({
  systems: z
    .string()
    .optional()
    .describe('to train first, with commas between them, or all; the rounds at hand are always shown'),
  minutes: z.coerce.number().positive().optional().describe('the most that each fine-tuning may take')
})

export const leaderboardExperiment: Experiment<z.infer<typeof Options>> = {
  description: "Sets each system's newest round beside the others, on the test items if there are any",
  options: Options,
  async run({ systems, minutes }, { project, job, device }) {
    const names = systems === 'all' ? [...SYSTEMS.keys()] : namesIn(systems)
    names.forEach(systemNamed)
    const split = referenceSplit(project)
    for (const system of names) {
      const active = activeRound(project)
      // Folds serve only to predict train items.
      await train(project, { system, minutes, device, full: true, folds: split === 'train' }, job.within(system))
      if (active) activateRound(project, active.id)
    }
    const findings = leaderboard(project, { split })
    if (findings.tables.length === 0)
      throw new Error(`No round predicts the tagged ${split} items. Train first, or name some systems to train.`)
    return findings
  }
}
