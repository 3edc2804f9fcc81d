import './welcome.css'
import { attempt, runningJobs, shell } from '../app/calls.ts'
import { shownDialog } from '../app/shown-dialog.ts'
import { open, startEmpty, startWithExample, startWithSemcor } from './starts.ts'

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

export function Welcome({ recent, annotator }: { recent: string[]; annotator: string }) {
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
        <p className="muted">
          Your judgements will carry the name <b>{annotator}</b>.{' '}
          <button className="link" onClick={() => shownDialog.set({ kind: 'settings' })}>
            Settings
          </button>
        </p>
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
