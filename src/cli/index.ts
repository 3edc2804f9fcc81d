import { Command, CommanderError } from '@commander-js/extra-typings'
import manifest from '../../package.json' with { type: 'json' }
import { explained } from '../core/errors.ts'
import { annotation } from './commands/annotation.ts'
import { backups } from './commands/backups.ts'
import { computer } from './commands/computer.ts'
import { corpus } from './commands/corpus.ts'
import { experiments } from './commands/experiments.ts'
import { lexicon } from './commands/lexicon.ts'
import { models } from './commands/models.ts'
import { results } from './commands/results.ts'
import { tagging } from './commands/tagging.ts'
import { team } from './commands/team.ts'
import { wic } from './commands/wic.ts'
import { remark } from './output.ts'

const GROUPS = {
  Corpus: corpus,
  Models: models,
  Results: results,
  Experiments: experiments,
  Annotation: annotation,
  Tagging: tagging,
  'Word in context': wic,
  Lexicon: lexicon,
  Colleagues: team,
  Backups: backups,
  'This computer': computer
}

const program = new Command('troponym')
  .description('A workbench for word senses. `troponym` alone, or `troponym open [project]`, opens the window.')
  .version(manifest.version)
  .exitOverride()
  .configureOutput({ outputError: (message) => remark(`troponym: ${message.replace(/^error: /, '').trim()}`) })
for (const [name, addCommands] of Object.entries(GROUPS)) addCommands(program.commandsGroup(`${name}:`))

// A reader such as `head` may stop early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))

try {
  await program.parseAsync(process.argv.slice(2), { from: 'user' })
} catch (error) {
  if (!(error instanceof CommanderError)) remark(`troponym: ${explained(error).message}`)
  if (process.env.TROPONYM_DEBUG) console.error(error)
  process.exitCode = error instanceof CommanderError ? error.exitCode : 1
}
