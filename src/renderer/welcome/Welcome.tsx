import { countLines } from '../../core/wording.ts'
import { attempt, Cancelled, jobs, runningJobs, shell } from '../app/calls.ts'
import { notify } from '../app/notices.ts'
import { go } from '../app/route.ts'
import { retrain } from '../rounds/retrain.tsx'
import './welcome.css'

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

async function startWithExample(): Promise<void> {
  await create(await shell.freshPath('Example'))
  await importStarter()
}

async function startWithSemcor(): Promise<void> {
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

async function startEmpty(hasLexicon: boolean): Promise<void> {
  const lexicon = hasLexicon
    ? await shell.choose('file', 'WN-LMF, a table of senses or names, or a file of Chinese Wordnet')
    : []
  await create(await shell.chooseSave('Untitled.troponym'), lexicon[0])
  go('data')
}

const open = async () => shell.openProject((await shell.choose('file', 'Troponym project', ['troponym']))[0]!)

const STARTS: [title: string, text: string, start: () => Promise<void>][] = [
  [
    'Start from an example',
    "WordNet's own sentences for thirty common verbs. Downloads the encoder once (500 MB); the model's errors show within a minute after that.",
    startWithExample
  ],
  [
    'Start with SemCor',
    '88,000 tagged verbs. Downloads SemCor (4 MB) and the encoder (500 MB). Six verbs are ready in about a minute, and the rest in about 20 minutes on two cores.',
    startWithSemcor
  ],
  ['New project on WordNet…', 'For your own texts, concordances or tagged corpus.', () => startEmpty(false)],
  [
    'New project on another lexicon…',
    'A wordnet in WN-LMF, Chinese Wordnet, names with their dot objects, or a table of your own senses.',
    () => startEmpty(true)
  ],
  ['Open a project…', 'Or a task file that a colleague has sent you.', open]
]

export function Welcome({ recent }: { recent: string[] }) {
  const isBusy = runningJobs.use().length > 0
  return (
    <main className="scroll">
      <div className="welcome stack">
        <h1>Troponym</h1>
        <p className="muted">
          See where a model and the tags disagree, correct the tags, retrain, and see what changed. No text leaves this
          computer.
        </p>
        <div className="starts">
          {STARTS.map(([title, text, start]) => (
            <button key={title} disabled={isBusy} onClick={() => attempt(start)}>
              <b>{title}</b>
              <span className="muted">{text}</span>
            </button>
          ))}
        </div>
        {recent.length > 0 && <h2>Recent</h2>}
        <ul className="plain">
          {recent.map((file) => (
            <li key={file}>
              <button className="link" onClick={() => attempt(() => shell.openProject(file))}>
                {file}
              </button>
            </li>
          ))}
        </ul>
      </div>
    </main>
  )
}
