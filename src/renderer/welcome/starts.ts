import { countLines } from '../../core/wording.ts'
import { Cancelled, jobs, shell } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { go } from '../app/route.ts'
import { retrain } from '../rounds/retrain.tsx'

/** Made ready first, so that work on SemCor can start while the rest is encoded. */
const FIRST_VERBS = ['tell', 'run', 'call', 'play', 'hold', 'serve']

async function create(file: string, lexicon?: string): Promise<void> {
  const notes = await jobs.createProject(file, lexicon)
  await shell.openProject(file)
  notify([`The project is ${file}.`, ...countLines(notes)].join(' '))
}

async function importStarter(): Promise<void> {
  await jobs.import(['starter'], { pos: ['verb'] })
  await retrain()
}

export async function startWithExample(): Promise<void> {
  await create(await shell.freshPath('Example'))
  await importStarter()
}

export async function startWithSemcor(): Promise<void> {
  await create(await shell.freshPath('SemCor verbs'))
  try {
    await jobs.import(['semcor'], { pos: ['verb'] })
  } catch (error) {
    if (error instanceof Cancelled) throw error
    notify(`${(error as Error).message} For now the project holds WordNet's own examples.`, 'error')
    return importStarter()
  }
  const first = await retrain({ lemmas: FIRST_VERBS }, { isAgreed: true })
  if (first && !first.isStandIn) await retrain({}, { isAgreed: true })
}

export async function startEmpty(hasLexicon: boolean): Promise<void> {
  const lexicon = hasLexicon
    ? await shell.choose('file', 'WN-LMF, a table of senses or names, or a file of Chinese Wordnet')
    : []
  await create(await shell.chooseSave('Untitled.troponym'), lexicon[0])
  go('data')
}

export const open = async () => shell.openProject((await shell.choose('file', 'Troponym project', ['troponym']))[0]!)
